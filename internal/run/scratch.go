package run

import (
	"context"
	"slices"
	"sync"

	"github.com/idunify/idunify/internal/plan"
	"github.com/idunify/idunify/internal/store"
)

// scratchTables knows which of a run's unpublished tables no step will read again.
type scratchTables struct {
	mutex sync.Mutex
	// drops holds the DROP of each table that exists, and readers the steps that have yet to read it.
	drops   map[plan.Table]string
	readers map[plan.Table][]int
	// kept are read when the state is recorded.
	kept []plan.Table
}

func newScratchTables(p *plan.Plan) *scratchTables {
	readers := plan.Readers(p.Steps)
	for i, step := range p.Steps {
		if step.Kind == plan.Loop {
			readers[step.Table] = append(readers[step.Table], i)
		}
	}
	return &scratchTables{drops: map[plan.Table]string{}, readers: readers, kept: p.Measures.Reads()}
}

func (s *scratchTables) add(table plan.Table, drop string) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.drops[table] = drop
}

// takeUnneeded notes that some steps have ended, and returns the DROPs of the tables that no other step reads.
func (s *scratchTables) takeUnneeded(ended []int) []string {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for table, readers := range s.readers {
		s.readers[table] = slices.DeleteFunc(readers, func(step int) bool { return slices.Contains(ended, step) })
	}
	var drops []string
	for table, drop := range s.drops {
		if len(s.readers[table]) == 0 && !slices.Contains(s.kept, table) {
			drops = append(drops, drop)
			delete(s.drops, table)
		}
	}
	slices.Sort(drops)
	return drops
}

// drop needs no retries of its own: what it leaves is dropped when the run cleans up.
func (w *walk) drop(ctx context.Context, drops []string) {
	for _, drop := range drops {
		_ = w.engine.Exec(ctx, w.store.Statement(store.CleanUpTask, drop))
	}
}
