package sourcefile

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/engine"
)

// reading is a table's files, and what must come of them.
type reading struct {
	name string
	// files holds a path and a text in turn. A text that starts with SELECT is written as Parquet.
	files []string
	// key and table are further options, and entry replaces the key column's entry.
	key, table, entry string
	// rows are sorted, with a bar between cells and a space between rows.
	rows, warning, refusal string
}

func (c reading) write(t *testing.T, duckDB *engine.Engine, dir string) {
	t.Helper()
	text := fmt.Sprintf("name: shop\nkeys: [{name: id, %s}]\ntables: [{database: shop, table: t, key_columns: [{key: id, %s}], %s}]\n"+
		"canonical_ids: [{name: person, merge_by_keys: [id]}]\n", c.key, cmp.Or(c.entry, "column: id"), c.table)
	for file := range slices.Chunk(append([]string{"unify.yml", text}, c.files...), 2) {
		path := filepath.Join(dir, file[0])
		must(t, os.MkdirAll(filepath.Dir(path), 0o700))
		if strings.HasPrefix(file[1], "SELECT") {
			must(t, duckDB.Exec(t.Context(), engine.SQL(fmt.Sprintf("COPY (%s) TO %s", file[1], duckDB.Target.Literal(path)))))
		} else {
			must(t, os.WriteFile(path, []byte(file[1]), 0o600))
		}
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (c reading) open(t *testing.T, dir string) (*engine.Engine, *View, error) {
	t.Helper()
	duckDB, err := engine.Open(t.Context(), "duckdb:"+filepath.Join(dir, "out.duckdb"), engine.Options{})
	must(t, err)
	t.Cleanup(func() { must(t, duckDB.Close()) })
	c.write(t, duckDB, dir)
	u, err := config.Load(filepath.Join(dir, "unify.yml"), config.Options{})
	must(t, err)
	view, err := Open(t.Context(), duckDB, dir, u, u.Tables[0])
	return duckDB, view, err
}

func rowsOf(t *testing.T, duckDB *engine.Engine, view *View) string {
	t.Helper()
	rows, err := engine.Collect(t.Context(), duckDB,
		engine.SQL("SELECT concat_ws('|', *COLUMNS(*)) FROM (SELECT coalesce(CAST(COLUMNS(*) AS VARCHAR), '-') FROM "+view.SQL()+") ORDER BY 1"),
		func(row *string) []any { return []any{row} })
	must(t, err)
	return strings.Join(rows, " ")
}

func check(t *testing.T, cases []reading) {
	t.Helper()
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			relative := func(text string) string {
				return strings.ReplaceAll(filepath.ToSlash(text), filepath.ToSlash(dir)+"/", "")
			}
			duckDB, view, err := c.open(t, dir)
			if err != nil || c.refusal != "" {
				if c.refusal == "" || !strings.Contains(relative(fmt.Sprint(err)), relative(c.refusal)) {
					t.Errorf("want the refusal %q, got %v", c.refusal, err)
				}
				return
			}
			var warnings string
			for _, warning := range view.Warnings {
				warnings += relative(warning.Message) + "\n"
			}
			if !strings.Contains(warnings, relative(c.warning)) || c.warning == "" && warnings != "" {
				t.Errorf("want the warning %q, got %q", c.warning, warnings)
			}
			rows := rowsOf(t, duckDB, view)
			if c.rows != "" && rows != c.rows {
				t.Errorf("want %q, got %q", c.rows, rows)
			}
			must(t, sendScript(t, duckDB, view))
			if scripted := rowsOf(t, duckDB, view); scripted != rows {
				t.Errorf("a run reads %q, and a script %q", rows, scripted)
			}
		})
	}
}

func TestOnlyTextsAndIntegersBecomeKeys(t *testing.T) {
	json := func(cell string) []string { return []string{"t.jsonl", `{"id":"a"}` + "\n" + `{"id":` + cell + "}\n"} }
	parquet := func(cell string) []string { return []string{"t.parquet", "SELECT unnest([7, " + cell + "]) AS id"} }
	check(t, []reading{
		{name: "array", files: json(`["b"]`), rows: "- a", warning: `add path: "[*]"`},
		{name: "array with a path", files: json(`["b"]`), entry: `column: id, path: "[*]"`, rows: `["b"] a`},
		{name: "array read both ways", files: json(`["b"]`), entry: `column: id, path: "[*]"}, {key: id, column: id`, refusal: "both whole and with a path"},
		{name: "object", files: json(`{"b":1}`), rows: "- a", warning: `t.jsonl: key column "id" holds {***}`},
		{name: "false", files: json("false"), rows: "- a", warning: "holds false"},
		{name: "NaN", files: json("NaN"), rows: "- a", warning: "holds NaN"},
		{name: "fraction", files: json("0.5"), rows: "- a", warning: "write it in quotes"},
		{name: "whole fraction", files: json("12.0"), rows: "- a", warning: "expression"},
		{name: "long integer", files: json("123456789012345678901234567"), rows: "123456789012345678901234567 a"},
		{name: "whole doubles", files: parquet("'NaN'::DOUBLE, 9007199254740991"), rows: "- 7 9007199254740991"},
		{name: "whole decimals", files: parquet("8.00"), rows: "7 8"},
		{name: "rounded double", files: parquet("9007199254740993::DOUBLE"), refusal: `t.parquet: key column "id" is double and holds 9007199254740992`},
		{name: "rounded float", files: parquet("16777217::FLOAT"), refusal: "is float"},
		{name: "double with a fraction", files: parquet("1.5::DOUBLE"), refusal: "holds 1.5"},
	})
}

func TestRespelledKeysAreWarnedOfUntilMended(t *testing.T) {
	var cases []reading
	for _, c := range [][3]string{
		{"42.0", "`integer`", "normalize: [integer]"},
		{"'42", "`integer`", "normalize: [digits]"},
		{"'+4420", "apostrophe", "normalize: [digits]"},
		{"a\u00a0", "`no_spaces`", "normalize: [no_spaces]"},
		{"\u200ba@x", `"\u200b***x"`, "normalize: [email]"},
		{"a ", "[trim]", "normalize: [trim]"},
		{`\N`, `holds "\N"`, "ignore_placeholders: true"},
		{"NULL", "ignore_placeholders", "invalid_texts: ['NULL']"},
		{"#N/A", "invalid_texts", "invalid_texts: ['#N/A'], normalize: [lower]"},
	} {
		files := []string{"t.csv", "id,n\n" + c[0] + ",1\n"}
		cases = append(cases, reading{name: c[0], files: files, warning: c[1]}, reading{name: c[0] + " mended", files: files, key: c[2]})
	}
	check(t, append(cases,
		reading{name: "the wrong step", files: []string{"t.csv", "id\n42.0\n"}, key: "normalize: [digits]", warning: "`integer`"},
		reading{name: "Parquet", files: []string{"t.parquet", "SELECT '42.0' AS id"}, warning: `"4***0"`},
		reading{name: "long", files: []string{"t.csv", "id\n" + strings.Repeat("a", 500) + " \n"}, warning: `"aaaa***aaa ", and`},
	))
}

func TestTimesKeepTheirFractionsInAFurtherColumn(t *testing.T) {
	times := func(cells ...string) []string {
		return []string{"t.csv", "id,time\na," + strings.Join(cells, "\na,") + "\n"}
	}
	check(t, []reading{
		{name: "none", files: times("5.0", "1970-01-01T00:00:06.000Z"), rows: "a|5 a|6"},
		{name: "some", files: times("-0.5", "5", "1970-01-01T00:00:06.25Z", ""), rows: "a|-1|-500000 a|-|- a|5|5000000 a|6|6250000"},
		{name: "whole ticks", files: times("1970-01-01T00:00:06.25Z"), table: "time_unit: milliseconds", rows: "a|6250"},
		{name: "of a tick", files: times("7.5", "1970-01-01T00:00:06.2507Z"), table: "time_unit: milliseconds", rows: "a|6250|6250700 a|7|7500"},
		{name: "JSON", files: []string{"t.jsonl", `{"id":"a","time":1700000000.125}`}, rows: "a|1700000000|1700000000125000"},
		{name: "Parquet", files: []string{"t.parquet", "SELECT 'a' AS id, 1700000000.125::DOUBLE AS time"}, rows: "a|1700000000|1700000000125000"},
	})
}

func TestFoldersFollowOneRule(t *testing.T) {
	pair := func(first, second string) []string {
		return []string{"t/1.parquet", "SELECT " + first, "t/2.parquet", "SELECT " + second}
	}
	check(t, []reading{
		{name: "CSV lacks the key", files: []string{"t/1.csv", "id\na\n", "t/2.csv", "uid\nb\n"}, refusal: `t/2.csv has no column "id"`},
		{name: "Parquet lacks the key", files: pair("'a' AS uid", "'b' AS id"), refusal: `t/1.parquet has no column "id"`},
		{name: "JSON lacks the key", files: []string{"t/1.jsonl", `{"id":"a"}`, "t/2.jsonl", `{"uid":"b"}`}, warning: `t/2.jsonl has no column "id"`},
		{name: "retyped key", files: pair("'007' AS id", "7 AS id"), rows: "007 7", warning: "integer in t/2.parquet"},
		{name: "key of NULLs", files: pair("NULL::BOOLEAN AS id", "'b' AS id"), rows: "- b"},
		{name: "retyped time", files: pair("'a' AS id, 1 AS time", "'b' AS id, DATE '2020-01-01' AS time"), refusal: "date in t/2.parquet"},
		{name: "time as integer and double", files: pair("'a' AS id, 1 AS time", "'b' AS id, 2::DOUBLE AS time"), rows: "a|1 b|2"},
		{name: "unused drift", files: pair("'a' AS id, [1] AS x, {p: 1} AS y", "'b' AS id, DATE '2020-01-01' AS x, {q: 2} AS y, 3 AS z"),
			rows: `a|[1]|{"p":1}|- b|2020-01-01|{"q":2}|3`},
		{name: "unused struct drift", files: pair("'a' AS id, {p: 1} AS y", "'b' AS id, [2] AS y"), rows: `a|{"p":1} b|[2]`},
		{name: "several layouts", files: []string{"t/1.csv", "id,n\na,1\n", "t/2.csv", "N;ID\r\n2;b\r\n", "t/3.csv", "id,n\r\nc,3\r\n", "t/4.csv", "id,n\nd,4"}, rows: "a|1 b|2 c|3 d|4"},
		{name: "an empty file", files: []string{"t/1.csv", "", "t/2.csv", "id\na\n"}, rows: "a", warning: "t/1.csv has no rows"},
		{name: "one bad file", files: []string{"t/1.csv", "id,n\na,1\n", "t/2.csv", "id,n\nb\n", "t/3.csv", "id,n\nc,3\n"}, refusal: "t/2.csv: line 2: the row has 1 cells"},
		{name: "damaged Parquet", files: []string{"t/1.parquet", "SELECT 'a' AS id", "t/2.parquet", "PAR1"}, refusal: "t/2.parquet: the file is cut short"},
		{name: "damaged gzip", files: []string{"t.csv.gz", "id\n"}, refusal: "t.csv.gz: the file is cut short"},
		{name: "CSV partition", files: []string{"t/x=1/time=1970-01-02/1.csv", "id\na\n"}, rows: "a|86400"},
		{name: "JSON partition", files: []string{"t/id=a%2Fb/1.jsonl", `{"n":1}`, "t/id=__HIVE_DEFAULT_PARTITION__/1.jsonl", `{"n":2}`}, rows: "1|a/b 2|-"},
		{name: "partition in where", files: []string{"t/shop=007/1.parquet", "SELECT 'a' AS id"}, table: `where: "shop = '007'"`, rows: "a|007"},
		{name: "partition that is stored", files: []string{"t/id=x/1.parquet", "SELECT 'a' AS id"}, rows: "a"},
		{name: "manifest", files: []string{"t/1.csv", "id\na\n", "t/0.json", "{}"}, rows: "a", warning: "t/0.json is not read"},
		{name: "notes", files: []string{"t/1.csv", "id\na\n", "t/README.md", "x"}, rows: "a", warning: "t/README.md is not read"},
		{name: "another compression", files: []string{"t/1.csv", "id\na\n", "t/2.csv.BZ2", "x"}, refusal: "t/2.csv.BZ2 can't be read"},
		{name: "Delta", files: []string{"t/1.parquet", "SELECT 'a' AS id", "t/_delta_log/0.json", "{}"}, refusal: "Delta Lake table"},
		{name: "Iceberg", files: []string{"t/data/1.parquet", "SELECT 'a' AS id", "t/metadata/v1.metadata.json", "{}"}, refusal: "Iceberg table"},
	})
}

func TestQuotingLosesNoRowAndNoCharacter(t *testing.T) {
	csv := func(text string) []string { return []string{"t.csv", text} }
	tsv := func(text string) []string { return []string{"t.tsv", text} }
	check(t, []reading{
		{name: "open quote", files: csv("id,n\r\na,\"x\nb,y\n"), refusal: "t.csv: line 2: a quote is not closed"},
		{name: "text after a quote", files: csv("id,n\r\na,\"x\" y\n"), refusal: "line 2: a quote"},
		{name: "quote inside a cell", files: csv("id,n\r\na,5\"\nb,y\r\nc,6\"\n"), rows: `a|5" b|y c|6"`},
		{name: "two stray quotes", files: csv("id,n\na,\"x\nb,y\"\n"), warning: "line 2: a quoted cell holds lines that look like rows"},
		{name: "CR", files: csv("id,n\ra,x\rb,y\r"), rows: "a|x b|y"},
		{name: "CR among others", files: csv("id,n\na,x\rb,y\r\n"), rows: "a|x b|y"},
		{name: "TSV with stray quotes", files: tsv("id\tn\na\t\"x\nb\ty\"\n"), rows: `a|"x b|y"`},
		{name: "TSV with quoted words", files: tsv("id\tn\na\t\"x\" y\nb\t\"z\"\n"), rows: `a|"x" y b|"z"`},
		{name: "TSV with a quotation", files: tsv("id\tn\na\t\"x\"\n"), rows: `a|"x"`},
		{name: "TSV that is quoted", files: tsv("\"id\"\t\"n\"\n\"a\"\t\"x\"\n"), rows: "a|x"},
		{name: "line break in the header", files: csv("\"i\r\nd\",\"n\nm\"\r\na,x\r\n"), entry: "column: i d", rows: "a|x"},
		{name: "line break in the header of LF", files: csv("id,\"n\r\nm\"\na,x\n"), rows: "a|x"},
		{name: "line break in the header of CRLF", files: csv("id,\"n\nm\"\r\na,x\r\n"), rows: "a|x"},
		{name: "line break in the header of mixed ends", files: csv("id,\"n\r\nm\"\na,x\r\nb,y\n"), rows: "a|x b|y"},
		{name: "blank lines above mixed ends", files: csv("\r\n\ntitle\r\n\nid,n\na,x\r\nb,y\n"), rows: "a|x b|y"},
		{name: "blank lines above the header", files: csv("\r\n\r\nid,n\r\n\r\na,x\r\n"), rows: "a|x"},
		{name: "unused name twice", files: csv("n,id,N,n_3\n1,a,2,3\n"), rows: "1|a|2|3"},
		{name: "header twice", files: csv("id,time\na,1\n\ufeff\"ID\",\"time\"\nb,2\n"), rows: "a|1 b|2", warning: "line 3 repeats the header"},
		{name: "another header", files: csv("id,n\na,1\nid,m\n"), warning: "second header"},
		{name: "longest row", files: csv("id,n\na," + strings.Repeat("x", maxRowBytes-3) + "\n")},
		{name: "long row", files: csv("id,n\na," + strings.Repeat("x", maxRowBytes) + "\n"), refusal: "line 2: the row is longer"},
	})
}

func TestJSONInEachForm(t *testing.T) {
	check(t, []reading{
		{name: "ndjson", files: []string{"t.ndjson", "{\"id\":\"a\"}\n{\"id\":\"b\"}\n"}, rows: "a b"},
		{name: "lines", files: []string{"t.json", "{\"id\":\"a\"}\n{\"id\":\"b\"}\n"}, rows: "a b"},
		{name: "array", files: []string{"t.json", "[\n{\"id\":\"a\"},\n{\"id\":\"b\"}\n]"}, rows: "a b"},
		{name: "array under the name of lines", files: []string{"t.jsonl", `[{"id":"a"}]`}, rows: "a"},
		{name: "indented", files: []string{"t.json", "{\n \"id\": \"a\"\n}\n{\n \"id\": \"b\"\n}\n"}, rows: "a b"},
		{name: "broken array", files: []string{"t.json", `[{"id":"a"},{"id":"b"]`}, refusal: "t.json: the text is not valid JSON"},
		{name: "array cut after a comma", files: []string{"t.json", `[{"id":"a"},`}, refusal: "t.json: the array is not closed"},
		{name: "array of numbers", files: []string{"t.json", "[1]"}, refusal: "must be a JSON object"},
		{name: "half a character", files: []string{"t.jsonl", "{\"id\":\"a\"}\n\n" + `{"id":"\ud83c"}`}, refusal: "t.jsonl: line 3 holds no JSON object"},
	})
}

func TestFilesOfOneLayoutShareOneReader(t *testing.T) {
	var c reading
	for i := range 20 {
		c.files = append(c.files, fmt.Sprintf("t/time=%d/rows.csv", i), "id\na\n")
	}
	_, view, err := c.open(t, t.TempDir())
	must(t, err)
	if readers := strings.Count(view.Script[len(view.Script)-1], "read_csv("); readers != 1 {
		t.Errorf("the view has %d readers", readers)
	}
}
