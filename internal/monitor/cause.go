// Package monitor tells other systems how a run went: Prometheus by a file, and OpenLineage by events.
// An error's text may quote key values, so none is passed on.
package monitor

import (
	"context"
	"errors"

	"github.com/idunify/idunify/internal/diag"
	"github.com/idunify/idunify/internal/engine"
	"github.com/idunify/idunify/internal/run"
)

// cause is a kind of failure.
type cause struct{ label, words string }

var (
	causeConfig      = cause{"config", "the call or the config is wrong, or a source does not fit it"}
	causeGuard       = cause{"guard", "a guard stopped the run, and nothing was published"}
	causeLocked      = cause{"locked", "another process holds the lock"}
	causeInterrupted = cause{"interrupted", "the run was interrupted"}
	causeOther       = cause{"error", "the run failed"}

	causes = []cause{causeConfig, causeGuard, causeLocked, causeInterrupted, causeOther}
)

// causeOf is the zero cause for a nil error.
func causeOf(err error) cause {
	_, isWrong := errors.AsType[diag.Problems](err)
	_, isLocked := errors.AsType[*engine.BusyError](err)
	switch {
	case err == nil:
		return cause{}
	case isWrong:
		return causeConfig
	case isLocked:
		return causeLocked
	case errors.Is(err, run.ErrGuard), errors.Is(err, run.ErrUnexpectedSQL):
		return causeGuard
	case errors.Is(err, context.Canceled):
		return causeInterrupted
	}
	return causeOther
}

// describe words a failure by its cause, its task and its query alone.
func describe(err error) string {
	words := causeOf(err).words
	if failure, ok := errors.AsType[*run.TaskError](err); ok {
		words += "; task " + failure.Task
	}
	if failure, ok := errors.AsType[*engine.Error](err); ok && failure.QueryID != "" {
		words += "; query " + failure.QueryID + " " + failure.Name
	}
	return words
}
