package javaregexp

import (
	"fmt"
	"slices"
	"strings"
)

// engine is a kind of regexp engine.
type engine int

const (
	backtracking engine = iota // Joni and regexp2
	linear                     // RE2
)

var engines = []engine{backtracking, linear}

// spelling is a text for each engine.
type spelling [2]string

func same(text string) spelling { return spelling{text, text} }

// Java's $ matches at the end and before a final line end, but not between CR and LF.
// Joni's and regexp2's know no line end but LF, and RE2's knows none.
const (
	lineEnds            = "\n\r\u0085\u2028\u2029"
	backtrackingLineEnd = `\r?\n?|[\u0085\u2028\u2029]`
	linearEnding        = `(\r?\n?|[\x85\x{2028}\x{2029}])$`
	linearNoLoneLF      = `(\r\n|[\r\x85\x{2028}\x{2029}])?`
	notInsideCRLF       = `(?!(?<=\r)\n)`
)

// tail is what is known of the part of a pattern before some place. It decides how a final $ there is spelled.
type tail struct {
	// takesLineEnds says that the part can always go on over a final line end, so that every engine's $ will do.
	takesLineEnds bool
	// splitsCRLF says that the part may stop between CR and LF, with no way to stop before or after them instead.
	splitsCRLF bool
}

var unknownTail = tail{splitsCRLF: true}

func (t tail) or(other tail) tail {
	return tail{t.takesLineEnds && other.takesLineEnds, t.splitsCRLF || other.splitsCRLF}
}

// writer spells a pattern for one engine. Each method takes the tail before a part and returns the one after it.
// A part is final if nothing has to match after it.
type writer struct {
	strings.Builder
	engine engine
	// beyondLinear is set by a part that RE2 can't express.
	beyondLinear bool
	// noCaptures is set where Joni fails on a capture: in a look-behind, and in a repeat of what may be empty.
	noCaptures bool
	// afterRepeat is set once a repeat is written. From there on, Joni reads [\p{Lu}] as [\p{L}u}].
	afterRepeat bool
	// floatsEmpty says that the pattern may match nothing, away from the start. Joni can miss such a match before \z.
	floatsEmpty bool
}

// write returns "" if the engine can't express the pattern.
func write(branches [][]node, e engine) string {
	w := writer{engine: e, floatsEmpty: slices.ContainsFunc(branches, floatsEmpty)}
	// An empty match between CR and LF is also found at the end of the text, so the start splits nothing.
	w.branches(branches, tail{}, true)
	if e == linear && w.beyondLinear {
		return ""
	}
	if w.Len() == 0 {
		return "(?:)"
	}
	return w.String()
}

func floatsEmpty(branch []node) bool {
	anchored := len(branch) > 0 && (branch[0] == anchor("^") || branch[0] == anchor(`\A`))
	return !anchored && all(branch, mayMatchEmpty)
}

func (w *writer) branches(branches [][]node, before tail, final bool) tail {
	after := w.sequence(branches[0], before, final)
	for _, branch := range branches[1:] {
		w.WriteString("|")
		after = after.or(w.sequence(branch, before, final))
	}
	return after
}

func (w *writer) sequence(sequence []node, t tail, final bool) tail {
	for i, item := range sequence {
		if w.engine == linear && final && i == len(sequence)-2 && sequence[i+1] == (dollar{}) && isSplittingRun(item) {
			w.splittingRunAndDollar(asRepeat(item))
			return unknownTail
		}
		t = w.node(item, t, final && i == len(sequence)-1)
	}
	return t
}

func (w *writer) node(n node, before tail, final bool) tail {
	switch n := n.(type) {
	case member:
		w.member(n)
		return tail{splitsCRLF: n.set.holds("\r")}
	case anchor:
		w.WriteString(w.anchor(n))
		return tail{}
	case group:
		return w.group(n, before, final)
	case repeat:
		return w.repeat(n, before)
	default:
		w.dollar(before, final)
		return unknownTail
	}
}

func (w *writer) member(m member) {
	text := m.outside(w.engine)
	if w.engine == backtracking && w.afterRepeat && m.set.categories != nil && strings.HasPrefix(text, "[") {
		w.WriteString("x{0,0}?") // a lazy repeat of nothing makes Joni read the class rightly
		w.afterRepeat = false
	}
	w.WriteString(text)
}

func (w *writer) anchor(a anchor) string {
	if a == `\z` && w.floatsEmpty && w.engine == backtracking {
		return `(?![\s\S])`
	}
	return string(a)
}

func (w *writer) opening(typed string) string {
	if typed == "(" && w.noCaptures && w.engine == backtracking {
		return "(?:"
	}
	return typed
}

func (w *writer) group(g group, before tail, final bool) tail {
	w.WriteString(w.opening(g.opening))
	after := unknownTail
	if g.isPlain() {
		after = w.branches(g.branches, before, final)
	} else {
		outer := w.noCaptures
		w.noCaptures = outer || g.looksBehind()
		w.branches(g.branches, unknownTail, final || g.looksAround())
		w.noCaptures = outer
		w.beyondLinear = true
	}
	w.WriteString(")")
	return after
}

func (w *writer) repeat(r repeat, before tail) tail {
	if r.possessive { // regexp2 has no a++
		r.possessive = false
		if r.least > 1 && r.body.width() == unbounded { // Java goes back into no round, even to reach the count
			r.body = group{"(?>", [][]node{{r.body}}}
		}
		return w.group(group{"(?>", [][]node{{r}}}, before, false)
	}
	outer := w.noCaptures
	w.noCaptures = outer || r.most != 1 && mayMatchEmpty(r.body)
	after := w.node(r.body, before, false)
	w.noCaptures = outer
	w.WriteString(r.count)
	w.afterRepeat = true
	if r.lazy && r.least != r.most { // to Joni, a{2}? is (a{2})?
		w.WriteString("?")
	}
	switch {
	case r.stepsOverLF():
		return tail{takesLineEnds: r.most == unbounded && r.body.(member).set.holds(lineEnds)}
	case r.least == 0:
		return after.or(before)
	}
	return after
}

// stepsOverLF reports whether a repeat that stops between CR and LF can always give back the CR or take the LF.
func (r repeat) stepsOverLF() bool {
	m, isMember := r.body.(member)
	return isMember && r.least != r.most && m.set.holds("\n")
}

func (w *writer) dollar(before tail, final bool) {
	switch {
	case !final:
		w.beyondLinear = true
		w.WriteString(notInsideCRLF + "(?=" + w.backtrackingEnding() + ")")
	case before.takesLineEnds:
		w.WriteString("$")
	case before.splitsCRLF:
		w.beyondLinear = true
		w.WriteString(notInsideCRLF + w.backtrackingEnding())
	case w.engine == linear:
		w.WriteString(linearEnding)
	default:
		w.WriteString(w.backtrackingEnding())
	}
	w.afterRepeat = true
}

func (w *writer) backtrackingEnding() string {
	return w.opening("(") + backtrackingLineEnd + ")" + w.anchor(`\z`)
}

func asRepeat(n node) repeat {
	if r, isRepeat := n.(repeat); isRepeat {
		return r
	}
	return repeat{body: n, least: 1, most: 1}
}

// isSplittingRun reports whether a node is one or more characters of a set, and may be stuck between CR and LF.
func isSplittingRun(n node) bool {
	r := asRepeat(n)
	m, isMember := r.body.(member)
	return isMember && m.set.holds("\r") && r.least > 0 && !r.possessive && !r.stepsOverLF()
}

// splittingRunAndDollar does without a look-behind: a lone LF may follow only if the run's last character is no CR.
func (w *writer) splittingRunAndDollar(r repeat) {
	m := r.body.(member)
	one := m.outside(linear)
	switch {
	case r.most == unbounded:
		w.WriteString(one + spellCount(r.least-1, unbounded))
	case r.most > 1:
		w.WriteString(one + spellCount(r.least-1, r.most-1))
	}
	w.WriteString("(" + one + linearNoLoneLF + "|" + m.set.withoutCR().spell(linear) + `\n)$`)
}

func spellCount(least, most int) string {
	switch most {
	case unbounded:
		return fmt.Sprintf("{%d,}", least)
	case least:
		return fmt.Sprintf("{%d}", least)
	}
	return fmt.Sprintf("{%d,%d}", least, most)
}
