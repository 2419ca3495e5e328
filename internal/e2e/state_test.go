package e2e

import (
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/idunify/idunify/internal/run"
)

// rewrite replaces a table of the output schema with a query over it, as a careless hand might.
func (s *site) rewrite(table, query string) {
	s.t.Helper()
	s.exec("CREATE TABLE {out}.edited AS "+query, "DROP TABLE {out}."+table, "CREATE TABLE {out}."+table+" AS SELECT * FROM {out}.edited", "DROP TABLE {out}.edited")
}

func TestDamageMakesTheRunFullAndNamesTheCause(t *testing.T) {
	on(t, "duckdb + hive", func(t *testing.T, kind string) {
		s := siteBeforeNight(t, kind, 2)
		clock := s.clock
		s.run()
		names := []string{"person_id_lookup", "enriched_visits", "people"}
		want := s.latest(clock, names...)
		for cause, damage := range map[string]func(){
			"idunify_state is missing":   func() { s.exec("DROP TABLE {out}.idunify_state") },
			"enriched_visits is missing": func() { s.exec("DROP TABLE {out}.enriched_visits") },
			"and was written with":       func() { s.rewrite("idunify_state", "SELECT * FROM {out}.idunify_state WHERE kind <> 'day'") },
			"it can't be read":           func() { s.rewrite("idunify_state", "SELECT 1 AS one") },
		} {
			damage()
			summary := s.run()
			same(t, "mode", "full", summary.Mode)
			contains(t, summary.Warnings, cause)
			same(t, "tables after "+cause, want, s.latest(clock, names...))
		}
	})
}

func TestANewerFormatAndAStrangersTableAreLeftUntouched(t *testing.T) {
	on(t, "duckdb + hive", func(t *testing.T, kind string) {
		s := siteBeforeNight(t, kind, 1)
		for refusal, table := range map[string]string{"has format 99": "idunify_state", "did not create": "people"} {
			s.exec("CREATE SCHEMA IF NOT EXISTS {out}", "CREATE TABLE {out}."+table+" AS SELECT 99 AS format_version")
			_, err := s.try()
			contains(t, err, refusal, "Nothing was changed")
			same(t, "tables", []string{table}, s.tableNames())
			same(t, "its row", "99", s.value("SELECT format_version FROM {out}."+table))
			s.exec("DROP TABLE {out}." + table)
		}
	})
}

func TestAChangeToAMasterTableRebuildsJustThat(t *testing.T) {
	on(t, "duckdb stepwise", func(t *testing.T, kind string) {
		for night := 1; night <= 2; night++ {
			s, fresh := siteBeforeNight(t, kind, 1), siteBeforeNight(t, kind, 1)
			s.run()
			for _, each := range []*site{s, fresh} {
				each.night(night)
				each.configure(strings.Replace(loginsConfig, "name: devices", "name: gadgets", 1))
			}
			same(t, "mode", "incremental", s.run().Mode)
			fresh.run()
			same(t, "the master table", fresh.latest(s.clock, "people"), s.latest(s.clock, "people"))
		}
	})
}

func TestOutputsOfAnEarlierConfigAreNamedUntilTheyArePruned(t *testing.T) {
	on(t, "duckdb + hive", func(t *testing.T, kind string) {
		s := siteBeforeNight(t, kind, 2)
		s.exec("CREATE TABLE {out}.notes AS SELECT 1 AS one")
		s.configure(strings.Replace(loginsConfig, "name: people", "name: customers", 1))
		for range 2 {
			contains(t, s.run().Warnings, "`run --prune` drops them: people]")
		}
		contains(t, s.run(func(o *run.Options) { o.Prune, o.DryRun = true, true }).Warnings, "people")
		s.output("run", "--prune")
		same(t, "tables", slices.Sorted(slices.Values(append(s.config.Outputs(), "idunify_state", "notes"))), s.tableNames())
		same(t, "warnings", nil, s.run().Warnings)
	})
}

func TestEachRunSaysWhyItIsFull(t *testing.T) {
	s := siteBeforeNight(t, "duckdb", 1)
	next := func(reason string, changes ...func(*run.Options)) {
		t.Helper()
		summary := s.run(changes...)
		contains(t, summary.Mode+": "+summary.Reason, reason)
	}
	next("full: there is no earlier run")
	next("full: a full refresh was asked for", fullRefresh)
	s.clock = s.clock.Add(71 * time.Hour)
	next("incremental")
	s.clock = s.clock.Add(time.Hour)
	next("incremental", func(o *run.Options) { o.FullRefreshDays = 0 })
	next("full: the last full run was 3 days ago")
	s.clock = s.clock.AddDate(10, 0, 0)
	next("full: the last full run was 3652 days ago")
	s.clock = s.clock.AddDate(-10, 0, 0)
	next("lies in the future")
	s.configure("# A comment changes nothing.\n" + strings.Replace(loginsConfig, "merge_by_keys:", "merge_iterations: 9, merge_by_keys:", 1))
	next("incremental", func(o *run.Options) { o.Skip.Enrichments = true })
	next("full: the last run skipped")
	s.exec("ALTER TABLE {src}.visits ADD COLUMN page VARCHAR")
	next("full: the columns of table visits changed")
	s.exec("DELETE FROM {src}.logins WHERE email = 'b'")
	next("incremental")
	s.configure(strings.Replace(loginsConfig, "[time]", "[time, email]", 1))
	next("full: the config changed")
	next("full: table logins has several incremental_columns")
}

func TestARunWithoutNewRowsWritesOnlyStatsAndState(t *testing.T) {
	on(t, "duckdb + hive", func(t *testing.T, kind string) {
		s := siteBeforeNight(t, kind, 1)
		s.run()
		sent := s.inject(noFault)
		same(t, "ids", int64(4), s.run().IDs["person_id"].Count)
		write := regexp.MustCompile(`(?m)^(?:CREATE TABLE|INSERT INTO|UPDATE|DELETE FROM) \w+\.(?:idunify_tmp_\w{12}_)?(\w+)\s`)
		var written []string
		for _, statement := range *sent {
			for _, sql := range statement.SQL {
				if table := write.FindStringSubmatch(sql); table != nil && !strings.Contains(table[1], "lock") {
					written = append(written, table[1])
				}
			}
		}
		large := slices.DeleteFunc(written, func(name string) bool {
			return slices.Contains([]string{"days", "days_read", "person_id_histogram"}, name) || strings.HasSuffix(name, "person_id_result_key_stats")
		})
		same(t, "other tables written", []string{"state"}, large)
	})
}

func TestAnIncrementalRunLoopsOnlyOverTheGroupsThatNewRowsTouch(t *testing.T) {
	s := siteBeforeNight(t, "duckdb", 2)
	var values string
	must(t, s.during("unify_loop_1", func() {
		values = s.value("SELECT string_agg(substr(follower, 3), ' ') FROM idunify_scratch.person_id_key_values")
	}))
	same(t, "values in the loops", strings.Fields("b c d1 d2 d3 d4 d9 e f"), slices.Sorted(strings.FieldsSeq(values)))
}
