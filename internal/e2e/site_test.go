package e2e

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/idunify/idunify/dialect"
	"github.com/idunify/idunify/internal/cli"
	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/engine"
	"github.com/idunify/idunify/internal/layout"
	"github.com/idunify/idunify/internal/publish"
	"github.com/idunify/idunify/internal/run"
	"github.com/idunify/idunify/internal/store"
	"github.com/idunify/idunify/internal/transfer"
	"github.com/idunify/idunify/templates"
)

// site is an engine with a source schema, an output schema and a config of a test's own.
// In a config, ${db} is the source schema.
type site struct {
	t      *testing.T
	url    string
	engine *engine.Engine
	// admin writes the sources, which the user of a lake may not.
	admin           *engine.Engine
	sources, schema string
	path            string
	config          *config.Unification
	clock           time.Time
	// samplesFaults leaves all but a few fault points to `make test-all`.
	samplesFaults bool
	// ignores, if set, chooses tables that a fault may leave otherwise than an undisturbed run.
	ignores func(table string) bool
}

func newSite(t *testing.T, url string) *site {
	t.Helper()
	id := layout.NewRunID()
	s := &site{
		t: t, url: url, sources: "src_" + id, schema: "out_" + id,
		path: filepath.Join(t.TempDir(), "unify.yml"), clock: time.Date(2025, 1, 1, 0, 0, 0, 0, time.UTC),
	}
	s.open()
	t.Cleanup(func() { must(t, s.engine.Close()) })
	location := ""
	if s.location() != "" {
		admin, err := engine.Open(t.Context(), strings.Replace(url, "etl@", "test@", 1), engine.Options{SkipSession: true})
		must(t, err)
		t.Cleanup(func() { must(t, admin.Close()) })
		s.admin, location = admin, "s3://lake/"+s.sources
	}
	_, err := s.writer().CreateSchema(t.Context(), s.engine.Schema(s.sources), location)
	must(t, err)
	return s
}

func (s *site) writer() *engine.Engine {
	if s.admin != nil {
		return s.admin
	}
	return s.engine
}

// location is the output schema's on a lake, and elsewhere "".
func (s *site) location() string {
	if !strings.Contains(s.url, "etl@") {
		return ""
	}
	return "s3://lake/" + s.schema
}

// duckDBKind is the kind that engineURL named the file for.
func (s *site) duckDBKind() string { return strings.TrimSuffix(filepath.Base(s.url), ".duckdb") }

func (s *site) open() {
	s.t.Helper()
	var err error
	s.engine, err = engine.Open(s.t.Context(), s.url, engine.Options{})
	must(s.t, err)
	if kind := s.duckDBKind(); isEmbedded(kind) && kind != "duckdb" {
		can := &s.engine.Target.Can
		can.Transactions, can.PatchInPlace, can.SharedSubqueries, can.SortKeys = false, false, false, false
		can.RenameTable = kind == stepwise
		s.engine.SQL = templates.For(s.engine.Target)
	}
}

// exec runs statements, in which {src} and {out} stand for the schemas.
func (s *site) exec(statements ...string) {
	s.t.Helper()
	for _, sql := range statements {
		must(s.t, s.writer().Exec(s.t.Context(), engine.SQL(s.expand(sql))))
	}
}

func (s *site) expand(sql string) string {
	return strings.NewReplacer("{src}", s.sources, "{out}", s.schema).Replace(sql)
}

func (s *site) value(query string) string {
	s.t.Helper()
	text, err := engine.Value[string](s.t.Context(), s.engine, engine.SQL(s.expand(query)))
	must(s.t, err)
	return text
}

func (s *site) configure(yaml string) {
	s.t.Helper()
	must(s.t, os.WriteFile(s.path, []byte(yaml), 0o600))
	var err error
	s.config, err = config.Load(s.path, config.Options{Params: map[string]string{"db": s.sources}})
	must(s.t, err)
}

// put replaces a source table. Its columns are a bigint time and then texts.
func (s *site) put(table string, columns []string, rows []row) {
	s.t.Helper()
	s.exec("DROP TABLE IF EXISTS {src}."+table, fmt.Sprintf("CREATE TABLE {src}.%s AS %s", table, s.selectRows(columns, rows)))
}

func (s *site) selectRows(columns []string, rows []row) string {
	tuples := []string{"(false, CAST(NULL AS BIGINT)" + strings.Repeat(", CAST(NULL AS VARCHAR)", len(columns)) + ")"}
	for _, r := range rows {
		cells := []string{"true", "NULL"}
		if r.time != nil {
			cells[1] = fmt.Sprint(*r.time)
		}
		for _, cell := range r.cells {
			cells = append(cells, "NULL")
			if cell != nil {
				cells[len(cells)-1] = s.engine.Target.Literal(*cell)
			}
		}
		tuples = append(tuples, "("+strings.Join(cells, ", ")+")")
	}
	names := dialect.Name("time")
	for _, column := range columns {
		names += ", " + dialect.Name(column)
	}
	return fmt.Sprintf("SELECT %s FROM (VALUES %s) AS t (is_row, %[1]s) WHERE is_row", names, strings.Join(tuples, ", "))
}

func (s *site) options(changes ...func(*run.Options)) run.Options {
	options := run.Defaults()
	options.Schema, options.Buckets, options.Now, options.RetryPause = s.schema, 2, s.clock, 10*time.Millisecond
	options.Location = s.location()
	if s.duckDBKind() == "copying" {
		options.Publish = publish.Tables
	}
	for _, change := range changes {
		change(&options)
	}
	return options
}

func (s *site) try(changes ...func(*run.Options)) (*run.Summary, error) {
	return run.Run(s.t.Context(), s.engine, s.config, s.options(changes...))
}

// aRunsTime is how far a run moves the clock on.
const aRunsTime = time.Minute

// run runs, and moves the clock on.
func (s *site) run(changes ...func(*run.Options)) *run.Summary {
	s.t.Helper()
	summary, err := s.try(changes...)
	must(s.t, err)
	s.clock = s.clock.Add(aRunsTime)
	return summary
}

func (s *site) args(command string, more []string) []string {
	return append([]string{command, s.path, "--engine", s.url, "--schema", s.schema, "--param", "db=" + s.sources, "--buckets", "2", "--location", s.location()}, more...)
}

// command runs the command line in this process. DuckDB's file is closed meanwhile.
func (s *site) command(command string, more ...string) (stdout, stderr string, status int) {
	s.t.Helper()
	must(s.t, s.engine.Close())
	defer s.open()
	return s.call(command, more...)
}

func (s *site) call(command string, more ...string) (stdout, stderr string, status int) {
	var out, errors bytes.Buffer
	status = cli.Run(s.args(command, more), &out, &errors)
	return out.String(), errors.String(), status
}

func (s *site) output(command string, more ...string) string {
	s.t.Helper()
	stdout, stderr, status := s.command(command, more...)
	if status != 0 {
		s.t.Fatalf("%s exited with %d: %s", command, status, stderr)
	}
	return stdout
}

// process prepares a run as a process of its own.
func (s *site) process(more ...string) *exec.Cmd {
	process := exec.Command(os.Args[0], s.args("run", more)...)
	process.Env = append(os.Environ(), "IDUNIFY_TEST_AS_MAIN=1")
	return process
}

func (s *site) listing() store.Listing {
	s.t.Helper()
	tables, err := s.engine.Tables(s.t.Context(), run.OutputSchema(s.engine, s.config, s.schema))
	must(s.t, err)
	return tables
}

// tableNames leaves out the tables behind views.
func (s *site) tableNames() []string {
	s.t.Helper()
	return s.listing().Where(func(name string) bool { return layout.DataRun(name) == "" })
}

// record is a row by column name. Numbers are float64, which is exact for all that the tests use.
type record map[string]any

// tables holds tables as sorted lines of JSON.
type tables map[string][]string

func (ts tables) add(name string, records ...record) {
	lines := ts[name]
	for _, r := range records {
		line, _ := json.Marshal(r)
		lines = append(lines, string(line))
	}
	slices.Sort(lines)
	ts[name] = lines
}

func (s *site) read(names ...string) map[string][]record {
	s.t.Helper()
	schema := run.OutputSchema(s.engine, s.config, s.schema)
	columns, err := s.engine.Columns(s.t.Context(), schema, names)
	must(s.t, err)
	all := map[string][]record{}
	for name, own := range columns {
		var lines bytes.Buffer
		must(s.t, transfer.Table{Engine: s.engine, SQL: schema.Table(name), Columns: own}.WriteJSONLines(context.Background(), &lines))
		all[name] = nil
		for decoder := json.NewDecoder(&lines); decoder.More(); {
			var r record
			must(s.t, decoder.Decode(&r))
			all[name] = append(all[name], r)
		}
	}
	return all
}

// everything reads every table of the output schema. Of the state it gives only that it exists.
func (s *site) everything() tables {
	s.t.Helper()
	all := tables{}
	for name, records := range s.read(s.tableNames()...) {
		if name == layout.StateTable {
			records = nil
		}
		all.add(name, records...)
	}
	return all
}

// latest reads tables without their clocks, and of those that keep history only the rows of one run.
func (s *site) latest(clock time.Time, names ...string) tables {
	s.t.Helper()
	all := tables{}
	for name, records := range s.read(names...) {
		all.add(name)
		for _, r := range records {
			if (strings.HasSuffix(name, "_stats") || strings.HasSuffix(name, "_changes")) && r["time"] != float64(clock.Unix()) {
				continue
			}
			maps.DeleteFunc(r, func(column string, _ any) bool {
				return column == "time" && !strings.HasPrefix(name, "enriched_") || strings.HasSuffix(column, "_last_processed_at") || column == "received" || column == "changed_at"
			})
			all.add(name, r)
		}
	}
	return all
}

func same[T any](t *testing.T, what string, want, got T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		t.Fatalf("%s (-want +got):\n%s", what, diff)
	}
}

func contains(t *testing.T, text any, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(fmt.Sprint(text), part) {
			t.Fatalf("%q is missing from:\n%v", part, text)
		}
	}
}

func readFile(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	must(t, err)
	return string(text)
}
