package e2e

import (
	"context"
	"errors"
	"testing"
	"time"

	"github.com/idunify/idunify/internal/engine"
	"github.com/idunify/idunify/internal/run"
	"github.com/idunify/idunify/internal/store"
)

// awaitingStore is a run's store on Delta, or on Hive with Delta's rule for writes.
func (s *site) awaitingStore(kind, runID string) store.Store {
	awaiting := store.New(s.engine, run.OutputSchema(s.engine, s.config, s.schema))
	awaiting.RunID = runID
	if kind == "hive" {
		awaiting.Can.AwaitWrites = true
	}
	return awaiting
}

func TestAWriteIntoAnOutputIsNotCancelledOnceItIsSent(t *testing.T) {
	on(t, "hive + lake/delta", func(t *testing.T, kind string) {
		s := siteBeforeNight(t, kind, 1)
		for task, isAwaited := range map[string]bool{store.PublishTask: true, store.CompactTask: true, store.CleanUpTask: false} {
			ctx, cancel := context.WithCancel(t.Context())
			var succeeded []bool
			s.engine.Intercept = func(_ engine.Statement, send func() error) error {
				cancel()
				err := send()
				succeeded = append(succeeded, err == nil)
				return err
			}
			err := s.awaitingStore(kind, "a").Exec(ctx, task, "SELECT 1", "SELECT 2")
			s.engine.Intercept = nil
			cancel()
			contains(t, err, "canceled")
			same(t, "success of each statement that was sent for "+task, []bool{isAwaited}, succeeded)
		}
	})
}

func TestADeadRunsWriteIntoAnOutputIsAwaitedAndItsOtherQueriesAreEnded(t *testing.T) {
	on(t, "hive + lake/delta", func(t *testing.T, kind string) {
		s := siteBeforeNight(t, kind, 1)
		dead, next := s.awaitingStore(kind, "dead"), s.awaitingStore(kind, "next")
		endless := "SELECT count(*) " + fromEndlessRows(kind)
		start := func(task string) <-chan error {
			ended := make(chan error, 1)
			go func() { ended <- s.engine.Exec(t.Context(), dead.Statement(task, endless)) }()
			return ended
		}
		isRunning := func(task string) bool {
			isSeen := false
			_, err := s.engine.EndQueries(t.Context(), dead.Tag(task), func(string) bool { isSeen = true; return true }, nil)
			must(t, err)
			return isSeen
		}
		write, other := start(store.PublishTask), start("links")
		for !isRunning(store.PublishTask) || !isRunning("links") {
			time.Sleep(100 * time.Millisecond)
		}

		ctx, giveUp := context.WithCancel(t.Context())
		defer giveUp()
		go func() {
			<-other
			time.Sleep(time.Second) // for a wrong kill to arrive
			giveUp()
		}()
		_, err := next.EndOthersQueries(ctx)
		same(t, "still waiting when the other query has ended", true, errors.Is(err, context.Canceled))
		same(t, "the write goes on", true, isRunning(store.PublishTask))

		next.Can.AwaitWrites = false
		_, err = next.EndOthersQueries(t.Context())
		must(t, err)
		same(t, "the write is ended where that is safe", true, <-write != nil)
	})
}
