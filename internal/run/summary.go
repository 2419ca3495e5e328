package run

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/idunify/idunify/internal/state"
)

// EventKind is what happened.
type EventKind int

// The kinds of event.
const (
	Started EventKind = iota
	Progressed
	Ended
	Warned
	Decided // whether the run is full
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
	state.Run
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
	return &Summary{Run: state.Run{IDs: map[string]state.IDResult{}, Tables: map[string]state.TableResult{}}, Warnings: []string{}, Tasks: []TaskTime{}}
}

// Fail records an error, if there is one.
func (s *Summary) Fail(err error) {
	if err == nil {
		return
	}
	s.Error = err.Error()
	if task, ok := errors.AsType[*TaskError](err); ok {
		s.FailedTask = task.Task
	}
}

// TaskTime is how long a task took.
type TaskTime struct {
	Name    string  `json:"name"`
	Seconds float64 `json:"seconds"`
}

func seconds(d time.Duration) float64 { return float64(d.Milliseconds()) / 1000 }

func (r *runner) warn(format string, args ...any) {
	text := fmt.Sprintf(format, args...)
	isNew := false
	r.updateSummary(func(s *Summary) {
		isNew = !slices.Contains(r.warnedInSearch, text)
		if isNew {
			s.Warnings = append(s.Warnings, text)
		}
	})
	if isNew {
		r.Observe(Event{Kind: Warned, Text: text})
	}
}

func (r *runner) updateSummary(change func(*Summary)) {
	r.summaryMutex.Lock()
	defer r.summaryMutex.Unlock()
	change(r.summary)
}

// timed reports a task's start and end. The work returns a note on what it found.
func (r *runner) timed(task string, work func() (note string, err error)) error {
	start := time.Now()
	r.Observe(Event{Kind: Started, Task: task})
	note, err := work()
	if err != nil {
		return asTaskError(task, err)
	}
	took := time.Since(start)
	r.updateSummary(func(s *Summary) { s.Tasks = append(s.Tasks, TaskTime{task, seconds(took)}) })
	r.Observe(Event{Kind: Ended, Task: task, Took: took, Text: note})
	return nil
}
