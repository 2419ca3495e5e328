// Package javaregexp gives a java.util.regex pattern its Java meaning on other regexp engines.
//
// The engines agree on little beyond the basics: `.`, `$`, `\d`, `\s` and `(?i)` all differ. So a pattern is
// parsed here and written out again: as it was typed where an engine reads it as Java does, and respelled elsewhere.
package javaregexp

import (
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/dlclark/regexp2"
)

// Pattern is a parsed Java pattern.
type Pattern struct {
	Source string
	// Backtracking is the pattern for Joni (Trino, Presto) and for Matcher.
	Backtracking string
	// Linear is the pattern for RE2, or "" if RE2 can't express it.
	Linear string
}

const maxLength = 10_000

// Parse checks a pattern. A construct that can't be carried over is refused by name.
func Parse(source string) (*Pattern, error) {
	if len(source) > maxLength {
		return nil, fmt.Errorf("a pattern may have at most %d bytes", maxLength)
	}
	p := parser{input: []rune(source)}
	branches := p.branches(flags{})
	if p.more() {
		p.fail("this ) closes no group")
	}
	if p.err != nil {
		return nil, p.err
	}
	pattern := &Pattern{Source: source, Backtracking: write(branches, backtracking), Linear: write(branches, linear)}
	if _, err := regexp.Compile(pattern.Linear); err != nil { // RE2 counts only to 1,000
		pattern.Linear = ""
	}
	if _, err := NewMatcher(pattern.Backtracking); err != nil {
		return nil, fmt.Errorf("the pattern is not valid: %w", err)
	}
	return pattern, nil
}

// FunctionName is the SQL function under which an embedded engine is given a Matcher.
const FunctionName = "idunify_java_regexp"

// MatchTimeout is how long a Matcher tries one value.
const MatchTimeout = time.Second

// Matcher runs a Backtracking pattern in this process.
type Matcher struct{ compiled *regexp2.Regexp }

// NewMatcher compiles a Backtracking pattern.
func NewMatcher(backtracking string) (Matcher, error) {
	compiled, err := regexp2.Compile(backtracking, regexp2.None)
	if err != nil {
		return Matcher{}, err
	}
	compiled.MatchTimeout = MatchTimeout
	return Matcher{compiled}, nil
}

// Find reports whether the pattern matches somewhere in the text.
func (m Matcher) Find(text string) (bool, error) {
	found, err := m.compiled.MatchString(text)
	if err != nil {
		// regexp2 stops its clock when idle. If two matches restart it at once, one may take its deadline from the stale time.
		found, err = m.compiled.MatchString(text)
	}
	if err != nil {
		return false, fmt.Errorf("a valid_regexp took more than %v on a value of %d bytes; "+
			"remove repetition inside repetition, as in (a+)+, from %s", MatchTimeout, len(text), m.compiled)
	}
	return found, nil
}

// Runaway tries the pattern on long runs of its own characters, and returns one that takes it too long.
// A server that backtracks has no time limit, so such a pattern must not reach it.
func (p *Pattern) Runaway() (string, bool) {
	matcher, err := NewMatcher(p.Backtracking)
	if err != nil || !strings.Contains(p.Source, ")") {
		return "", false
	}
	tried := map[rune]bool{}
	for _, r := range "a0" + p.Source {
		if !tried[r] {
			tried[r] = true
			text := strings.Repeat(string(r), 48) + "\x01\n\x01"
			if _, err := matcher.Find(text); err != nil {
				return text, true
			}
		}
	}
	return "", false
}
