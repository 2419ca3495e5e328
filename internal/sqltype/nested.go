package sqltype

import (
	"regexp"
	"strings"
)

// Shape is how a nested type holds its parts.
type Shape int

// The shapes.
const (
	Plain Shape = iota // JSON too
	Array              // one part
	Map                // the key and the value
	Row                // a part for each field
)

// Part is an element, a key, a value or a field. Only a field has a name.
type Part struct {
	Name string
	Type Type
}

var (
	arraySuffix = regexp.MustCompile(`(?s)^(.+)\[\d*\]$`)
	constructed = regexp.MustCompile(`(?is)^(array|map|row|struct)\((.*)\)$`)
	// field is a quoted or a bare name, and then a type. Trino leaves a name bare even if it has spaces.
	field = regexp.MustCompile(`(?is)^(?:"((?:[^"]|"")*)" (.+)|([^(]+?) ((?:array|map|row|struct)\(.*|\S+(?:\(.*\))?(?: with time zone)?(?:\[\d*\])*))$`)
)

// Parts takes a type apart, as Trino, Presto or DuckDB spells it.
func (t Type) Parts() (Shape, []Part) {
	if match := arraySuffix.FindStringSubmatch(string(t)); match != nil {
		return Array, []Part{{Type: Type(match[1])}}
	}
	match := constructed.FindStringSubmatch(string(t))
	if match == nil {
		return Plain, nil
	}
	shape := map[string]Shape{"array": Array, "map": Map, "row": Row, "struct": Row}[strings.ToLower(match[1])]
	var parts []Part
	for _, text := range splitAtCommas(match[2]) {
		part := Part{Type: Type(text)}
		if named := field.FindStringSubmatch(text); shape == Row && named != nil {
			part = Part{strings.ReplaceAll(named[1], `""`, `"`) + named[3], Type(named[2] + named[4])}
		}
		parts = append(parts, part)
	}
	return shape, parts
}

// splitAtCommas passes over those inside brackets and quotes.
func splitAtCommas(text string) []string {
	var pieces []string
	depth, isQuoted, from := 0, false, 0
	for i, c := range text {
		switch {
		case c == '"':
			isQuoted = !isQuoted
		case isQuoted:
		case c == '(':
			depth++
		case c == ')':
			depth--
		case c == ',' && depth == 0:
			pieces, from = append(pieces, strings.TrimSpace(text[from:i])), i+1
		}
	}
	return append(pieces, strings.TrimSpace(text[from:]))
}

// WithPlainParts changes each plain type within a nested one, and spells the result for Trino. If none changes, the type is returned as it is.
func (t Type) WithPlainParts(change func(Type) Type) Type {
	changed := false
	spelt := t.respell(func(plain Type) Type {
		changed = changed || change(plain) != plain
		return change(plain)
	})
	if !changed {
		return t
	}
	return spelt
}

func (t Type) respell(change func(Type) Type) Type {
	shape, parts := t.Parts()
	if shape == Plain {
		return change(t)
	}
	texts := make([]string, len(parts))
	for i, part := range parts {
		texts[i] = string(part.Type.respell(change))
		if part.Name != "" {
			texts[i] = `"` + strings.ReplaceAll(part.Name, `"`, `""`) + `" ` + texts[i]
		}
	}
	return Type([]string{Array: "array", Map: "map", Row: "row"}[shape] + "(" + strings.Join(texts, ", ") + ")")
}
