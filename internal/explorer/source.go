package explorer

import (
	"context"
	"time"

	"github.com/idunify/idunify/internal/engine"
	"github.com/idunify/idunify/internal/explain"
	"github.com/idunify/idunify/internal/layout"
	"github.com/idunify/idunify/internal/published"
)

// Source is where the result is.
type Source struct {
	// Open connects, calls work, and disconnects.
	Open func(ctx context.Context, work func(*engine.Engine, layout.Schema) error) error
	// Pins reads an id's pins as they are now.
	Pins func(context.Context, *published.Result) (explain.Pins, error)
	// IsFile says that no run can write while the engine is open.
	IsFile bool
}

const (
	// longestStretch is how long requests may keep a file busy without a gap.
	longestStretch = 3 * time.Second
	// gap outlasts the pause between a waiting run's tries.
	gap = 300 * time.Millisecond
)

// turns gives a file to one request at a time, and leaves gaps in which a run can take it.
type turns struct {
	taken                chan struct{}
	busySince, lastEnded time.Time
}

func newTurns() *turns { return &turns{taken: make(chan struct{}, 1)} }

func (t *turns) take(ctx context.Context) error {
	select {
	case t.taken <- struct{}{}:
	case <-ctx.Done():
		return ctx.Err()
	}
	if time.Since(t.busySince) > longestStretch {
		time.Sleep(gap - time.Since(t.lastEnded))
	}
	if time.Since(t.lastEnded) >= gap {
		t.busySince = time.Now()
	}
	return nil
}

func (t *turns) end() {
	t.lastEnded = time.Now()
	<-t.taken
}
