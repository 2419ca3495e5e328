package sourcefile

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/idunify/idunify/internal/engine"
)

// sendScript makes the view anew, as a compiled script does.
func sendScript(t *testing.T, duckDB *engine.Engine, view *View) error {
	t.Helper()
	return duckDB.Exec(t.Context(), engine.SQL(strings.Join(view.Script, ";\n")))
}

func TestAScriptReadsTomorrowsFilesOrFails(t *testing.T) {
	const misfit = " is not laid out like"
	csv, json := []string{"t/1.csv", "id,n\na,1\n"}, []string{"t/1.jsonl", `{"id":"a","n":1}` + "\n"}
	parquet := []string{"t/day=1/x.parquet", "SELECT 'a' AS id, 1 AS n"}
	for _, c := range []struct {
		name            string
		today, tomorrow []string
		rows, refusal   string
	}{
		{"a new file", csv, []string{"t/2.csv", "ID, n\nb,2\n"}, "a|1 b|2", ""},
		{"awkward names", csv, []string{"t/a*/[2].CSV", "id,n\nb,2\n", "t/ab/2.csv", "id,n\nc,3\n"}, "a|1 b|2 c|3", ""},
		{"files that are passed over", csv, []string{"t/_old/2.csv", "id,n\nb,2\n", "t/.2.csv", "x", "t/about.json", "{}", "t/notes.md", "x", "t/0.csv", ""}, "a|1", ""},
		{"two layouts", append([]string{"t/2.csv", "n;id\n2;b\n"}, csv...), []string{"t/3.csv", "n;id\n3;c\n"}, "a|1 b|2 c|3", ""},
		{"swapped columns", csv, []string{"t/2.csv", "n,id\n2,b\n"}, "", "2.csv" + misfit},
		{"a title", csv, []string{"t/2.csv", "Title,\nid,n\nb,2\n"}, "", "2.csv" + misfit},
		{"other line ends", csv, []string{"t/2.csv", "id,n\r\nb,2\r\n"}, "", "2.csv"},
		{"other line ends below a title", []string{"t/1.csv", "Title\nid,n\na,1\n"}, []string{"t/2.csv", "Title\r\nid,n\r\nb,2\r\n"}, "", "2.csv"},
		{"another format", csv, []string{"t/2.parquet", "SELECT 'b' AS id"}, "", "2.parquet" + misfit},
		{"a workbook", csv, []string{"t/2.xlsx", "PK"}, "", "2.xlsx" + misfit},
		{"an empty file is filled", append([]string{"t/2.csv", ""}, csv...), []string{"t/2.csv", "id,n\nb,2\n"}, "", "2.csv" + misfit},
		{"the first rows", []string{"t/1.csv", ""}, []string{"t/2.csv", "id,n\nb,2\n"}, "", "2.csv" + misfit},
		{"one file with new rows", []string{"t.csv", "id,n\na,1\n"}, []string{"t.csv", "id,n\na,1\nb,2\n"}, "a|1 b|2", ""},
		{"one file with swapped columns", []string{"t.csv", "id,n\na,1\n"}, []string{"t.csv", "n,id\n1,a\n"}, "", "t.csv" + misfit},
		{"JSON", json, []string{"t/2.ndjson", `{"id":7}` + "\n"}, "7|- a|1", ""},
		{"JSON with another spelling", json, []string{"t/2.jsonl", `{"ID":"b"}` + "\n"}, "", "2.jsonl" + misfit},
		{"JSON with another type", json, []string{"t/2.jsonl", `{"id":"b","n":"007"}` + "\n"}, "", "2.jsonl" + misfit},
		{"a JSON array", json, []string{"t/2.json", `[{"id":"b","n":2}]`}, "", "2.json" + misfit},
		{"Parquet", parquet, []string{"t/day=2/x.parquet", "SELECT 'b' AS id, 2 AS n"}, "a|1|1 b|2|2", ""},
		{"Parquet with another type", parquet, []string{"t/day=2/x.parquet", "SELECT 'b' AS id, 2.5 AS n"}, "", "x.parquet" + misfit},
		{"Parquet outside the partitions", parquet, []string{"t/y.parquet", "SELECT 'b' AS id, 2 AS n"}, "", "y.parquet" + misfit},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			dir := filepath.Join(t.TempDir(), "_data [1]")
			must(t, os.Mkdir(dir, 0o700))
			duckDB, view, err := reading{files: c.today}.open(t, dir)
			must(t, err)
			must(t, sendScript(t, duckDB, view))
			reading{files: c.tomorrow}.write(t, duckDB, dir)
			err = sendScript(t, duckDB, view)
			if c.refusal != "" {
				if !strings.Contains(fmt.Sprint(err), c.refusal) {
					t.Fatalf("want the refusal %q, got %v", c.refusal, err)
				}
				return
			}
			must(t, err)
			if rows := rowsOf(t, duckDB, view); rows != c.rows {
				t.Errorf("want %q, got %q", c.rows, rows)
			}
		})
	}
}
