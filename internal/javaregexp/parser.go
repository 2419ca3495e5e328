package javaregexp

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

const (
	maxDepth  = 100
	maxRepeat = 100_000 // Joni's limit
	unbounded = -1
)

// node is a part of a pattern: a member, an anchor, a dollar, a group or a repeat.
type node interface {
	// width is how many characters it matches, or unbounded if that varies.
	width() int
}

// anchor is ^, \A or \z, which every engine reads alike.
type anchor string

// dollar is $ or \Z, which in Java also match before a final line end.
type dollar struct{}

type group struct {
	opening  string
	branches [][]node
}

type repeat struct {
	body             node
	least, most      int // most may be unbounded
	count            string
	lazy, possessive bool
}

func (member) width() int { return 1 }
func (anchor) width() int { return 0 }
func (dollar) width() int { return 0 }

func (g group) width() int {
	if g.looksAround() {
		return 0
	}
	width := sequenceWidth(g.branches[0])
	for _, branch := range g.branches[1:] {
		if sequenceWidth(branch) != width {
			return unbounded
		}
	}
	return width
}

func (r repeat) width() int {
	width := r.body.width()
	if width == unbounded || r.least != r.most || r.possessive {
		return unbounded
	}
	return min(width*r.least, maxRepeat)
}

func sequenceWidth(sequence []node) int {
	total := 0
	for _, item := range sequence {
		width := item.width()
		if width == unbounded {
			return unbounded
		}
		total += width
	}
	return total
}

func (g group) isPlain() bool     { return g.opening == "(" || g.opening == "(?:" }
func (g group) looksAround() bool { return !g.isPlain() && g.opening != "(?>" }
func (g group) looksBehind() bool { return strings.HasPrefix(g.opening, "(?<") }

type flags struct{ ignoreCase, dotAll bool }

// parser stops at its first error, after which it reads no more input.
type parser struct {
	input         []rune
	at, depth     int
	quoting       bool // inside \Q...\E
	lookingBehind bool
	err           error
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

// skip moves past a text that the parser sees.
func (p *parser) skip(text string) { p.at += len([]rune(text)) }

// take moves past the text if it comes next, and reports whether it did.
func (p *parser) take(text string) bool {
	if !p.sees(text) {
		return false
	}
	p.skip(text)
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

// ahead is enough of the remaining input for any one token.
func (p *parser) ahead() string {
	const longest = 64
	return string(p.input[p.at:min(len(p.input), p.at+longest)])
}

func (p *parser) seesMatch(anchored *regexp.Regexp) bool { return anchored.MatchString(p.ahead()) }

// takeMatch moves past a match that the parser sees, and returns its groups.
func (p *parser) takeMatch(anchored *regexp.Regexp) []string {
	match := anchored.FindStringSubmatch(p.ahead())
	p.skip(match[0])
	return match
}

// skipQuoteMarks moves past \Q and \E.
func (p *parser) skipQuoteMarks() {
	for p.quoting && p.sees(`\E`) || !p.quoting && p.sees(`\Q`) {
		p.at += len(`\Q`)
		p.quoting = !p.quoting
	}
}

func (p *parser) branches(f flags) [][]node {
	branches := [][]node{p.sequence(&f)}
	for p.sees("|") {
		p.skip("|")
		branches = append(branches, p.sequence(&f))
	}
	return branches
}

func (p *parser) sequence(f *flags) []node {
	var sequence []node
	for {
		p.skipQuoteMarks()
		if !p.more() || !p.quoting && (p.sees("|") || p.sees(")")) {
			return sequence
		}
		item := p.atom(f)
		p.skipQuoteMarks()
		if !p.quoting && p.seesMatch(repetition) {
			item = p.repeat(item)
		}
		if item != nil {
			sequence = append(sequence, item)
		}
	}
}

var repetition = regexp.MustCompile(`^(?:[*+?]|\{(\d{1,9})(,(\d{0,9}))?\})`)

func (p *parser) repeat(body node) repeat {
	match := p.takeMatch(repetition)
	r := repeat{body: body, count: match[0], most: unbounded}
	switch r.count {
	case "*":
	case "+":
		r.least = 1
	case "?":
		r.most = 1
	default:
		r.least, _ = strconv.Atoi(match[1])
		if match[2] == "" {
			r.most = r.least
		} else if match[3] != "" {
			r.most, _ = strconv.Atoi(match[3])
		}
		r.count = spellCount(r.least, r.most) // RE2 takes {01} for text
	}
	switch {
	case !isRepeatable(body):
		p.refuse("repeating an anchor or a look-around")
	case isEmptyGroup(body): // Joni fails on (?:){2}
		p.refuse("repeating an empty group")
	case r.least > 1 && mayMatchEmpty(body) && !matchesEmptyAnywhere(body): // Java stops counting at an empty match
		p.refuse("counting a group that is empty only in some places, as in (^|a){2},")
	case r.most != unbounded && r.most < r.least:
		p.fail("the range of %s is backwards", match[0])
	case max(r.least, r.most) > maxRepeat:
		p.refuse(fmt.Sprint("a repetition count above ", maxRepeat))
	}
	r.lazy = p.take("?")
	if !r.lazy {
		r.possessive = p.take("+")
	}
	return r
}

func isRepeatable(n node) bool {
	switch n := n.(type) {
	case member:
		return true
	case group:
		return !n.looksAround()
	}
	return false
}

func isEmptyGroup(n node) bool {
	g, isGroup := n.(group)
	if !isGroup || !g.isPlain() || len(g.branches) > 1 {
		return false
	}
	return all(g.branches[0], isEmptyGroup)
}

func mayMatchEmpty(n node) bool {
	switch n := n.(type) {
	case member:
		return false
	case repeat:
		return n.least == 0 || mayMatchEmpty(n.body)
	case group:
		return n.looksAround() || slices.ContainsFunc(n.branches, func(branch []node) bool { return all(branch, mayMatchEmpty) })
	}
	return true
}

func matchesEmptyAnywhere(n node) bool {
	switch n := n.(type) {
	case repeat:
		return !n.possessive && (n.least == 0 || matchesEmptyAnywhere(n.body))
	case group:
		return n.isPlain() && slices.ContainsFunc(n.branches, func(branch []node) bool { return all(branch, matchesEmptyAnywhere) })
	}
	return false
}

func all(sequence []node, test func(node) bool) bool {
	return !slices.ContainsFunc(sequence, func(n node) bool { return !test(n) })
}

// atom returns nil for what matches nothing itself, such as (?i).
func (p *parser) atom(f *flags) node {
	if p.quoting {
		return alone(member{set: single(p.next())}, *f)
	}
	switch r := p.next(); r {
	case '(':
		return p.group(f)
	case '[':
		return p.class(*f)
	case '.':
		if f.dotAll {
			return member{set: everything()}
		}
		return member{set: charsOf("\n\n\r\r\u0085\u0085\u2028\u2029").complement()}
	case '^':
		return anchor("^")
	case '$':
		return p.end(dollar{})
	case '\\':
		return p.escape(*f)
	case '*', '+', '?', '{':
		p.fail(`%c has nothing to repeat; write \%[1]c for the character`, r)
		return nil
	default:
		return alone(literal(r), *f)
	}
}

// alone applies (?i) to a member that stands outside [...].
func alone(m member, f flags) member {
	folded := m.folded(f)
	if slices.Equal(folded.set.ranges, m.set.ranges) {
		return m
	}
	return bracketed([]member{folded}, false)
}

// end checks the place of $, \Z or \z.
func (p *parser) end(n node) node {
	if p.lookingBehind {
		p.refuse("the end of the text inside a look-behind")
	}
	return n
}

var (
	groupName   = regexp.MustCompile(`^\?<[A-Za-z][A-Za-z0-9]*>`)
	lookAround  = regexp.MustCompile(`^\?(?:[=!>]|<[=!])`)
	inlineFlags = regexp.MustCompile(`^\?([A-Za-z]*)(?:-([A-Za-z]*))?([:)])`)
)

// group reads (...) after its opening parenthesis. For (?i) and the like, it changes the outer flags and returns nil.
func (p *parser) group(outer *flags) node {
	f := *outer
	g := group{opening: "("}
	switch {
	case p.seesMatch(lookAround):
		g.opening += p.takeMatch(lookAround)[0]
	case p.seesMatch(inlineFlags):
		match := p.takeMatch(inlineFlags)
		p.setFlags(&f, match[1], true)
		p.setFlags(&f, match[2], false)
		if match[3] == ")" {
			*outer = f
			return nil
		}
		g.opening = "(?:"
	case p.seesMatch(groupName):
		p.takeMatch(groupName)
	case p.sees("?"):
		p.fail("unknown kind of group")
	}
	p.depth++
	if p.depth > maxDepth {
		p.fail("groups are nested more than %d deep", maxDepth)
	}
	wasLookingBehind := p.lookingBehind
	if wasLookingBehind && !g.isPlain() {
		p.refuse("a look-around or an atomic group inside a look-behind")
	}
	p.lookingBehind = wasLookingBehind || g.looksBehind()
	g.branches = p.branches(f)
	p.lookingBehind = wasLookingBehind
	p.depth--
	closed := p.take(")")
	if !closed {
		p.fail("a group is not closed")
	}
	if p.err != nil {
		return nil
	}
	// Joni allows branches of different widths only at the top of a look-behind.
	if g.looksBehind() && slices.ContainsFunc(g.branches, func(branch []node) bool { return sequenceWidth(branch) == unbounded }) {
		p.refuse("a look-behind of varying length")
	}
	return g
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

// escape reads what follows a backslash outside [...].
func (p *parser) escape(f flags) node {
	switch {
	case p.sees("A"):
		p.skip("A")
		return anchor(`\A`)
	case p.sees("z"):
		p.skip("z")
		return p.end(anchor(`\z`))
	case p.sees("Z"):
		p.skip("Z")
		return p.end(dollar{})
	case p.sees("b") || p.sees("B"):
		p.refuse(`the word boundary \b or \B, whose meaning depends on Java's version (write (?<!\w) or (?!\w) instead),`)
		return nil
	}
	return alone(p.escapedMember(f), f)
}
