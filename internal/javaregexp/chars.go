package javaregexp

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// chars is a set of characters: sorted ranges that don't touch, and Unicode categories, which every engine knows.
type chars struct {
	ranges     [][2]rune
	categories []string
	negated    bool // only with categories; otherwise the ranges are complemented
}

func single(r rune) chars { return chars{ranges: [][2]rune{{r, r}}} }

func everything() chars { return chars{}.complement() }

// charsOf takes the first and last character of each range.
func charsOf(bounds string) chars {
	var set chars
	for pair := range slices.Chunk([]rune(bounds), 2) {
		set = set.union(chars{ranges: [][2]rune{{pair[0], pair[1]}}})
	}
	return set
}

// spelledOut replaces categories by their ranges.
func (c chars) spelledOut() chars {
	var ranges [][2]rune
	add := func(low, high, stride rune) {
		for r := low; stride > 1 && r <= high; r += stride {
			ranges = append(ranges, [2]rune{r, r})
		}
		if stride == 1 {
			ranges = append(ranges, [2]rune{low, high})
		}
	}
	for _, name := range c.categories {
		for _, r := range unicode.Categories[name].R16 {
			add(rune(r.Lo), rune(r.Hi), rune(r.Stride))
		}
		for _, r := range unicode.Categories[name].R32 {
			add(rune(r.Lo), rune(r.Hi), rune(r.Stride))
		}
	}
	set := chars{ranges: c.ranges}.union(chars{ranges: ranges})
	if c.negated {
		return set.complement()
	}
	return set
}

func (c chars) union(other chars) chars {
	switch {
	case c.ranges == nil && c.categories == nil && other.negated:
		return other
	case c.negated || other.negated:
		c, other = c.spelledOut(), other.spelledOut()
	}
	all := slices.Concat(c.ranges, other.ranges)
	slices.SortFunc(all, func(a, b [2]rune) int { return int(a[0] - b[0]) })
	set := chars{categories: slices.Concat(c.categories, other.categories)}
	for _, r := range all {
		if last := len(set.ranges) - 1; last >= 0 && r[0] <= set.ranges[last][1]+1 {
			set.ranges[last][1] = max(set.ranges[last][1], r[1])
		} else {
			set.ranges = append(set.ranges, r)
		}
	}
	return set
}

func (c chars) complement() chars {
	if c.categories != nil {
		c.negated = !c.negated
		return c
	}
	var set chars
	from := rune(0)
	for _, r := range append(slices.Clone(c.ranges), [2]rune{unicode.MaxRune + 1, unicode.MaxRune + 1}) {
		if from < r[0] {
			set.ranges = append(set.ranges, [2]rune{from, r[0] - 1})
		}
		from = r[1] + 1
	}
	return set
}

// folded adds the other case of ASCII letters, which is all that Java's (?i) does.
func (c chars) folded(f flags) chars {
	set := c
	for _, r := range c.ranges {
		for letter := max(r[0], 'A'); f.ignoreCase && letter <= min(r[1], 'z'); letter++ {
			if unicode.IsLetter(letter) {
				set = set.union(single(letter ^ ' '))
			}
		}
	}
	return set
}

func (c chars) piece(f flags) piece {
	c = c.folded(f)
	if c.categories == nil {
		switch n := len(c.ranges); {
		case n == 0:
			return oneCharacter(`[^\s\S]`)
		case n == 1 && c.ranges[0] == [2]rune{0, unicode.MaxRune}:
			return oneCharacter(`[\s\S]`)
		case n == 1 && c.ranges[0][0] == c.ranges[0][1]:
			return oneCharacter(spell(c.ranges[0][0], `\.+*?()|[]{}^$`))
		case c.ranges[n-1][1] == unicode.MaxRune:
			c = chars{ranges: c.complement().ranges, negated: true}
		}
	}
	const special = `\[]^-&`
	var text strings.Builder
	text.WriteString("[")
	if c.negated {
		text.WriteString("^")
	}
	for _, r := range c.ranges {
		if text.WriteString(spell(r[0], special)); r[1] > r[0] {
			text.WriteString("-" + spell(r[1], special))
		}
	}
	for _, name := range c.categories {
		text.WriteString(`\p{` + name + `}`)
	}
	return oneCharacter(text.String() + "]")
}

func spell(r rune, special string) string {
	switch {
	case r == '\n':
		return `\n`
	case r == '\r':
		return `\r`
	case r < ' ' || r == 0x7f:
		return fmt.Sprintf(`\x%02x`, r)
	case strings.ContainsRune(special, r):
		return `\` + string(r)
	case r == 0xd800: // surrogates are in no text, and can't be written
		return "\ue000"
	case r == 0xdfff:
		return "\ud7ff"
	}
	return string(r)
}

// class reads [...] after its opening bracket.
func (p *parser) class(f flags) chars {
	if p.depth++; p.depth > maxDepth {
		p.fail("classes are nested more than %d deep", maxDepth)
	}
	defer func() { p.depth-- }()
	negated := p.take("^")
	var set, excluded chars
	for first := true; ; first = false {
		switch p.skipQuoteMarks(); {
		case !p.more():
			p.fail("a [ is not closed")
			return chars{}
		case p.quoting:
			set = set.union(single(p.next()).folded(f))
		case !first && p.take("]"):
			if excluded.ranges != nil {
				set = set.spelledOut().complement().union(excluded).complement()
			}
			if negated {
				return set.complement()
			}
			return set
		case p.take("&&"):
			if first || p.sees("]") || p.sees("&") {
				p.refuse("&& with an empty side")
			}
			set, excluded = chars{}, excluded.union(set.spelledOut().complement())
		case p.take("["):
			set = set.union(p.class(f))
		default:
			set = set.union(p.classRange(f))
		}
	}
}

func (p *parser) classRange(f flags) chars {
	member := func() chars {
		if r := p.next(); r != '\\' {
			return single(r)
		}
		return p.escapedChars(flags{ignoreCase: f.ignoreCase && (p.sees("p") || p.sees("P"))})
	}
	isSingle := func(c chars) bool {
		return c.categories == nil && len(c.ranges) == 1 && c.ranges[0][0] == c.ranges[0][1]
	}
	low := member()
	if !isSingle(low) {
		return low
	}
	if p.sees("-]") || p.sees("-[") || !p.take("-") {
		return low.folded(f)
	}
	high := member()
	if !isSingle(high) || high.ranges[0][0] < low.ranges[0][0] {
		p.fail(`a range of characters is not valid; write \- for a hyphen`)
		return chars{}
	}
	return chars{ranges: [][2]rune{{low.ranges[0][0], high.ranges[0][0]}}}.folded(f)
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

// escapedChars reads what follows a backslash.
func (p *parser) escapedChars(f flags) chars {
	if match := p.takeMatch(hexEscape); match != nil {
		code, _ := strconv.ParseInt(match[1]+match[2]+match[3], 16, 32)
		if code > unicode.MaxRune || unicode.Is(unicode.Cs, rune(code)) {
			p.refuse(`the surrogate or out-of-range escape \` + match[0])
		}
		return single(rune(code)).folded(f)
	}
	if match := p.takeMatch(octalEscape); match != nil {
		code, _ := strconv.ParseInt(match[1], 8, 32)
		return single(rune(code)).folded(f)
	}
	if match := p.takeMatch(property); match != nil {
		set := p.property(match[2]+match[3], f)
		if match[1] == "P" {
			return set.complement()
		}
		return set
	}
	switch r := p.next(); {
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
		return charsOf(bounds).folded(f)
	}
	category := strings.TrimPrefix(name, "Is")
	cased := f.ignoreCase && slices.Contains([]string{"Lu", "Ll", "Lt"}, category)
	if unicode.Categories[category] == nil || cased || category[0] == 'C' || category == "LC" {
		p.refuse(`the property \p{` + name + `}`)
		return chars{}
	}
	return chars{categories: []string{category}}
}
