package e2e

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/idunify/idunify/dialect"
	"github.com/idunify/idunify/internal/layout"
	"github.com/idunify/idunify/internal/run"
	"github.com/idunify/idunify/internal/sqltype"
)

var storeFormat = flag.Bool("store-format", false, "write this release's files of testdata/formats")

// shopSite has the fixed names that a stored state's digest depends on. Its output schema stays the site's own.
func shopSite(t *testing.T, kind string) *site {
	t.Helper()
	s := newSite(t, engineURL(t, kind))
	s.sources = "stored_shop"
	if kind == "duckdb" {
		s.sources = "shop"
	}
	s.exec("CREATE SCHEMA IF NOT EXISTS {src}")
	s.configure(loginsConfig)
	return s
}

// A file of testdata/formats is an output schema as a release left it: after night 1, or while it published night 2.
// Its name ends in the engine that wrote it. Once released, it is never rewritten.
func TestEveryStoredFormatIsBuiltOn(t *testing.T) {
	for engines, writer := range map[string]string{"duckdb": "duckdb", stepwise + " + hive": "trino"} {
		on(t, engines, func(t *testing.T, kind string) {
			files, err := filepath.Glob("testdata/formats/*-" + writer + ".sql")
			must(t, err)
			for _, file := range files {
				// All engines leave the same tables, and DuckDB is the quickest to.
				s, undisturbed, nights := shopSite(t, kind), newLoginsSite(t, "duckdb:"+filepath.Join(t.TempDir(), "undisturbed.duckdb")), 2
				must(t, s.send(readFile(t, file)))
				if strings.Contains(file, "mid-publish") {
					s.clock, nights = s.clock.Add(aRunsTime), 3
				}
				isOfEarlierFormat := !strings.HasPrefix(filepath.Base(file), fmt.Sprint(layout.Format, "-"))
				// Trino's checksums mean nothing to DuckDB, which would read every day again.
				mustBeAskedForFull := kind == stepwise && !isOfEarlierFormat
				isFull := isOfEarlierFormat || mustBeAskedForFull
				for night := 1; night <= nights; night++ {
					undisturbed.night(min(night, 2))
					undisturbed.run(func(o *run.Options) { o.FullRefresh = isFull && night == nights })
				}
				s.night(2)
				same(t, "the run after "+file+" is full", isFull, s.run(func(o *run.Options) { o.FullRefresh = mustBeAskedForFull }).Mode == "full")
				same(t, "tables after "+file, undisturbed.everything(), s.everything())
				same(t, "runs after "+file, fmt.Sprint(nights), s.value("SELECT count(*) FROM {out}.idunify_state WHERE kind = 'run'"))
			}
			same(t, "formats that have files", true, len(files) >= layout.Format)
		})
	}
}

func TestStoreThisFormat(t *testing.T) {
	if !*storeFormat {
		t.Skip("run by `make store-format`")
	}
	for kind, writer := range map[string]string{"duckdb": "duckdb", "hive": "trino"} {
		s := shopSite(t, kind)
		s.night(1)
		s.run()
		s.store(fmt.Sprintf("testdata/formats/%d-%s.sql", layout.Format, writer))
		club := clubSite(t, kind)
		club.liveThroughErasures(func(command string, flags ...string) { club.output(command, flags...) })
		club.store(fmt.Sprintf("testdata/formats/club/%d-%s.sql", layout.Format, writer))
		if kind == "hive" {
			s.night(2)
			s.interruptPublishing(3)
			s.store(fmt.Sprintf("testdata/formats/%d-mid-publish-%s.sql", layout.Format, writer))
		}
	}
}

// store writes the output schema, less its lock, as SQL that DuckDB and Trino both take.
func (s *site) store(path string) {
	s.t.Helper()
	schema, names := run.OutputSchema(s.engine, s.config, s.schema), s.tableNames()
	comments, err := s.engine.Comments(s.t.Context(), schema)
	must(s.t, err)
	columns, err := s.engine.Columns(s.t.Context(), schema, names)
	must(s.t, err)
	sql, records := "CREATE SCHEMA {out};\n", s.read(names...)
	for _, name := range names {
		if strings.HasPrefix(name, layout.LockPrefix) {
			continue
		}
		var casts, aliases []string
		rows := []string{"(false" + strings.Repeat(", NULL", len(columns[name])) + ")"}
		for _, column := range columns[name] {
			quoted, typ := dialect.Name(column.Name), string(column.Type)
			if column.Type.Kind() == sqltype.Nested {
				typ = regexp.MustCompile(`array|\W`).ReplaceAllString(typ, "") + " ARRAY"
			}
			casts, aliases = append(casts, fmt.Sprintf("CAST(%s AS %s) AS %[1]s", quoted, typ)), append(aliases, quoted)
		}
		for _, r := range records[name] {
			cells := []string{"true"}
			for _, column := range columns[name] {
				cells = append(cells, s.literal(r[column.Name]))
			}
			rows = append(rows, "("+strings.Join(cells, ", ")+")")
		}
		sql += fmt.Sprintf("\nCREATE TABLE {out}.%s AS\nSELECT %s\nFROM (VALUES\n  %s\n) AS stored (is_row, %s)\nWHERE is_row;\n",
			name, strings.Join(casts, ", "), strings.Join(rows, ",\n  "), strings.Join(aliases, ", "))
		if comments[name] != "" {
			sql += fmt.Sprintf("COMMENT ON TABLE {out}.%s IS %s;\n", name, s.literal(comments[name]))
		}
	}
	must(s.t, os.WriteFile(path, []byte(sql), 0o600))
}

func (s *site) literal(cell any) string {
	switch cell := cell.(type) {
	case nil:
		return "NULL"
	case string:
		return s.engine.Target.Literal(cell)
	case float64:
		return fmt.Sprint(int64(cell))
	case []any:
		return "ARRAY[" + strings.Join(each(cell, s.literal), ", ") + "]"
	}
	return fmt.Sprint(cell)
}
