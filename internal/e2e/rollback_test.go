package e2e

import (
	"strings"
	"testing"

	"github.com/idunify/idunify/internal/layout"
	"github.com/idunify/idunify/internal/run"
)

func keepPrevious(o *run.Options) { o.KeepPrevious = true }

func (s *site) rollBack() (*run.Summary, error) {
	return run.Rollback(s.t.Context(), s.engine, s.config, s.options(oneAtATime))
}

// withoutHistories leaves the tables that a rollback puts back.
func withoutHistories(all tables) tables {
	delete(all, "person_id_result_key_stats")
	return withoutHistory(all)
}

func TestARollbackLeavesTheRunBeforeAndWhatFollowsIt(t *testing.T) {
	on(t, "duckdb viewing + stepwise copying hive iceberg lake/hive", func(t *testing.T, kind string) {
		direct := pinnedSite(t, kind)
		direct.run()
		for _, isFull := range []bool{false, true}[:min(2, tries(kind, 2, 1))] {
			s := pinnedSite(t, kind)
			before, clock := withoutHistories(s.everything()), s.clock
			if isFull { // this night also has other outputs
				s.configure(strings.ReplaceAll(pinnedConfig, "name: people", "name: others"))
			}
			s.run(keepPrevious, func(o *run.Options) { o.Prune = true })
			s.configure(pinnedConfig)
			_, err := s.rollBack()
			must(t, err)
			same(t, "tables after the rollback", before, withoutHistories(s.everything()))
			same(t, "stats of the first and the undone run", "2", s.value(`SELECT CAST(count(DISTINCT "time") AS VARCHAR) FROM {out}.person_id_result_key_stats`))
			same(t, "times of the changes, and of those that undo them", "2", s.value(`SELECT CAST(count(DISTINCT "time") AS VARCHAR) FROM {out}.person_id_changes`))

			summary, err := s.rollBack()
			must(t, err)
			contains(t, summary.Warnings, "undone already")
			s.clock = clock
			same(t, "mode", "incremental", s.run().Mode)
			same(t, "tables after the next run", withoutHistories(direct.everything()), withoutHistories(s.everything()))
			same(t, "kept tables", nil, s.listing().Where(func(name string) bool { return strings.HasSuffix(name, "_kept_"+layout.StateTable) }))
		}
	})
}

func TestARollbackWithNothingKeptSaysHowToKeep(t *testing.T) {
	s := siteBeforeNight(t, "duckdb", 2)
	s.run()
	before := s.everything()
	_, stderr, status := s.command("rollback")
	contains(t, stderr, "give it --keep-previous")
	same(t, "status and tables", []any{1, before}, []any{status, s.everything()})
}

func TestAFaultAtAnyStatementOfARollbackLeavesNoTrace(t *testing.T) {
	on(t, "stepwise + duckdb copying viewing hive iceberg", func(t *testing.T, kind string) {
		prepare := func(t *testing.T) *site {
			t.Helper()
			s := siteBeforeNight(t, kind, 2)
			s.run(keepPrevious)
			s.samplesFaults = true
			return s
		}
		eachFaultOf(t, kind, prepare, (*site).rollBack, func(s *site, fault string, _ *run.Summary, err error, _ tables) {
			if fault == "lost reply" {
				must(s.t, err)
			}
			_, err = s.rollBack()
			must(s.t, err)
		})
	})
}
