package golden_test

import (
	"bytes"
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/idunify/idunify/compiler"
	"github.com/idunify/idunify/golden"
	"github.com/idunify/idunify/runner"
)

var update = flag.Bool("update", false, "rewrite the golden files")

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// A case is a folder of testdata: unify.yml, options.json with the fields of compiler.Options, and the files that they compile to.
// One with a folder called data is compiled for those files, on DuckDB.
func TestCases(t *testing.T) {
	cases, err := os.ReadDir("testdata")
	check(t, err)
	for _, entry := range cases {
		t.Run(entry.Name(), func(t *testing.T) {
			dir := filepath.Join("testdata", entry.Name())
			files := compile(t, dir)
			if *update {
				check(t, golden.Update(dir, files))
			}
			diff, err := golden.Diff(dir, files)
			check(t, err)
			if diff != "" {
				t.Errorf("if this change is wanted, run `make golden`:\n%s", diff)
			}
			stale, err := golden.Diff(dir, nil)
			check(t, err)
			for name := range files {
				if !strings.Contains(stale, "--- "+filepath.Join(dir, name)+"\n") {
					t.Errorf("%s would be taken for a user's file, and never be removed; add its task to taskName in sqlfiles", name)
				}
			}
			present, err := os.ReadDir(dir)
			check(t, err)
			for _, file := range present {
				if _, compiled := files[file.Name()]; !compiled && !slices.Contains([]string{"unify.yml", "options.json", "data"}, file.Name()) {
					t.Errorf("%s is an orphan", file.Name())
				}
			}
		})
	}
}

func compile(t *testing.T, dir string) map[string]string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(dir, "options.json"))
	check(t, err)
	var options compiler.Options
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	check(t, decoder.Decode(&options))
	config, err := compiler.Load(filepath.Join(dir, "unify.yml"), compiler.LoadOptions{})
	check(t, err)
	if _, err := os.Stat(filepath.Join(dir, "data")); err == nil {
		e, err := runner.Open(t.Context(), "duckdb::memory:", runner.Connection{})
		check(t, err)
		defer e.Close()
		options.Sources, err = e.Sources(t.Context(), config, filepath.Join(dir, "data"))
		check(t, err)
	}
	plan, err := config.Compile(options)
	check(t, err)
	return plan.Files()
}

func TestDiffShowsChangedMissingAndStaleFilesAndLeavesOthersAlone(t *testing.T) {
	dir := t.TempDir()
	for name, text := range map[string]string{"001_same.sql": "a\r\n", "002_changed.sql": "b\n", "003_id.stale.sql": "-- ==== id.stale ====\nc\n", "004_mine.sql": "m\n", "notes.sql": "mine\n"} {
		check(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	files := map[string]string{"001_same.sql": "a\n", "002_changed.sql": "B\n", "003_new.sql": "d\n"}
	diff, err := golden.Diff(dir, files)
	check(t, err)
	changes := slices.DeleteFunc(strings.Split(diff, "\n"), func(line string) bool { return len(line) != 2 })
	if !slices.Equal(changes, []string{"-b", "+B", "-c", "+d"}) {
		t.Errorf("the diff is:\n%s", diff)
	}
	check(t, golden.Update(dir, files))
	diff, err = golden.Diff(dir, files)
	if diff != "" || err != nil {
		t.Errorf("after an update: %v\n%s", err, diff)
	}
	for _, name := range []string{"004_mine.sql", "notes.sql"} {
		_, err = os.Stat(filepath.Join(dir, name))
		check(t, err)
	}
}
