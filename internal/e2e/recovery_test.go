package e2e

import (
	"slices"
	"strings"
	"testing"

	"github.com/idunify/idunify/internal/engine"
	"github.com/idunify/idunify/internal/layout"
	"github.com/idunify/idunify/internal/run"
)

// interruptPublishing runs, and stops the run once it has committed and made some statements of its moves.
func (s *site) interruptPublishing(statements int) {
	s.t.Helper()
	left := -1
	s.engine.Intercept = func(statement engine.Statement, send func() error) error {
		if left == 0 {
			return errStopped
		}
		if left > 0 {
			left--
		} else if statement.Task == "publish" && strings.Contains(statement.SQL[0], layout.CommitTable) {
			left = statements
		}
		return send()
	}
	_, err := s.try(oneAtATime)
	s.engine.Intercept = nil
	contains(s.t, err, errStopped.Error())
	contains(s.t, s.tableNames(), layout.CommitTable)
}

func siteInMidPublish(t *testing.T, kind string) *site {
	t.Helper()
	s := siteBeforeNight(t, kind, 2)
	s.interruptPublishing(1)
	s.clock = s.clock.AddDate(0, 0, 1)
	return s
}

func TestAFaultAtAnyStatementOfRecoveryLeavesNoTrace(t *testing.T) {
	on(t, "stepwise + hive", func(t *testing.T, kind string) {
		eachFault(t, kind, func(t *testing.T) *site { return siteInMidPublish(t, kind) }, runAgainIfNeeded)
	})
}

func TestAnErrorInReadingIsNeverTakenForDamage(t *testing.T) {
	on(t, "stepwise + hive", func(t *testing.T, kind string) {
		s := siteInMidPublish(t, kind)
		for _, table := range []string{layout.CommitTable, layout.StateTable} {
			failReads := func(times int, failure *engine.Error) {
				s.engine.Intercept = func(statement engine.Statement, send func() error) error {
					if times > 0 && strings.HasPrefix(statement.SQL[0], "SELECT kind") && strings.Contains(statement.SQL[0], table) {
						times--
						return failure
					}
					return send()
				}
			}
			before := s.everything()
			for _, failure := range []*engine.Error{{Message: "HIVE_CANNOT_OPEN_SPLIT", Transient: true}, {Message: "HIVE_BAD_DATA"}} {
				failReads(99, failure)
				_, err := s.try()
				contains(t, err, table, failure.Message)
				same(t, "tables after "+failure.Message, before, s.everything())
			}
			failReads(1, &engine.Error{Message: "HIVE_CANNOT_OPEN_SPLIT", Transient: true})
			summary := s.run()
			same(t, "mode and ids", []any{"incremental", int64(5)}, []any{summary.Mode, summary.IDs["person_id"].Count})
			same(t, "enriched rows", "6", s.value("SELECT count(*) FROM {out}.enriched_logins"))
		}
	})
}

func TestADamagedCommitIsLeftWithItsTables(t *testing.T) {
	s := siteInMidPublish(t, stepwise)
	s.rewrite(layout.CommitTable, "SELECT * FROM {out}."+layout.CommitTable+" WHERE kind <> 'replace'")
	before := s.everything()
	_, err := s.try()
	contains(t, err, "its commit is damaged", "--full-refresh")
	same(t, "tables", before, s.everything())

	s.exec("DROP TABLE {out}." + layout.CommitTable)
	same(t, "ids", int64(5), s.run(func(o *run.Options) { o.FullRefresh = true }).IDs["person_id"].Count)
	same(t, "tables", slices.Sorted(slices.Values(append(s.config.Outputs(), layout.StateTable))), s.tableNames())
}
