package e2e

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/idunify/idunify/compiler"
	"github.com/idunify/idunify/internal/forget"
	"github.com/idunify/idunify/internal/layout"
	"github.com/idunify/idunify/internal/run"
)

const customersConfig = `{name: shop, keys: [{name: email, normalize: [lower]}, {name: device, max_links: {email: 1}, when_blocked: latest}],
  tables: [{database: "${db}", table: logins, incremental_columns: [time], key_columns: [{column: email, key: email}, {column: device, key: device}]},
    {database: "${db}", table: crm, key_columns: [{column: email, key: email}]}],
  canonical_ids: [{name: person_id, stable: true, pins: {database: "${db}", table: pins}, merge_by_keys: [email, device]}],
  persistent_ids: [{name: first_id, key_masks: {email: a1b2c3d4e5f6071829, device: b1b2c3d4e5f6071829}, merge_by_keys: [email, device]}],
  master_tables: [{name: people, canonical_id: person_id, changed_at: true, attributes: [{name: name, source_columns: [{table: crm}]}]}]}`

var (
	loginColumns = []string{"email", "device", "page"}
	othersLogins = []row{at(1, "bob@x", "bobs-phone", "/"), at(2, "bob@x", "kiosk", "/"), at(3, "cy@x", "kiosk", "/"), at(4, "", "strangers-phone", "/")}
	// Ann has a cookie that was an id of its own for a night, and is the last to use the kiosk.
	annsLogins = []row{at(5, "", "secret-laptop", "/secret-1"), at(6, "Secret@ann", "secret-phone", "/secret-2"),
		at(7, "secret@ann", "kiosk", "/secret-3"), at(8, "", "kiosk", "/secret-4"), at(9, "secret@ann", "secret-laptop", "/secret-5")}
)

// customersSite has had two nights, the second of which was kept, and has outputs that its config no longer makes.
func customersSite(t *testing.T, kind string) *site {
	t.Helper()
	s := newSite(t, engineURL(t, kind))
	s.pin([3]string{"email", "SECRET@ann", "ann"})
	s.put("crm", []string{"email", "name"}, []row{at(1, "bob@x", "Bob"), at(1, "secret@ann", "secret name")})
	s.put("logins", loginColumns, slices.Concat(othersLogins, annsLogins[:4]))
	s.configure(strings.Replace(customersConfig, "name: people", "name: old_people", 1))
	s.run()
	s.put("logins", loginColumns, slices.Concat(othersLogins, annsLogins))
	s.configure(customersConfig)
	s.run(keepPrevious, func(o *run.Options) { o.KeepDebugTables = isEmbedded(kind) })
	return s
}

// forgetWith erases a person's whole group, as one id has it.
func (s *site) forgetWith(id, person string) (receipt *forget.Receipt, summary *run.Summary, err error) {
	order := &forget.Order{Config: s.config, MaxGroupSize: 1000, WholeGroup: true, Warn: func(string) {}, Report: func(reported *forget.Receipt) error {
		receipt = reported
		return nil
	}}
	order.ID, _ = s.config.FindID(id)
	request, err := forget.Parse(order.ID, "person 1", person)
	must(s.t, err)
	order.Requests = []forget.Request{request}
	summary, err = run.Forget(s.t.Context(), s.engine, s.config, s.options(oneAtATime, func(o *run.Options) { o.FullRefreshDays = 0 }), order)
	must(s.t, s.engine.Close())
	s.open()
	return receipt, summary, err
}

func (s *site) annsIDs() []string {
	s.t.Helper()
	var ids []string
	for _, r := range slices.Concat(slices.Collect(maps.Values(s.read("person_id_lookup", "first_id_lookup")))...) {
		if strings.Contains(r["id"].(string), "secret") {
			id, _ := r["canonical_id"].(string)
			other, _ := r["persistent_id"].(string)
			ids = append(ids, id+other)
		}
	}
	for _, r := range slices.Concat(slices.Collect(maps.Values(s.read("person_id_changes", "first_id_changes")))...) {
		ids = append(ids, r["previous_id"].(string))
	}
	return slices.Compact(slices.Sorted(slices.Values(ids)))
}

// holdsNone searches every table of the schema, a DuckDB file's bytes, and every snapshot on Iceberg.
func (s *site) holdsNone(texts ...string) {
	s.t.Helper()
	names := slices.Collect(maps.Keys(s.listing()))
	read, removed := s.read(names...), ""
	for name := range read {
		if strings.HasSuffix(name, "_removed") { // it has the bare ids, for systems downstream
			removed += fmt.Sprint(read[name])
			delete(read, name)
		}
	}
	all, err := json.Marshal(read)
	must(s.t, err)
	stored, bytes := string(all), ""
	if s.engine.Embedded {
		bytes = readFile(s.t, strings.TrimPrefix(s.url, "duckdb:"))
	}
	for _, name := range names {
		if s.engine.Target.Connector == "iceberg" && !s.listing()[name].IsView {
			same(s.t, "snapshots of "+name+" beside the one that was searched", "0",
				s.value(`SELECT CAST(count(*) AS VARCHAR) FROM {out}."`+name+`$snapshots" WHERE committed_at < (SELECT max(committed_at) FROM {out}."`+name+`$snapshots")
				  AND summary['total-records'] <> '0'`))
		}
	}
	for _, text := range texts {
		stored := stored
		if !strings.Contains(removed, s.config.IDs[0].Name+":"+text+" ") {
			stored += removed + bytes
		}
		if at := strings.Index(stored, text); at >= 0 {
			s.t.Fatalf("%q is still there: %q", text, stored[max(0, at-200):min(len(stored), at+200)])
		}
	}
}

// withFiles moves a DuckDB's sources out of its file.
func (s *site) withFiles() {
	s.t.Helper()
	for _, table := range []string{"logins", "crm", "pins"} {
		if s.engine.Embedded {
			s.exec(fmt.Sprintf("COPY {src}.%s TO '%s/%[1]s.parquet'", table, filepath.Dir(s.path)), "DROP TABLE {src}."+table)
		}
	}
}

func TestForgettingLeavesNoTraceAndLasts(t *testing.T) {
	on(t, "duckdb viewing + hive iceberg lake/iceberg lake/hive", func(t *testing.T, kind string) {
		s := customersSite(t, kind)
		s.withFiles()
		ids, before := s.annsIDs(), s.everything()
		same(t, "her ids, present and earlier", 4, len(ids))
		shown := s.output("forget", "email=SECRET@ann")
		contains(t, shown, append(ids, `device "secret-laptop"`, `device "kiosk": only lent`, "DELETE FROM", "Nothing was erased")...)
		same(t, "tables without --yes", before, s.everything())

		stdout, stderr, status := s.command("forget", "email=SECRET@ann", "--yes", "--now", fmt.Sprint(s.clock.Unix()))
		same(t, "status after "+stderr, 0, status)
		contains(t, stdout, ids...)
		same(t, "a value in the log", false, strings.Contains(strings.ToLower(stderr), "secret"))
		s.holdsNone(append(ids, "secret", "Secret")...)
		_, err := s.rollBack()
		contains(t, err, "would bring the erased people back")

		without := newSite(t, "duckdb:"+filepath.Join(t.TempDir(), "without.duckdb"))
		without.configure(customersConfig)
		without.pin()
		without.put("crm", []string{"email", "name"}, []row{at(1, "bob@x", "Bob")})
		without.put("logins", loginColumns, othersLogins)
		without.run()
		names := []string{"person_id_lookup", "first_id_lookup", "person_id_blocked_keys", "enriched_logins", "enriched_crm"}
		want := without.latest(s.clock, names...)
		same(t, "tables after forget", want, s.latest(s.clock, names...))
		same(t, "warnings", nil, s.run(fullRefresh).Warnings)
		same(t, "tables after a full run", want, s.latest(s.clock, names...))
	})
}

func TestForgottenRowsStayAwayUntilTheValueIsLifted(t *testing.T) {
	s := customersSite(t, "duckdb")
	_, _, err := s.forgetWith("", "email=secret@ann")
	must(t, err)
	pages := func() string {
		return s.value("SELECT coalesce(string_agg(page, ' ' ORDER BY page), '') FROM {out}.enriched_logins WHERE page <> '/'")
	}
	later := s.clock.Add(time.Hour).Unix()
	s.exec(fmt.Sprintf(`INSERT INTO {src}.logins VALUES (3, 'SECRET@ANN', 'x', '/late'), (NULL, '', 'secret-phone', '/timeless'), (10, 'di@x', 'kiosk', '/di'),
		(%d, 'secret@ann', 'y', '/again')`, later))
	same(t, "mode", "incremental", s.run().Mode)
	same(t, "pages", "/di", pages())
	s.output("forget", "--lift", "email=Secret@Ann", "--yes")
	same(t, "pages once she is lifted", "/again /di", pages())

	s.configure(strings.Replace(strings.Replace(customersConfig, "[lower]", "[sha256]", 1), "{name: device, ", "{name: device, normalize: [sha256], ", 1))
	s.run()
	same(t, "pages under other steps", "/again /di", pages())

	contains(t, s.send(s.blindScript(compiler.Options{})), "people are forgotten here")
	must(t, s.send(s.output("compile")))
	same(t, "pages after a script", "/again /di", pages())

	s.configure(strings.NewReplacer("name: device", "name: cookie", "device: b1", "cookie: b1", "key: device", "key: cookie", "email, device]", "email, cookie]").Replace(customersConfig))
	_, err = s.try()
	contains(t, err, "values of key device are forgotten")
	s.configure(customersConfig)
	s.exec("DROP TABLE {out}." + layout.ForgottenTable)
	_, err = s.try()
	contains(t, err, "erased people could come back")
	contains(t, s.send(s.blindScript(compiler.Options{})), "erased people could come back")
}

func TestThePrintedSQLDeletesThePersonsRows(t *testing.T) {
	on(t, "duckdb + iceberg", func(t *testing.T, kind string) {
		s := customersSite(t, kind)
		_, deletions, _ := strings.Cut(s.output("forget", "device=secret-phone"), "rows there:\n")
		for statement := range strings.SplitSeq(deletions, ";\n") {
			if strings.HasPrefix(statement, "DELETE") {
				s.exec(statement)
			}
		}
		same(t, "rows left", "4 1", s.value("SELECT CAST(count(*) AS VARCHAR) || ' ' || (SELECT CAST(count(*) AS VARCHAR) FROM {src}.crm) FROM {src}.logins"))
	})
}

func TestForgetTakesAllOrNoneAndNamesNoValue(t *testing.T) {
	s := customersSite(t, "duckdb")
	before, file := s.everything(), filepath.Join(t.TempDir(), "people.txt")
	for lines, want := range map[string]string{
		"\ufeffemail=bob@x\r\n\r\nemial=secret@ann\r\n": "line 3 of " + file + " must be KEY=VALUE",
		"email=bob@x\nemail=secret@ann\n":               "line 2 of " + file + " has 3 key values, more than --max-group-size 2",
		"email=bob@x\ndevice=kiosk\n":                   "is blocked",
	} {
		must(t, os.WriteFile(file, []byte(lines), 0o600))
		_, stderr, status := s.command("forget", "--from", file, "--max-group-size", "2", "--yes")
		contains(t, stderr, want, "Nobody was erased")
		same(t, "failure, and a value in the error", []bool{true, false}, []bool{status != 0, strings.Contains(stderr, "secret@")})
		same(t, "tables", before, s.everything())
	}

	// Her rows are deleted first, and a run has seen that.
	ids := s.annsIDs()
	s.exec("DELETE FROM {src}.logins WHERE page <> '/'", "DELETE FROM {src}.crm WHERE name <> 'Bob'")
	s.run()
	s.withFiles()
	_, stderr, status := s.command("forget", "email=secret@ann", "device=secret-laptop", "--yes")
	same(t, "status after "+stderr, 0, status)
	contains(t, stderr, "person 1 is not in the graph")
	s.holdsNone(append(ids, "secret")...)
}

func TestAFaultAtAnyStatementOfForgettingLeavesNoTrace(t *testing.T) {
	on(t, "stepwise + duckdb viewing hive iceberg", func(t *testing.T, kind string) {
		var ids []string
		prepare := func(t *testing.T) *site {
			t.Helper()
			s := customersSite(t, kind)
			s.withFiles()
			ids, s.samplesFaults = s.annsIDs(), true
			return s
		}
		forgetAnn := func(s *site) (*run.Summary, error) {
			_, summary, err := s.forgetWith("", "email=secret@ann")
			return summary, err
		}
		eachFaultOf(t, kind, prepare, forgetAnn, func(s *site, fault string, _ *run.Summary, err error, want tables) {
			if fault == "lost reply" {
				must(s.t, err)
			}
			if err != nil {
				_, err = forgetAnn(s)
				must(s.t, err)
			}
			s.holdsNone(append(slices.Clone(ids), "secret")...)
			s.ignores = func(table string) bool { return table == layout.ForgottenTable || strings.HasSuffix(table, "_stats") } // a second forget adds to these
			same(s.t, "the record exists", true, s.everything()[layout.ForgottenTable] != nil && want[layout.ForgottenTable] != nil)
		})
	})
}
