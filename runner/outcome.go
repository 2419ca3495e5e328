package runner

import (
	"errors"
	"time"

	"github.com/idunify/idunify/internal/engine"
	"github.com/idunify/idunify/internal/run"
	"github.com/idunify/idunify/internal/store"
)

// Summary is what a run found.
type Summary struct {
	// Mode is "full" or "incremental", and Reason says why.
	Mode, Reason string
	Warnings     []string
	IDs          map[string]ID
	RunID        string
	// Published is false after a dry run or a failure.
	Published bool
}

// ID is what a run found for one id.
type ID struct {
	Count, KeyValues int64
	Loops            int
	LargestGroup     int64
	// Changed is how many of the previous ids were merged, split, renamed or removed.
	Changed int64
}

// Error is a run's failure.
type Error struct {
	// Summary is what the run had found by then.
	Summary *Summary
	// Task is the one that failed, or "" if none had begun.
	Task string

	cause error
}

func (e *Error) Error() string { return e.cause.Error() }

// Unwrap lets errors.Is find the reasons below, and the context's errors.
func (e *Error) Unwrap() error { return e.cause }

// The reasons for a failed run that errors.Is can test for. See also IsLocked, IsTransient and compiler.IsConfigError.
var (
	// ErrGuard says that the result passed one of the limits in Options.
	ErrGuard = run.ErrGuard
	// ErrNotConverged says that a graph needed more loops than a run allows.
	ErrNotConverged = run.ErrNotConverged
	// ErrUnexpectedSQL says that the run needs other SQL than its plan has.
	ErrUnexpectedSQL = run.ErrUnexpectedSQL
	// ErrLockLost says that the run's lock was taken over or removed.
	ErrLockLost = store.ErrLockLost
	// ErrUnfinished says that the run is committed, and that the next will put its remaining tables in place.
	ErrUnfinished = run.ErrUnfinished
)

// IsLocked reports whether Open or Run failed because another run holds the lock.
func IsLocked(err error) bool {
	_, locked := errors.AsType[*engine.BusyError](err)
	return locked
}

// IsTransient reports whether a run ran out of retries for a failure that may pass, such as a lost worker.
func IsTransient(err error) bool { return engine.IsTransient(err) }

func outcome(done *run.Summary, err error) (*Summary, error) {
	summary := &Summary{Mode: done.Mode, Reason: done.Reason, Warnings: done.Warnings, IDs: map[string]ID{}, RunID: done.RunID, Published: done.Published}
	for name, result := range done.IDs {
		id := ID{Count: result.Count, KeyValues: result.KeyValues, Loops: result.Loops, LargestGroup: result.LargestGroup}
		for _, ids := range result.Changed {
			id.Changed += ids
		}
		summary.IDs[name] = id
	}
	if err != nil {
		return nil, &Error{summary, done.FailedTask, err}
	}
	return summary, nil
}

// Observer is told of a run's progress, from several goroutines at once.
type Observer interface{ Observe(Event) }

// Event is a moment of a run.
type Event struct {
	Kind    EventKind
	Task    string
	Percent float64       // of TaskProgressed
	Took    time.Duration // of TaskEnded
	Text    string
}

// EventKind is what happened.
type EventKind int

// The kinds of event.
const (
	TaskStarted    = EventKind(run.Started)
	TaskProgressed = EventKind(run.Progressed)
	TaskEnded      = EventKind(run.Ended)
	Warned         = EventKind(run.Warned)
	// ModeChosen has a Text that says whether the run is full, and why.
	ModeChosen = EventKind(run.Decided)
)
