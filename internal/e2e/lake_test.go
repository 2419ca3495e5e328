package e2e

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/idunify/idunify/compiler"
	"github.com/idunify/idunify/internal/engine"
	"github.com/idunify/idunify/internal/layout"
	"github.com/idunify/idunify/internal/publish"
	"github.com/idunify/idunify/internal/run"
)

func asViews(o *run.Options) { o.Publish = publish.Views }

// nights runs both nights and a quiet third, and gives the tables.
func (s *site) nights(changes ...func(*run.Options)) tables {
	s.t.Helper()
	for night := 1; night <= 3; night++ {
		s.night(min(night, 2))
		summary := s.run(changes...)
		same(s.t, "mode and warnings", []any{night > 1, 0}, []any{summary.Mode == "incremental", len(summary.Warnings)})
	}
	return s.everything()
}

// onDuckDB is what the nights leave where publishing is simplest. A server's test may ask for it too.
func onDuckDB(t *testing.T) tables {
	t.Helper()
	return newLoginsSite(t, "duckdb:"+filepath.Join(t.TempDir(), "reference.duckdb")).nights()
}

func TestEveryWayToPublishLeavesTheSameTables(t *testing.T) {
	want := onDuckDB(t)
	on(t, "duckdb copying viewing + hive lake/hive lake/iceberg lake/delta lake/jdbc lake/overwriting", func(t *testing.T, kind string) {
		for _, form := range []publish.Form{publish.Tables, publish.Views} {
			s := siteBeforeNight(t, kind, 1)
			inForm := func(o *run.Options) { o.Publish = form }
			if kind == "lake/jdbc" && form == publish.Views {
				_, err := s.try(inForm)
				contains(t, err, "--publish tables")
				same(t, "tables", nil, s.tableNames())
				continue
			}
			same(t, "tables as "+string(form), want, s.nights(inForm))
			same(t, "the form of an output", form, s.listing().FormOf("people"))
		}
	})
}

func TestOutputsChangeBetweenTablesAndViews(t *testing.T) {
	on(t, "duckdb + hive", func(t *testing.T, kind string) {
		s := siteBeforeNight(t, kind, 2)
		contains(t, s.run(asViews).Reason, "between tables and views")
		for _, name := range s.config.Outputs() {
			same(t, "the form of "+name, publish.Views, s.listing().FormOf(name))
		}
		s.run()
		same(t, "the mode once they are tables again", "incremental", s.run().Mode)
		same(t, "tables", slices.Sorted(slices.Values(append(s.config.Outputs(), layout.StateTable))), s.listing().Where(func(string) bool { return true }))
		same(t, "runs in the stats", "4", s.value("SELECT count(*) FROM {out}.person_id_result_key_stats WHERE from_table = '*'"))
	})
}

func TestRowsAreAddedWhereInsertIsRefused(t *testing.T) {
	want := onDuckDB(t)
	on(t, "+ lake/iceberg", func(t *testing.T, kind string) {
		s := siteBeforeNight(t, kind, 1)
		s.schema = strings.Replace(s.schema, "out_", "out_no_insert_", 1)
		same(t, "tables", want, s.nights(func(o *run.Options) { o.LockTimeout = 10 * time.Second }))
	})
}

func TestAnAppendBesideItsTwinAddsItsRowsOnce(t *testing.T) {
	on(t, "stepwise hive + lake/iceberg lake/delta", func(t *testing.T, kind string) {
		s, twins := siteBeforeNight(t, kind, 2), 0
		bystander := *s
		bystander.open()
		defer bystander.engine.Close()
		s.engine.Intercept = func(statement engine.Statement, send func() error) error {
			sql := statement.SQL[0]
			if !strings.HasPrefix(sql, "-- Adds the new rows") {
				return send()
			}
			twins++
			if unguarded, _, isInsert := strings.Cut(sql, "\nWHERE"); isInsert && kind != "lake/delta" {
				// Both have passed the guard before either commits.
				return cmp.Or(send(), bystander.engine.Exec(t.Context(), engine.SQL(unguarded)))
			}
			var twin sync.WaitGroup
			defer twin.Wait()
			twin.Go(func() { _ = bystander.engine.Exec(t.Context(), engine.SQL(sql)) }) // one of the two may lose
			return send()
		}
		s.run()
		s.engine.Intercept = nil
		same(t, "twins and rows", []any{true, "3"}, []any{twins > 0, s.value("SELECT count(*) FROM {out}.enriched_visits")})
		same(t, "the next run", "incremental", s.run().Mode)
	})
}

func TestADeadRunsLateCommitIsVoid(t *testing.T) {
	s := siteBeforeNight(t, "viewing", 2)
	s.exec("CREATE TABLE {src}.first_state AS SELECT * FROM {out}.idunify_state")
	s.run()
	want := s.latest(s.clock, "people", "enriched_visits")
	s.exec("CREATE TABLE {out}." + layout.CommitTable + " AS SELECT * FROM {src}.first_state")
	same(t, "mode", "incremental", s.run().Mode)
	same(t, "tables", want, s.latest(s.clock, "people", "enriched_visits"))
}

func TestAReaderOfViewsNeverFailsAndNeverSeesAnEmptyTable(t *testing.T) {
	on(t, "+ lake/hive", func(t *testing.T, kind string) {
		s := siteBeforeNight(t, kind, 2)
		ctx, stop := context.WithCancel(t.Context())
		var reader sync.WaitGroup
		reads := 0
		reader.Go(func() {
			for ; ctx.Err() == nil; reads++ {
				table := []string{"people", "person_id_lookup", "enriched_logins"}[reads%3]
				rows, err := engine.Value[int](t.Context(), s.admin, engine.SQL(s.expand("SELECT count(*) FROM {out}."+table)))
				if err != nil || rows == 0 {
					t.Errorf("%s had %d rows: %v", table, rows, err)
				}
			}
		})
		defer reader.Wait()
		defer stop()
		s.run()
		s.run(fullRefresh)
		s.run(fullRefresh)
		stop()
		reader.Wait()
		t.Log(reads, "reads")
		same(t, "enough reads", true, reads > 20)
	})
}

// dataFiles counts the objects that hold the output schema's rows.
func (s *site) dataFiles() int {
	s.t.Helper()
	server, err := sharedLake()
	must(s.t, err)
	files := 0
	must(s.t, filepath.WalkDir(filepath.Join(server.BucketDir, s.schema), func(path string, entry fs.DirEntry, err error) error {
		isMetadata := strings.Contains(path, "/metadata/") || strings.Contains(path, "_delta_log") || strings.Contains(path, "$folder$") || strings.Contains(path, "__XLDIR__")
		if err == nil && entry.Name() == "xl.meta" && !isMetadata {
			files++
		}
		return err
	}))
	return files
}

func TestStorageStaysBounded(t *testing.T) {
	on(t, "viewing + lake/hive lake/iceberg lake/delta lake/jdbc", func(t *testing.T, kind string) {
		s := siteBeforeNight(t, kind, 2)
		size := func() int { return len(s.listing()) }
		if !isEmbedded(kind) {
			size = s.dataFiles
		}
		var sizes []int
		for n := range 20 {
			s.run(func(o *run.Options) { o.KeepSnapshots, o.FullRefresh = 0, n%8 == 3 })
			sizes = append(sizes, size())
		}
		t.Log(sizes)
		if sizes[3] == 0 || sizes[19] > sizes[3] {
			t.Errorf("after each run there were %v", sizes)
		}
	})
}

func TestScriptsPublishWithoutRenames(t *testing.T) {
	want := onDuckDB(t)
	on(t, "duckdb + lake/hive lake/iceberg lake/delta", func(t *testing.T, kind string) {
		for _, form := range []publish.Form{publish.Tables, publish.Views} {
			s := siteBeforeNight(t, kind, 1)
			if s.location() != "" {
				_, err := s.engine.CreateSchema(t.Context(), s.engine.Schema(s.schema), s.location())
				must(t, err)
			}
			must(t, s.send(s.blindScript(compiler.Options{Publish: string(form), Loops: 2})))
			s.night(2)
			must(t, s.send(s.output("compile", "--incremental", "--publish", string(form), "--now", fmt.Sprint(s.clock.Unix()))))
			same(t, "mode", "incremental", s.run(func(o *run.Options) { o.Publish = form }).Mode)
			got := s.everything()
			// A script writes every row of a master table anew, with its own clock.
			same(t, "people", len(want["people"]), len(got["people"]))
			got["people"] = want["people"]
			same(t, "tables as "+string(form), want, got)
			if form == publish.Views {
				contains(t, s.send(s.blindScript(compiler.Options{Publish: "views"})), "--full-refresh")
				contains(t, s.send(s.blindScript(compiler.Options{Publish: "tables"})), "is a view")
			}
		}
	})
}

func TestASchemaThatNeedsALocationGetsOneAtTheSecondTry(t *testing.T) {
	on(t, "+ lake/hive lake/iceberg lake/delta", func(t *testing.T, kind string) {
		s := siteBeforeNight(t, kind, 1)
		_, err := s.try(func(o *run.Options) { o.Location = "" })
		contains(t, err, "pass --location")
		stdout, _, status := s.command("doctor", "--location=")
		same(t, "status of doctor", 1, status)
		contains(t, stdout, "pass --location", "A run would fail")

		s.exec("CREATE SCHEMA {out}") // as the first release left it
		contains(t, s.output("doctor"), "ok    see a dead run's queries", "A run would publish")
		same(t, "tables after doctor", nil, s.tableNames())
		s.run()
	})
}

func TestDoctorNamesWhatWouldStopARun(t *testing.T) {
	s := siteBeforeNight(t, "duckdb", 1)
	contains(t, s.output("doctor"), "ok    rename a table", "all replaced in one transaction")
	same(t, "tables", nil, s.tableNames())
	s.exec("CREATE TABLE {out}.people AS SELECT 1 AS one", "DROP TABLE {src}.visits")
	stdout, _, status := s.command("doctor")
	same(t, "status", 1, status)
	contains(t, stdout, "FAIL  read the sources", "there is no source table", "idunify did not create")
}

func TestOneBadReadOfMetadataIsNeitherALostLockNorAStranger(t *testing.T) {
	on(t, "hive", func(t *testing.T, kind string) {
		s := siteBeforeNight(t, kind, 2)
		var listings, beats atomic.Int32
		s.engine.Intercept = func(statement engine.Statement, send func() error) error {
			switch sql := statement.SQL[0]; {
			case strings.Contains(sql, "table_comments"):
				return nil // as if no table could be loaded
			case strings.Contains(sql, "table_type = 'VIEW'") && listings.Add(1) == 3:
				return nil
			case strings.HasPrefix(sql, "INSERT INTO") && strings.Contains(sql, layout.LockPrefix) && beats.Add(1) < 3:
				return &engine.Error{Message: "HIVE_METASTORE_ERROR", Transient: true}
			}
			return send()
		}
		summary := s.run(func(o *run.Options) { o.LockTimeout = 3 * time.Second })
		same(t, "mode and warnings", []any{"incremental", 1}, []any{summary.Mode, len(summary.Warnings)})
		contains(t, summary.Warnings, "heartbeat failed")
	})
}

func TestLoadPutsASchemaAtItsLocationAndReplacesWithoutRenames(t *testing.T) {
	on(t, "+ lake/hive", func(t *testing.T, kind string) {
		s, files := siteBeforeNight(t, kind, 1), t.TempDir()
		s.sources += "_loaded"
		must(t, os.WriteFile(filepath.Join(files, "visits.csv"), []byte("time,device\n1,d\n"), 0o600))
		for _, rows := range []string{"1,a,d\n", "1,a,d\n2,b,d\n"} {
			must(t, os.WriteFile(filepath.Join(files, "logins.csv"), []byte("time,email,device\n"+rows), 0o600))
			s.output("load", "--data", files, "--replace", "--engine", strings.Replace(s.url, "etl@", "test@", 1))
		}
		same(t, "rows", "2", s.value("SELECT count(*) FROM {src}.logins"))
		contains(t, s.value(`SELECT max("$path") FROM {src}.logins`), s.location()+"/"+s.sources)
	})
}

// Each night's run is stopped one statement later than the last, and starts by recovering from that one.
func TestALakeRecoversFromAStopAtEachStatementOfPublishing(t *testing.T) {
	on(t, "+ lake/hive lake/iceberg lake/delta lake/jdbc", func(t *testing.T, kind string) {
		t.Parallel()
		s, reference := siteBeforeNight(t, kind, 1), newLoginsSite(t, "duckdb:"+filepath.Join(t.TempDir(), "reference.duckdb"))
		s.run()
		reference.run()
		for night, isPublished := int32(1), false; !isPublished; night++ {
			for _, both := range []*site{s, reference} {
				both.exec(fmt.Sprintf("INSERT INTO {src}.logins VALUES (%d, 'a%d', 'd1')", 100+night, 999-night), fmt.Sprintf("INSERT INTO {src}.visits VALUES (%d, 'v%[1]d')", 100+night))
			}
			var sent atomic.Int32
			var isRecorded atomic.Bool
			s.engine.Intercept = func(statement engine.Statement, send func() error) error {
				if statement.Task == "record_state" {
					isRecorded.Store(true)
				}
				if sent.Load() >= night || isRecorded.Load() && statement.Task == "publish" && sent.Add(1) > night {
					return errStopped
				}
				return send()
			}
			summary, err := s.try()
			s.engine.Intercept = nil
			isPublished = summary.Published
			same(t, fmt.Sprint("mode of night ", night, " after ", err), "incremental", summary.Mode)
			reference.run()
			s.clock = reference.clock
		}
		s.run()
		reference.run()
		same(t, "tables", reference.everything(), s.everything())
	})
}
