package config

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"unicode"

	"github.com/idunify/idunify/internal/diag"
	"github.com/idunify/idunify/internal/yamltree"
)

// Code is one expression in the engine's SQL, by the config's author. It is one line, and can't reach out of brackets around it.
type Code struct {
	SQL string // "" for none
	At  diag.Position
}

// Bracketed is the code as an operand.
func (c Code) Bracketed() string { return "(" + c.SQL + ")" }

// Mentions reports whether the code may name a column.
func (c Code) Mentions(column string) bool {
	return regexp.MustCompile(`(?i)(^|\W)` + regexp.QuoteMeta(column) + `(\W|$)`).MatchString(c.SQL)
}

var (
	variable = regexp.MustCompile(`^\$\{[^}]*\}?`)
	number   = regexp.MustCompile(`^-?[0-9]+(\.[0-9]+)?$`)
)

func (d *decoder) code(node *yamltree.Node, what string) Code {
	if _, ok := d.text(node, what); !ok {
		return Code{}
	}
	sql, err := d.expandInCode(node.Text)
	if err == nil {
		sql, err = oneExpression(sql)
	}
	if err != nil {
		d.problems.Add(node.At, "", "%s %v", what, err)
		return Code{}
	}
	return Code{sql, node.At}
}

// expandInCode puts in variables so that none adds SQL. They are known to be defined.
func (d *decoder) expandInCode(text string) (string, error) {
	var sql strings.Builder
	var quote byte
	for text != "" {
		if rest, isEscaped := strings.CutPrefix(text, "$${"); isEscaped {
			sql.WriteString("${")
			text = rest
			continue
		}
		name := variable.FindString(text)
		if name == "" {
			quote = quoteAfter(quote, text[0])
			sql.WriteByte(text[0])
			text = text[1:]
			continue
		}
		value, _ := d.variables.Expand(&yamltree.Node{Kind: yamltree.Scalar, Text: name})
		switch {
		case quote == '\'':
			value = strings.ReplaceAll(value, "'", "''")
		case !number.MatchString(value):
			return "", fmt.Errorf("has %s outside a quoted text, so its value must be a number; write '%[1]s'", name)
		case quote == 0 && value[0] == '-':
			value = "(" + value + ")"
		}
		sql.WriteString(value)
		text = text[len(name):]
	}
	return sql.String(), nil
}

// quoteAfter is the quote that is open after a character. A doubled quote closes and opens again.
func quoteAfter(open, c byte) byte {
	switch {
	case c == open:
		return 0
	case open == 0 && (c == '\'' || c == '"'):
		return c
	}
	return open
}

// oneExpression checks code, and puts it on one line.
func oneExpression(code string) (string, error) {
	var sql, closers []byte
	var quote byte
	for i := range len(code) {
		c, isQuoted := code[i], quote != 0
		quote = quoteAfter(quote, c)
		if !isQuoted && strings.IndexByte(" \t\r\n", c) >= 0 {
			if len(sql) > 0 && sql[len(sql)-1] != ' ' {
				sql = append(sql, ' ')
			}
			continue
		}
		sql = append(sql, c)
		if isQuoted {
			continue
		}
		var err error
		closers, err = checkOutsideQuotes(code[:i], code[i:], closers)
		if err != nil {
			return "", err
		}
	}
	switch line := strings.TrimSuffix(string(sql), " "); {
	case quote != 0:
		return "", fmt.Errorf("has a %c that is not closed", quote)
	case len(closers) > 0:
		return "", fmt.Errorf("lacks a %c", closers[len(closers)-1])
	case line == "":
		return "", errors.New("can't be empty")
	case strings.ContainsFunc(line, func(r rune) bool { return unicode.IsControl(r) || unicode.In(r, unicode.Zl, unicode.Zp) }):
		return "", errors.New("has a line end or a control character in quotes; use chr() for it")
	default:
		return line, nil
	}
}

var escapePrefix = regexp.MustCompile(`(?i)\be$`)

// checkOutsideQuotes looks at the first character of rest, and returns the brackets that are still to be closed after it.
func checkOutsideQuotes(before, rest string, closers []byte) ([]byte, error) {
	switch c := rest[0]; {
	case c == ';', c == ',' && len(closers) == 0:
		return nil, fmt.Errorf("must be one expression, and has a %c outside quotes", c)
	case strings.HasPrefix(rest, "--"), strings.HasPrefix(rest, "/*"):
		return nil, errors.New("can't hold an SQL comment; use a YAML comment")
	case c == '$', c == '`', c == '\'' && escapePrefix.MatchString(before[max(0, len(before)-2):]):
		return nil, errors.New("may quote texts only with ', and names only with \"")
	case strings.IndexByte("([{", c) >= 0:
		return append(closers, ")]}"[strings.IndexByte("([{", c)]), nil
	case strings.IndexByte(")]}", c) < 0:
		return closers, nil
	case len(closers) == 0 || closers[len(closers)-1] != c:
		return nil, fmt.Errorf("has a %c that closes nothing", c)
	}
	return closers[:len(closers)-1], nil
}
