package javaregexp

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

const (
	lineEnd     = `(?:\r\n|[\n\r\u0085\u2028\u2029])`
	maxDepth    = 100
	maxRepeat   = 100_000 // Joni's limit
	unboundedBy = -1
)

// piece is part of a pattern, written for both kinds of engine.
type piece struct {
	text, linear string
	width        int  // how many characters it matches, or unboundedBy if that varies
	endsInEnd    bool // it may finish with $, which RE2 can only express when nothing follows
	anchor       bool
}

func oneCharacter(text string) piece { return piece{text: text, linear: text, width: 1} }

func (p piece) wrap(before, after string) piece {
	p.text, p.linear, p.anchor = before+p.text+after, before+p.linear+after, false
	return p
}

type flags struct{ ignoreCase, dotAll bool }

// parser stops at its first error, after which it reads no more input.
type parser struct {
	input             []rune
	at, depth         int
	quoting           bool // inside \Q...\E
	lookingBehind     int
	needsBacktracking bool
	innerEnd          bool
	err               error
}

func (p *parser) fail(format string, args ...any) {
	if p.err == nil {
		p.err = fmt.Errorf("%s, at character %d", fmt.Sprintf(format, args...), max(p.at, 1))
	}
	p.at = len(p.input)
}

func (p *parser) refuse(construct string) {
	p.fail("%s can't be given Java's meaning on every engine", construct)
}

func (p *parser) more() bool { return p.at < len(p.input) }

func (p *parser) sees(text string) bool {
	prefix := []rune(text)
	return len(p.input)-p.at >= len(prefix) && slices.Equal(p.input[p.at:p.at+len(prefix)], prefix)
}

func (p *parser) take(text string) bool {
	if !p.sees(text) {
		return false
	}
	p.at += len([]rune(text))
	return true
}

func (p *parser) next() rune {
	if !p.more() {
		p.fail("the pattern ends too early")
		return 0
	}
	p.at++
	return p.input[p.at-1]
}

// takeMatch consumes what an anchored expression matches, and returns its groups.
func (p *parser) takeMatch(expression *regexp.Regexp) []string {
	const longest = 64
	match := expression.FindStringSubmatch(string(p.input[p.at:min(len(p.input), p.at+longest)]))
	if match != nil {
		p.at += len([]rune(match[0]))
	}
	return match
}

// skipQuoteMarks moves past \Q and \E.
func (p *parser) skipQuoteMarks() {
	for p.quoting && p.take(`\E`) || !p.quoting && p.take(`\Q`) {
		p.quoting = !p.quoting
	}
}

func (p *parser) alternatives(f flags) piece {
	whole := p.sequence(&f)
	for p.take("|") {
		branch := p.sequence(&f)
		whole.text, whole.linear = whole.text+"|"+branch.text, whole.linear+"|"+branch.linear
		whole.endsInEnd = whole.endsInEnd || branch.endsInEnd
		// Joni allows branches of different widths only at the top of a look-behind.
		if p.lookingBehind > 0 && p.lookingBehind == p.depth && min(whole.width, branch.width) != unboundedBy {
			continue
		}
		if whole.width != branch.width {
			whole.width = unboundedBy
		}
	}
	return whole
}

func (p *parser) sequence(f *flags) piece {
	var whole piece
	for p.skipQuoteMarks(); p.more() && (p.quoting || !p.sees("|") && !p.sees(")")); p.skipQuoteMarks() {
		item := p.repeated(p.atom(f))
		p.innerEnd = p.innerEnd || whole.endsInEnd
		whole.text, whole.linear, whole.endsInEnd = whole.text+item.text, whole.linear+item.linear, item.endsInEnd
		if item.width == unboundedBy || whole.width == unboundedBy {
			whole.width = unboundedBy
		} else {
			whole.width += item.width
		}
	}
	return whole
}

var repetition = regexp.MustCompile(`^(?:[*+?]|\{(\d{1,9})(,(\d{0,9}))?\})`)

func (p *parser) repeated(item piece) piece {
	if p.skipQuoteMarks(); p.quoting {
		return item
	}
	match := p.takeMatch(repetition)
	if match == nil {
		return item
	}
	least, _ := strconv.Atoi(match[1])
	most, _ := strconv.Atoi(match[3])
	switch {
	case item.anchor || item.text == "":
		p.refuse("repeating an anchor or a look-around")
	case match[3] != "" && most < least:
		p.fail("the range of %s is backwards", match[0])
	case max(least, most) > maxRepeat:
		p.refuse(fmt.Sprint("a repetition count above ", maxRepeat))
	}
	p.innerEnd = p.innerEnd || item.endsInEnd
	exact := match[1] != "" && match[2] == ""
	if item = item.wrap("", match[0]); exact && item.width != unboundedBy {
		item.width = min(item.width*least, maxRepeat)
	} else {
		item.width = unboundedBy
	}
	switch {
	case p.take("?") && !exact:
		return item.wrap("", "?")
	case p.input[p.at-1] != '?' && p.take("+"), match[0] == "?" && p.take("+"):
		p.needsBacktracking = true
		return item.wrap("(?>", ")")
	}
	return item
}

func (p *parser) atom(f *flags) piece {
	if p.quoting {
		return single(p.next()).piece(*f)
	}
	switch r := p.next(); r {
	case '(':
		return p.group(f)
	case '[':
		return p.class(*f).piece(flags{})
	case '.':
		if f.dotAll {
			return everything().piece(flags{})
		}
		return charsOf("\n\n\r\r\u0085\u0085\u2028\u2029").complement().piece(flags{})
	case '^':
		return piece{text: `\A`, linear: `\A`, anchor: true}
	case '$':
		return endOfText()
	case '\\':
		return p.escape(*f)
	case '*', '+', '?', '{':
		p.fail(`%c has nothing to repeat; write \%[1]c for the character`, r)
		return piece{}
	default:
		return single(r).piece(*f)
	}
}

// endOfText is Java's $, which also matches before a final line end, but not inside a CRLF.
func endOfText() piece {
	breaks := strings.NewReplacer(`\u0085`, "\u0085", `\u2028`, "\u2028", `\u2029`, "\u2029")
	ending := breaks.Replace(lineEnd) + `?\z`
	return piece{text: `(?=` + ending + `)`, linear: ending, endsInEnd: true, anchor: true}
}

var (
	groupName   = regexp.MustCompile(`^\?<[A-Za-z][A-Za-z0-9]*>`)
	lookAround  = regexp.MustCompile(`^\?(?:[=!>]|<[=!])`)
	inlineFlags = regexp.MustCompile(`^\?([A-Za-z]*)(?:-([A-Za-z]*))?([:)])`)
)

func (p *parser) group(outer *flags) piece {
	f, opening := *outer, "(?:"
	if match := p.takeMatch(lookAround); match != nil {
		opening, p.needsBacktracking = "("+match[0], true
	} else if match := p.takeMatch(inlineFlags); match != nil {
		p.setFlags(&f, match[1], true)
		p.setFlags(&f, match[2], false)
		if match[3] == ")" {
			*outer = f
			return piece{}
		}
	} else if p.takeMatch(groupName) == nil && p.sees("?") {
		p.fail("unknown kind of group")
	}
	if p.depth++; p.depth > maxDepth {
		p.fail("groups are nested more than %d deep", maxDepth)
	}
	behind, enclosing := strings.HasPrefix(opening, "(?<"), p.lookingBehind
	if enclosing > 0 && opening != "(?:" {
		p.refuse("a look-around or an atomic group inside a look-behind")
	}
	if behind {
		p.lookingBehind = p.depth
	}
	body := p.alternatives(f).wrap(opening, ")")
	p.depth, p.lookingBehind = p.depth-1, enclosing
	if !p.take(")") {
		p.fail("a group is not closed")
	}
	if behind && (body.width == unboundedBy || body.endsInEnd) {
		p.refuse("a look-behind of varying length")
	}
	if opening != "(?:" && opening != "(?>" {
		body.width, body.anchor = 0, true
	}
	return body
}

func (p *parser) setFlags(f *flags, letters string, on bool) {
	for _, letter := range letters {
		switch letter {
		case 'i':
			f.ignoreCase = on
		case 's':
			f.dotAll = on
		default:
			p.refuse(fmt.Sprintf("the flag (?%c)", letter))
		}
	}
}

func (p *parser) escape(f flags) piece {
	switch {
	case p.take("A"):
		return piece{text: `\A`, linear: `\A`, anchor: true}
	case p.take("z"):
		return piece{text: `\z`, linear: `\z`, anchor: true}
	case p.take("Z"):
		return endOfText()
	case p.sees("b") || p.sees("B"):
		p.refuse(`the word boundary \b or \B, whose meaning depends on Java's version (write (?<!\w) or (?!\w) instead),`)
	}
	return p.escapedChars(f).piece(flags{})
}
