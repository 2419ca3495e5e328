// Package state is what one run leaves for the next, as a typed value. Only this package knows its rows: see docs/state.md.
package state

import (
	"time"

	"github.com/idunify/idunify/dialect"
	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/diag"
	"github.com/idunify/idunify/internal/publish"
	"github.com/idunify/idunify/internal/source"
)

// State is what the last committed run recorded.
type State struct {
	Format int
	// Damage says why the state can't be built on, or is "".
	Damage string
	// Runs are newest first. A state without Damage has one at least.
	Runs     []PastRun
	Baseline Baseline
	// Sources are by table id.
	Sources map[int]Source
	// Masters holds the digest of each master table that is up to date, by name.
	Masters map[string]string
	// IDs are the names of the config's ids.
	IDs []string
	// Outputs are the tables and views that idunify has made, and Backing holds the table behind each of those views.
	Outputs []string
	Backing map[string]string
	// Moves are what puts the run's tables in place.
	Moves []publish.Move
	// Kept holds the table in which the run kept the state and each output that it changed, with "" for an output that was new.
	Kept map[string]string
	// Forgotten is how many rows the record of erased people has.
	Forgotten int64
	// LastStamp is the latest time that a run has had as its clock, or written into changed_at.
	LastStamp int64
	// RowsAfter holds how many rows each table that was appended to must have.
	RowsAfter map[string]int64
}

// Baseline is what an incremental run would build on.
type Baseline struct {
	Quality Quality
	// Digest is of the config that made the ids and the enriched tables.
	Digest      string
	LastFullRun time.Time
}

// Quality says how far the published tables are what a full run would leave.
type Quality string

// The qualities.
const (
	Exact      Quality = "exact"
	AppendOnly Quality = "append-only" // enriched rows may have stale ids, and late rows may be missing
	Partial    Quality = "partial"     // an id or the enrichments were skipped
)

// Source is what is known of a source table.
type Source struct {
	Name          string // as SourceName gives it; "" before format 3
	ColumnsDigest string
	Mark          string // "" if it has none
}

// PastRun is a run that was published.
type PastRun struct {
	RunID string    `json:"run_id"`
	Time  time.Time `json:"time"`
	Run
	// Number counts the runs of the schema, from 1.
	Number int64 `json:"-"`
}

// Run is what a run says of itself.
type Run struct {
	Mode    string              `json:"mode"`
	Reason  string              `json:"reason"`
	Seconds float64             `json:"seconds,omitempty"`
	IDs     map[string]IDResult `json:"ids"`
	// Tables are by alias.
	Tables map[string]TableResult `json:"tables,omitempty"`
}

// TableResult is what a run counted in one source table.
type TableResult struct {
	Rows    int64 `json:"rows"`
	NewRows int64 `json:"new_rows"`
	// RowsWithoutID is by the id's name.
	RowsWithoutID map[string]int64 `json:"rows_without_id"`
	// LaterRowsLeftOut counts the rows that the run read and left out, though they are later than their person's erasure.
	LaterRowsLeftOut int64 `json:"later_rows_left_out,omitempty"`
}

// IDResult is what a run found for one id.
type IDResult struct {
	Count        int64 `json:"count"`
	KeyValues    int64 `json:"key_values"`
	Loops        int   `json:"loops"`
	LargestGroup int64 `json:"largest_group"`
	// Unsettled is how many values had yet to find their group after each loop.
	Unsettled []int64 `json:"unsettled,omitempty"`
	// Changed counts the previous ids that changed, by kind.
	Changed map[string]int64 `json:"changed,omitempty"`
}

// MasterDigest changes when a master's rows could differ though its id and the enriched rows are the same.
func MasterDigest(master *config.Master, sources source.Tables) string {
	return master.Digest() + sources.OrderDigest(master)
}

// SourceName tells one source table from another, whatever a config calls it.
func SourceName(table *config.Table) string {
	return dialect.Identifier(diag.Fold(table.Database), diag.Fold(table.Name))
}

// FreeStamp is the value of the parameter plan.FreeStamp.
func (s *State) FreeStamp() int64 {
	if !s.IsWhole() {
		return 0
	}
	return s.LastStamp + 1
}

// PastRuns returns the runs, newest first. A state that is missing has none.
func (s *State) PastRuns() []PastRun {
	if s == nil {
		return []PastRun{}
	}
	return append([]PastRun{}, s.Runs...)
}

// IsWhole reports whether the state exists and has no damage.
func (s *State) IsWhole() bool { return s != nil && s.Damage == "" }

// DamageText says what is wrong with a state that is not whole.
func (s *State) DamageText() string {
	if s == nil {
		return "it has no rows"
	}
	return s.Damage
}
