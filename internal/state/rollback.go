package state

import (
	"encoding/json"
	"slices"

	"github.com/idunify/idunify/internal/layout"
	"github.com/idunify/idunify/internal/publish"
)

// The modes of the runs that are not plain ones.
const (
	RollbackMode = "rollback"
	ForgetMode   = "forget"
)

// Rollback is a run that puts back what the last one kept.
type Rollback struct {
	RunID string
	Run   Run
	Clock int64
	// Undone is the state of the run that is undone.
	Undone *State
	Moves  []publish.Move
	// Backing holds the table behind each output that will be a view.
	Backing map[string]string
}

// Select gives the state after the rollback: the one that was kept, with this run's moves, and all runs until now.
func (r Rollback) Select(publisher publish.Publisher) string {
	isDropped := func(name string) bool {
		return slices.ContainsFunc(r.Moves, func(move publish.Move) bool { return move.Name == name && move.Kind == publish.Drop })
	}
	outputs := slices.DeleteFunc(slices.Clone(r.Undone.Outputs), isDropped)
	run, _ := json.Marshal(r.Run) // strings and numbers can't fail
	return publisher.SQL.Render("state/rollback", struct {
		Rollback
		Stamp                 int64
		Facts                 []Row
		Superseded            []string
		Kept, Stored, RunJSON string
		Number                int64
	}{
		Rollback: r, Facts: placementRows(withMoved(outputs, r.Moves), r.Backing, r.Moves, publisher), RunJSON: string(run), Number: r.Undone.Runs[0].Number + 1,
		Stamp:      max(r.Clock, r.Undone.FreeStamp()),
		Superseded: slices.Concat([]string{runRow, stampRow, outputRow, backingRow, keptRow}, moveKinds),
		Kept:       publisher.Schema.Table(r.Undone.Kept[layout.StateTable]), Stored: publisher.Schema.Table(layout.StateTable),
	})
}
