package run

import (
	"errors"
	"fmt"
)

// The reasons for failing that a caller can test for with errors.Is.
var (
	ErrGuard            = errors.New("a guard stopped the run")
	ErrNotConverged     = errors.New("a graph did not converge")
	ErrUnexpectedSQL    = errors.New("the run's SQL is not the approved SQL")
	ErrNothingPublished = errors.New("no run has been published in this schema")
	ErrUnfinished       = errors.New("the run is committed, and not all of its tables are in place")
)

// reasonedError has a message of its own, and is one of the reasons above.
type reasonedError struct {
	error
	reason error
}

func (e reasonedError) Unwrap() []error { return []error{e.error, e.reason} }

func because(reason error, format string, args ...any) error {
	return reasonedError{fmt.Errorf(format, args...), reason}
}

// TaskError names the task that failed.
type TaskError struct {
	Task string
	Err  error
}

func (e *TaskError) Error() string { return fmt.Sprintf("task %s failed: %v", e.Task, e.Err) }

func (e *TaskError) Unwrap() error { return e.Err }

func asTaskError(task string, err error) error {
	if _, named := errors.AsType[*TaskError](err); named || err == nil {
		return err
	}
	return &TaskError{task, err}
}
