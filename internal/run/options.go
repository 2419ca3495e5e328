package run

import (
	"fmt"
	"time"

	"github.com/idunify/idunify/internal/layout"
	"github.com/idunify/idunify/internal/planner"
)

// Options are a run's settings. Start from Defaults.
type Options struct {
	planner.Options
	Schema string // "" for the config's
	Data   string // the folder of source files; "" for the config's
	Now    time.Time

	FullRefresh     bool
	FullRefreshDays int
	MaxLoops        int
	Parallel        int // 0 for what measures best
	Retries         int
	RetryPause      time.Duration
	LockTimeout     time.Duration

	DryRun       bool
	MaxGroupSize int64    // 0 for no limit
	MaxChanged   *float64 // percent

	// Observe is told of progress, from several goroutines.
	Observe func(Event)
	// ExplainCommand words the command that looks at a key value.
	ExplainCommand func(id, key, value string) string
}

// Defaults returns the documented defaults.
func Defaults() Options {
	return Options{
		Options:         planner.Options{Buckets: planner.DefaultBuckets},
		FullRefreshDays: 3, MaxLoops: 100, Retries: 3, RetryPause: 5 * time.Second, LockTimeout: 15 * time.Minute,
	}
}

// EventKind is what happened to a task.
type EventKind int

// The kinds of event.
const (
	Started EventKind = iota
	Progressed
	Ended
	Warned
	Decided
)

// Event is a moment of a run.
type Event struct {
	Kind    EventKind
	Task    string
	Percent float64
	Took    time.Duration
	Text    string
}

// Summary is a run's outcome, and what `run --json` prints.
type Summary struct {
	layout.Run
	RunID      string     `json:"run_id"`
	Schema     string     `json:"schema"`
	Published  bool       `json:"published"`
	Warnings   []string   `json:"warnings"`
	Tasks      []TaskTime `json:"tasks"`
	Error      string     `json:"error,omitempty"`
	FailedTask string     `json:"failed_task,omitempty"`
}

// NewSummary is the summary of a run that has done nothing yet.
func NewSummary() *Summary {
	return &Summary{Run: layout.Run{IDs: map[string]layout.IDResult{}}, Warnings: []string{}, Tasks: []TaskTime{}}
}

// TaskTime is how long a task took.
type TaskTime struct {
	Name    string  `json:"name"`
	Seconds float64 `json:"seconds"`
}

// TaskError names the task that failed.
type TaskError struct {
	Task string
	Err  error
}

func (e *TaskError) Error() string { return fmt.Sprintf("task %s failed: %v", e.Task, e.Err) }

func (e *TaskError) Unwrap() error { return e.Err }
