package javaregexp_test

import (
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
	"unicode"

	"github.com/idunify/idunify/internal/javaregexp"
)

func parse(t *testing.T, source string) *javaregexp.Pattern {
	t.Helper()
	pattern, err := javaregexp.Parse(source)
	if err != nil {
		t.Fatalf("%s: %v", source, err)
	}
	return pattern
}

func TestPlainPatternsStayAsTyped(t *testing.T) {
	for _, source := range []string{
		`^[^@ ]+@[^@ ]+$`, `^([^@]+)@([^@]*)$`, `^(a[^,]+$|b)`, `3rd_*`, `^[a-z0-9._-]+@(?:mail\.)?example\.(com|org)\z`,
		`\A[-+]?[0-9]{1,3}?x{2,}`, `[\]\-^&]\/\-}`, `\t\r\n\f\x41`, `\p{Lu}\P{L}`, `[\p{L} ]+`, `é[α-ω]😀`, `[\s\S]`,
	} {
		pattern := parse(t, source)
		want := javaregexp.Pattern{Source: source, Backtracking: source, Linear: source}
		if *pattern != want {
			t.Errorf("%s became %s and %s", source, pattern.Backtracking, pattern.Linear)
		}
	}
}

func TestSpellings(t *testing.T) {
	const (
		joniEnd = `(\r?\n?|[\u0085\u2028\u2029])\z`
		re2End  = `(\r?\n?|[\x85\x{2028}\x{2029}])$`
		noSplit = `(?!(?<=\r)\n)`
	)
	for _, c := range []struct{ source, backtracking, linear string }{
		{`^\d+$`, `^[0-9]+` + joniEnd, `^\d+` + re2End},
		{`a\Z`, `a` + joniEnd, `a` + re2End},
		{`^[^@]{1,3}$`, `^[^@]{1,3}` + joniEnd, `^[^@]{1,3}` + re2End},
		{`[^@]{3}$`, `[^@]{3}` + noSplit + joniEnd, `[^@]{2}([^@](\r\n|[\r\x85\x{2028}\x{2029}])?|[^\r@]\n)$`},
		{`(a|\r)$`, `(a|\r)` + noSplit + joniEnd, ``},
		{`[^@]+$\n`, `[^@]+` + noSplit + `(?=` + joniEnd + `)\n`, ``},
		{`a?\z`, `a?(?![\s\S])`, `a?\z`},
		{`.`, `[^\n\r\u0085\u2028\u2029]`, `[^\n\r\x85\x{2028}\x{2029}]`},
		{`(?s).`, `[\s\S]`, `[\s\S]`},
		{`[\w.+-]\D`, `[0-9A-Z_a-z.+-][^0-9]`, `[\w.+-]\D`},
		{`[^\W_]`, `[0-9A-Za-z]`, `[^\W_]`},
		{`[^@\s]\S`, `[^@\t-\r ][^\t-\r ]`, `[^@\t-\r ][^\t-\r ]`},
		{`(?i)a1[b-d_](?-i:e)`, `[aA]1[b-dB-D_](?:e)`, `[aA]1[b-dB-D_](?:e)`},
		{`[a-f&&[^b-d]]`, `[aef]`, `[aef]`},
		{`[a-c-e][--/]`, `[a-c\-e][\x2d-/]`, `[a-c\-e][\x2d-/]`},
		{`\Qa.b\E\_\e\0101`, `a\.b_\x1bA`, `a\.b_\x1bA`},
		{`\x85\u00e9\x{41}`, `\u0085\u00e9A`, `\x85é\x{41}`},
		{"\n\u2028\x00", `\n\u2028\x00`, `\n\x{2028}\x00`},
		{`\pL\p{XDigit}`, `\p{L}[0-9A-Fa-f]`, `\p{L}[0-9A-Fa-f]`},
		{`a+[\p{Lu}_]`, `a+x{0,0}?[\p{Lu}_]`, `a+[\p{Lu}_]`},
		{`(?<name>a){02}?`, `(a){2}`, `(a){2}`},
		{`(a*)+`, `(?:a*)+`, `(a*)+`},
		{`(?i)`, `(?:)`, `(?:)`},
		{`(?<!(a|b))(?=c)`, `(?<!(?:a|b))(?=c)`, ``},
		{`a++`, `(?>a+)`, ``},
		{`(a+b?){2}+`, `(?>(?>(a+b?)){2})`, ``},
		{`a{1001}`, `a{1001}`, ``},
	} {
		pattern := parse(t, c.source)
		if pattern.Backtracking != c.backtracking || pattern.Linear != c.linear {
			t.Errorf("%s became %#q and %#q, want %#q and %#q", c.source, pattern.Backtracking, pattern.Linear, c.backtracking, c.linear)
		}
	}
}

func TestRefusalsNameTheirCause(t *testing.T) {
	for source, want := range map[string]string{
		`(a)\1`:        "a back-reference can't be given Java's meaning on every engine, at character 5",
		`(?<n>a)\k<n>`: "a back-reference",
		`\bword`:       "the word boundary",
		`(?m)a`:        "the flag (?m)",
		`\R`:           `the escape \R`,
		`\ud83d`:       `the surrogate or out-of-range escape \ud83d`,
		`\x{110000}`:   "out-of-range escape",
		`\p{IsGreek}`:  `the property \p{IsGreek}`,
		`\p{}`:         `the property \p{}`,
		`(?i)\p{Lu}`:   `the property \p{Lu}`,
		`(?<=a+)b`:     "a look-behind of varying length",
		`(?<=(a|bc))d`: "a look-behind of varying length",
		`(?<=(?=a))`:   "a look-around or an atomic group inside a look-behind",
		`(?<=a$)`:      "the end of the text inside a look-behind",
		`^*`:           "repeating an anchor",
		`(?=a)+`:       "repeating an anchor or a look-around",
		`(?i){2}`:      "repeating an anchor",
		`(?:){2}`:      "repeating an empty group",
		`(^|a){2}`:     "counting a group that is empty only in some places",
		`[a&&]`:        "&& with an empty side",
		`a{3,2}`:       "the range of {3,2} is backwards",
		`[z-a]`:        "a range of characters is not valid",
		`[a-\d]`:       "a range of characters is not valid",
		`*a`:           "* has nothing to repeat",
		`(?#a)`:        "unknown kind of group",
		`(a`:           "a group is not closed",
		`a)`:           "this ) closes no group",
		`[a`:           "a [ is not closed",
		`a\`:           "the pattern ends too early",
	} {
		_, err := javaregexp.Parse(source)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", source, err, want)
		}
	}
}

func TestLimits(t *testing.T) {
	nested := func(opening, closing string, depth int) string {
		return strings.Repeat(opening, depth) + "a" + strings.Repeat(closing, depth)
	}
	for _, c := range []struct{ atLimit, beyond, want string }{
		{strings.Repeat("a", 10_000), strings.Repeat("a", 10_001), "at most 10000 bytes"},
		{nested("(", ")", 100), nested("(", ")", 101), "groups are nested more than 100 deep"},
		{nested("[", "]", 100), nested("[", "]", 101), "classes are nested more than 100 deep"},
		{"a{1,100000}", "a{1,100001}", "a repetition count above 100000"},
	} {
		parse(t, c.atLimit)
		_, err := javaregexp.Parse(c.beyond)
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}

func TestRunaway(t *testing.T) {
	for source, wantRunOf := range map[string]string{
		`^(x|xx)+$`:          "xxx",
		`^(\d+)+$`:           "000",
		`^[^@ ]+@[^@ ]+$`:    "",
		`^([a-z]+\.)+[a-z]$`: "",
	} {
		text, found := parse(t, source).Runaway()
		if found != (wantRunOf != "") || !strings.HasPrefix(text, wantRunOf) {
			t.Errorf("%s: got %q, %v, want a run of %q", source, text, found, wantRunOf)
		}
	}
}

type generator struct{ *rand.Rand }

func (g generator) pick(choices ...string) string { return choices[g.IntN(len(choices))] }

func (g generator) sequence(depth int) string {
	var pattern strings.Builder
	for range 1 + g.IntN(3) {
		if depth > 0 && g.IntN(4) == 0 {
			pattern.WriteString(g.pick("(", "(?:", "(?i:", "(?s:") + g.sequence(depth-1) + g.pick("", "|"+g.sequence(depth-1)) + ")")
		} else {
			pattern.WriteString(g.pick(`a`, `k`, `é`, `.`, `\.`, `\d`, `\D`, `\w`, `\s`, `\S`, `\v`, `\r`, `\n`, `\x85`, `\u2028`,
				`[^a]`, `[^\n]`, `[\w.-]`, `[--/]`, `[^\W_]`, `[a-z&&[^k]]`, `\p{L}`, `[^\p{N}a]`))
		}
		pattern.WriteString(g.pick("", "", "", "*", "+", "?", "+?", "{2}", "{1,2}"))
	}
	return pattern.String()
}

func (g generator) text() string {
	var text strings.Builder
	for range g.IntN(4) {
		text.WriteString(g.pick("a", "a", "A", "k", "\u212a", "é", "1", "\u0661", ".", "-", "_", " ", "\v", "\r", "\n", "\u0085"))
	}
	return text.String() + g.pick("", "", "\n", "\r", "\r\n", "\u2028")
}

func TestBothSpellingsAgreeAndAreVisible(t *testing.T) {
	g := generator{rand.New(rand.NewPCG(1, 2))}
	outcomes := map[bool]int{}
	for range 2000 {
		pattern := parse(t, g.pick("", "^")+g.sequence(2)+g.pick("", "$", "$", `\z`))
		if strings.ContainsFunc(pattern.Backtracking+pattern.Linear, func(r rune) bool { return !unicode.IsPrint(r) }) {
			t.Fatalf("%+q has a character that can't be seen", *pattern)
		}
		if pattern.Linear == "" {
			continue
		}
		linear := regexp.MustCompile(pattern.Linear)
		matcher, err := javaregexp.NewMatcher(pattern.Backtracking)
		if err != nil {
			t.Fatal(err)
		}
		for range 40 {
			text := g.text()
			found, err := matcher.Find(text)
			if err != nil || found != linear.MatchString(text) {
				t.Fatalf("%+v on %q: the Matcher says %v, %v, and RE2 does not", *pattern, text, found, err)
			}
			outcomes[found]++
		}
	}
	if min(outcomes[true], outcomes[false]) < 5000 {
		t.Errorf("too few texts of one outcome were compared: %v", outcomes)
	}
}
