package run

import (
	"time"

	"github.com/idunify/idunify/internal/planner"
	"github.com/idunify/idunify/internal/publish"
	"github.com/idunify/idunify/internal/sqlfiles"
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
	// Prune drops the outputs that the config no longer makes.
	Prune bool
	// KeepPrevious keeps what the run replaces, so that Rollback can put it back.
	KeepPrevious bool

	DryRun bool
	// Expect and ExpectIncremental are the approved scripts. If either is set, the run's must be one of them.
	Expect, ExpectIncremental *sqlfiles.Folder

	// Observe is told of progress, from several goroutines.
	Observe func(Event)
	// ShowsValues lets a warning or a guard quote a key value that may be one person's. Otherwise its middle is masked.
	ShowsValues bool
	// ExplainCommand words the command that looks at the group with one value of an id.
	ExplainCommand func(id, value string) string
}

// Defaults returns the documented defaults.
func Defaults() Options {
	return Options{
		Options:         planner.Options{Buckets: planner.DefaultBuckets, KeepSnapshots: publish.DefaultKeepSnapshots},
		FullRefreshDays: 3, MaxLoops: 100, Retries: 3, RetryPause: 5 * time.Second, LockTimeout: 15 * time.Minute,
	}
}
