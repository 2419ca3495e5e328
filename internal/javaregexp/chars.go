package javaregexp

import (
	"fmt"
	"slices"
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
		last := len(set.ranges) - 1
		if last >= 0 && r[0] <= set.ranges[last][1]+1 {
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

// otherCase is the other case of the set's ASCII letters, which is all that Java's (?i) adds.
func (c chars) otherCase() chars {
	var set chars
	for _, r := range c.ranges {
		for letter := max(r[0], 'A'); letter <= min(r[1], 'z'); letter++ {
			if unicode.IsLetter(letter) {
				set = set.union(single(letter ^ ' '))
			}
		}
	}
	return set
}

func (c chars) without(other chars) chars {
	return c.spelledOut().complement().union(other.spelledOut()).complement()
}

// withoutCR keeps the categories by name. None holds CR, since the categories of controls are refused.
func (c chars) withoutCR() chars {
	if c.negated {
		return c.complement().union(single('\r')).complement()
	}
	c.ranges = chars{ranges: c.ranges}.without(single('\r')).ranges
	return c
}

// holds reports whether every character of the text is in the set.
func (c chars) holds(text string) bool {
	for _, r := range text {
		inRange := slices.ContainsFunc(c.ranges, func(bounds [2]rune) bool { return bounds[0] <= r && r <= bounds[1] })
		inCategory := slices.ContainsFunc(c.categories, func(name string) bool { return unicode.Is(unicode.Categories[name], r) })
		if (inRange || inCategory) == c.negated {
			return false
		}
	}
	return true
}

func (c chars) isSingle() bool {
	return c.categories == nil && len(c.ranges) == 1 && c.ranges[0][0] == c.ranges[0][1]
}

// readsBetterNegated reports whether the set is written as [^...].
func (c chars) readsBetterNegated() bool {
	if c.categories != nil {
		return c.negated
	}
	return c.holds(string(unicode.MaxRune))
}

// The characters that need a backslash outside and inside [...].
const (
	specialOutside = `\.+*?()|[]{}^$`
	specialInside  = `\[]^-&`
)

// spell writes a pattern that matches one character of the set.
func (c chars) spell(e engine) string {
	switch {
	case c.ranges == nil && len(c.categories) == 1 && c.negated:
		return `\P{` + c.categories[0] + `}`
	case c.ranges == nil && len(c.categories) == 1:
		return `\p{` + c.categories[0] + `}`
	case c.categories == nil && c.ranges == nil:
		return `[^\s\S]`
	case c.categories == nil && c.complement().ranges == nil:
		return `[\s\S]`
	case c.isSingle():
		return spellCharacter(c.ranges[0][0], specialOutside, e)
	case c.readsBetterNegated():
		return "[^" + c.complement().spellInside(e) + "]"
	}
	return "[" + c.spellInside(e) + "]"
}

// spellInside writes a set that is not negated as members of a [...].
func (c chars) spellInside(e engine) string {
	var text strings.Builder
	for _, r := range c.ranges {
		switch low, high := r[0], r[1]; high - low {
		case 0:
			text.WriteString(spellCharacter(low, specialInside, e))
		case 1:
			text.WriteString(spellCharacter(low, specialInside, e) + spellCharacter(high, specialInside, e))
		default:
			text.WriteString(spellRange(spellCharacter(low, specialInside, e), spellCharacter(high, specialInside, e)))
		}
	}
	for _, name := range c.categories {
		text.WriteString(`\p{` + name + `}`)
	}
	return text.String()
}

// spellRange joins two spelled characters. To regexp2, \- is never the end of a range.
func spellRange(low, high string) string {
	bounds := []string{low, high}
	for i, bound := range bounds {
		if bound == "-" || bound == `\-` {
			bounds[i] = `\x2d`
		}
	}
	return strings.Join(bounds, "-")
}

// spellCharacter escapes special characters, and those that can't be seen.
func spellCharacter(r rune, special string, e engine) string {
	// A complement may start or end at a surrogate, which is in no text and can't be written.
	switch r {
	case 0xd800:
		r = 0xe000
	case 0xdfff:
		r = 0xd7ff
	}
	switch {
	case r == '\t':
		return `\t`
	case r == '\n':
		return `\n`
	case r == '\r':
		return `\r`
	case strings.ContainsRune(special, r):
		return `\` + string(r)
	case unicode.IsPrint(r):
		return string(r)
	case r <= unicode.MaxASCII, e == linear && r <= unicode.MaxLatin1: // to Joni, \x85 is a byte
		return fmt.Sprintf(`\x%02x`, r)
	case e == linear:
		return fmt.Sprintf(`\x{%x}`, r)
	case r <= 0xffff:
		return fmt.Sprintf(`\u%04x`, r)
	}
	return string(r) // Joni has no escape for it
}
