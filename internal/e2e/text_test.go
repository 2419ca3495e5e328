package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/idunify/idunify/dialect"
	"github.com/idunify/idunify/internal/engine"
	"github.com/idunify/idunify/internal/javaregexp"
)

var awkwardTexts = []string{"", "it's", `"`, `\`, `\0041`, "a;\n--b", "\r\n", "\t\u0085\u2028", "%s {{.}} ?", "😀\x01'", "/* $$"}

func sameAfterQuoting(t *testing.T, e *engine.Engine, text string) {
	t.Helper()
	literal := e.Target.Literal(text)
	if strings.ContainsAny(literal, "\r\n") {
		t.Errorf("the literal %q has a line end", literal)
	}
	name := dialect.Name("_" + strings.ReplaceAll(text, "\x00", ""))
	got, err := engine.Value[string](t.Context(), e, engine.SQL(fmt.Sprintf("SELECT %s FROM (SELECT %s AS %[1]s)", name, literal)))
	must(t, err)
	same(t, "the text", text, got)
}

func FuzzQuoting(f *testing.F) {
	for _, text := range append(awkwardTexts, "\x00") {
		f.Add(text)
	}
	e, err := engine.Open(f.Context(), "duckdb::memory:", engine.Options{})
	if err != nil {
		f.Fatal(err)
	}
	defer e.Close()
	f.Fuzz(func(t *testing.T, text string) {
		if utf8.ValidString(text) {
			sameAfterQuoting(t, e, text)
		}
	})
}

func TestQuotingOnAServer(t *testing.T) {
	s := newSite(t, engineURL(t, "hive"))
	for _, text := range awkwardTexts {
		sameAfterQuoting(t, s.engine, text)
	}
}

// The results in testdata/patterns.json are those of java.util.regex in Java 17.
func TestPatternsHaveJavasMeaning(t *testing.T) {
	var cases []struct {
		Pattern      string
		Finds, Skips []string
	}
	file, err := os.ReadFile("testdata/patterns.json")
	must(t, err)
	must(t, json.Unmarshal(file, &cases))
	on(t, "duckdb hive", func(t *testing.T, kind string) {
		e := newSite(t, engineURL(t, kind)).engine
		for _, c := range cases {
			pattern, err := javaregexp.Parse(c.Pattern)
			must(t, err)
			condition := e.SQL.Render("matches", struct {
				Text    string
				Pattern *javaregexp.Pattern
			}{"text", pattern})
			rows := each(append(c.Finds, c.Skips...), func(text string) string { return "(" + e.Target.Literal(text) + ")" })
			query := fmt.Sprintf("SELECT text FROM (VALUES %s) AS t (text) WHERE %s", strings.Join(rows, ", "), condition)
			found, err := engine.Collect(t.Context(), e, engine.SQL(query), func(text *string) []any { return []any{text} })
			must(t, err)
			same(t, "texts that match "+c.Pattern, c.Finds, found)
		}
	})
}

func TestAPatternThatTakesTooLongIsAnError(t *testing.T) {
	on(t, "duckdb hive", func(t *testing.T, kind string) {
		s := siteBeforeNight(t, kind, 1)
		s.put("visits", []string{"device"}, []row{at(1, strings.Repeat("a", 60)+"!")})
		s.configure(strings.Replace(loginsConfig, "{name: device}", "{name: device, valid_regexp: '^(?=(a|aa)+$)'}", 1))
		_, err := s.try()
		contains(t, err, "valid_regexp", "(a+)+")
		same(t, "tables", nil, s.tableNames())
	})
}

func TestNoKeywordOfDuckDBStandsBare(t *testing.T) {
	s := newSite(t, engineURL(t, "duckdb"))
	for word := range strings.FieldsSeq(s.value("SELECT string_agg(keyword_name, ' ') FROM duckdb_keywords()")) {
		name := dialect.Identifier(word)
		same(t, word, "1", s.value(fmt.Sprintf("WITH %s AS (SELECT 1 AS %[1]s) SELECT %[1]s FROM %[1]s AS %[1]s WHERE %[1]s.%[1]s = 1", name)))
	}
}
