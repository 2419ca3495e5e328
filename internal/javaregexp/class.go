package javaregexp

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// member is a set of characters with its text for each engine, which is "" if the engine needs it spelled anew.
type member struct {
	set  chars
	text spelling
}

// outside is the member as a pattern of its own.
func (m member) outside(e engine) string {
	if m.text[e] != "" {
		return m.text[e]
	}
	return m.set.spell(e)
}

// inside is the member as a part of [...], or "" if it can't be one.
func (m member) inside(e engine) string {
	switch {
	case m.text[e] != "":
		return m.text[e]
	case m.set.readsBetterNegated() && !m.set.isSingle():
		return ""
	}
	return m.set.spellInside(e)
}

// folded applies (?i). The result's text is only good inside [...].
func (m member) folded(f flags) member {
	if !f.ignoreCase || m.set.negated {
		return m
	}
	added := m.set.otherCase().without(chars{ranges: m.set.ranges})
	if added.ranges == nil {
		return m
	}
	result := member{set: m.set.union(added)}
	for _, e := range engines {
		if text := m.inside(e); text != "" {
			result.text[e] = text + added.spellInside(e)
		}
	}
	return result
}

// literal is a character that was typed as itself.
func literal(r rune) member {
	if unicode.IsPrint(r) {
		return member{single(r), same(string(r))}
	}
	return member{set: single(r)}
}

// bracketed joins members as [...]. Their text is kept for each engine that can take all of them.
func bracketed(members []member, negated bool) member {
	var whole member
	for _, m := range members {
		whole.set = whole.set.union(m.set)
	}
	opening := "["
	if negated {
		whole.set, opening = whole.set.complement(), "[^"
	}
	for _, e := range engines {
		var parts []string
		for i, m := range members {
			part := m.inside(e)
			if part == "-" && i > 0 && i < len(members)-1 {
				part = `\-`
			}
			parts = append(parts, part)
		}
		if text := strings.Join(parts, ""); text != "" && !slices.Contains(parts, "") && !strings.Contains(text, "&&") {
			whole.text[e] = opening + text + "]"
		}
	}
	return whole
}

// class reads [...] after its opening bracket.
func (p *parser) class(f flags) member {
	p.depth++
	defer func() { p.depth-- }()
	if p.depth > maxDepth {
		p.fail("classes are nested more than %d deep", maxDepth)
	}
	negated := p.take("^")
	var members []member
	var excluded chars // by the operands before the last &&
	for first := true; ; first = false {
		p.skipQuoteMarks()
		switch {
		case !p.more():
			p.fail("a [ is not closed")
			return member{}
		case p.quoting:
			members = append(members, p.classRange(f).folded(f))
		case p.sees("]") && !first:
			p.skip("]")
			if excluded.ranges != nil {
				members = []member{{set: bracketed(members, false).set.without(excluded)}}
			}
			return bracketed(members, negated)
		case p.sees("&&"):
			p.skip("&&")
			if first || p.sees("]") || p.sees("&") {
				p.refuse("&& with an empty side")
			}
			excluded = excluded.union(bracketed(members, true).set.spelledOut())
			members = nil
		case p.sees("["):
			p.skip("[")
			members = append(members, member{set: p.class(f).set})
		default:
			members = append(members, p.classRange(f).folded(f))
		}
	}
}

func (p *parser) classRange(f flags) member {
	low := p.classMember(f)
	p.skipQuoteMarks()
	if !low.set.isSingle() || p.quoting || !p.sees("-") || p.sees("-]") || p.sees("-[") {
		return low
	}
	p.skip("-")
	p.skipQuoteMarks()
	high := p.classMember(f)
	if !high.set.isSingle() || high.set.ranges[0][0] < low.set.ranges[0][0] {
		p.fail(`a range of characters is not valid; write \- for a hyphen`)
		return member{}
	}
	whole := member{set: chars{ranges: [][2]rune{{low.set.ranges[0][0], high.set.ranges[0][0]}}}}
	for _, e := range engines {
		whole.text[e] = spellRange(low.inside(e), high.inside(e))
	}
	return whole
}

func (p *parser) classMember(f flags) member {
	r := p.next()
	switch {
	case p.quoting || r == ']':
		return member{set: single(r)}
	case r != '\\':
		return literal(r)
	case p.sees("v-"): // before a hyphen, Java reads \v as the vertical tab
		p.skip("v")
		return member{set: single('\v')}
	}
	return p.escapedMember(f)
}

var (
	shorthands = map[rune]string{
		'd': "09", 'w': "09AZ__az", 's': "\t\r  ", 'v': "\n\r\u0085\u0085\u2028\u2029",
		'h': "\t\t  \u00a0\u00a0\u1680\u1680\u180e\u180e\u2000\u200a\u202f\u202f\u205f\u205f\u3000\u3000",
	}
	controls     = map[rune]rune{'t': '\t', 'n': '\n', 'r': '\r', 'f': '\f', 'a': '\a', 'e': 0x1b}
	posixClasses = map[string]string{
		"Lower": "az", "Upper": "AZ", "ASCII": "\x00\x7f", "Alpha": "AZaz", "Digit": "09", "Alnum": "09AZaz",
		"Punct": "!/:@[`{~", "Graph": "!~", "Print": " ~", "Blank": "\t\t  ", "Cntrl": "\x00\x1f\x7f\x7f",
		"XDigit": "09AFaf", "Space": "\t\r  ",
	}
	hexEscape   = regexp.MustCompile(`^(?:x([[:xdigit:]]{2})|x\{([[:xdigit:]]{1,6})\}|u([[:xdigit:]]{4}))`)
	octalEscape = regexp.MustCompile(`^0([0-3][0-7]{2}|[0-7]{1,2})`)
	property    = regexp.MustCompile(`^([pP])(?:\{([^}]*)\}|([A-Z]))`)
)

// escapedMember reads what follows a backslash. A single character is left for the caller to fold.
func (p *parser) escapedMember(f flags) member {
	switch {
	case p.seesMatch(hexEscape):
		return p.hexCharacter()
	case p.seesMatch(octalEscape):
		code, _ := strconv.ParseInt(p.takeMatch(octalEscape)[1], 8, 32)
		return member{set: single(rune(code))}
	case p.seesMatch(property):
		match := p.takeMatch(property)
		set := p.property(match[2]+match[3], f)
		if match[1] == "P" {
			set = set.complement()
		}
		return member{set: set}
	}
	r := p.next()
	m := member{set: p.escapedChars(r)}
	typed := `\` + string(r)
	switch {
	case strings.ContainsRune("dDwW", r): // only RE2 keeps these to ASCII, as Java does
		m.text[linear] = typed
	case strings.ContainsRune("tnrfa"+plainlyEscaped, r):
		m.text = same(typed)
	}
	return m
}

// plainlyEscaped are the signs that stand for themselves after a backslash on every engine.
const plainlyEscaped = ` !"#$%&()*+,-./:;=>?@[\]^{|}~`

func (p *parser) hexCharacter() member {
	match := p.takeMatch(hexEscape)
	typed, twoDigits, braced, fourDigits := `\`+match[0], match[1], match[2], match[3]
	code, _ := strconv.ParseInt(twoDigits+braced+fourDigits, 16, 32)
	if code > unicode.MaxRune || unicode.Is(unicode.Cs, rune(code)) {
		p.refuse("the surrogate or out-of-range escape " + typed)
		return member{}
	}
	m := member{set: single(rune(code))}
	switch {
	case fourDigits != "":
		m.text[backtracking] = typed
	case twoDigits != "" && code <= unicode.MaxASCII:
		m.text = same(typed)
	default:
		m.text[linear] = typed
	}
	return m
}

// escapedChars is what a backslash and one character stand for.
func (p *parser) escapedChars(r rune) chars {
	switch {
	case shorthands[r] != "":
		return charsOf(shorthands[r])
	case r < unicode.MaxASCII && shorthands[unicode.ToLower(r)] != "":
		return charsOf(shorthands[unicode.ToLower(r)]).complement()
	case controls[r] != 0:
		return single(controls[r])
	case r == 'k' || '1' <= r && r <= '9':
		p.refuse("a back-reference")
	case r < unicode.MaxASCII && (unicode.IsLetter(r) || r == '0'):
		p.refuse(`the escape \` + string(r))
	default:
		return single(r)
	}
	return chars{}
}

func (p *parser) property(name string, f flags) chars {
	if bounds, ok := posixClasses[name]; ok {
		return member{set: charsOf(bounds)}.folded(f).set
	}
	category := strings.TrimPrefix(name, "Is")
	cased := f.ignoreCase && slices.Contains([]string{"Lu", "Ll", "Lt"}, category)
	if unicode.Categories[category] == nil || cased || category[0] == 'C' || category == "LC" {
		p.refuse(`the property \p{` + name + `}`)
		return chars{}
	}
	return chars{categories: []string{category}}
}
