package planner

import (
	"github.com/idunify/idunify/dialect"
	"github.com/idunify/idunify/internal/layout"
	"github.com/idunify/idunify/internal/plan"
	"github.com/idunify/idunify/internal/stage"
)

// Undo is everything that the plan of a rollback depends on.
type Undo struct {
	Target dialect.Target
	Schema layout.Schema
	// Published has the columns of the Masters, of their kept tables, and of their lists of removed ids.
	Published *stage.Published
	Restored  stage.Restored
	// IDs are those whose lookup is put back, and Masters those with changed_at before and after.
	IDs, Masters []string
}

// Plan builds the tables in which history goes forward. The other outputs are put back as they were kept.
func (u Undo) Plan() *plan.Plan {
	b := stage.NewBuilder(stage.Settings{Target: u.Target, Schema: u.Schema, Published: u.Published})
	for _, id := range u.IDs {
		stage.UndoChanges(b, id, u.Restored)
	}
	for _, master := range u.Masters {
		stage.UndoMaster(b, master, u.Restored)
	}
	return &b.Plan
}
