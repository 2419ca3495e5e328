package publish

import "github.com/idunify/idunify/internal/plan"

// Stale says which of an output's rows a Swap takes out: those whose keys are in a table of the schema.
type Stale struct {
	Table string         `json:"table"`
	Keys  []plan.SwapKey `json:"keys"`
}

// byMerging writes only the rows that change. Readers see all of the change or none, and of two merges at once, one fails.
func (p Publisher) byMerging(move Move) []string {
	merge := p.SQL.Render("merge swapped rows", struct {
		Published, Stale, Fresh string
		Keys                    []plan.SwapKey
		Columns                 []string
	}{p.Schema.Table(move.Name), p.Schema.Table(move.Stale.Table), p.Schema.Table(move.Staged), move.Stale.Keys, move.Columns})
	return []string{merge, p.Drop(move.Staged)}
}

// Compact rewrites a table's small files, and those of which merges have deleted rows.
func (p Publisher) Compact(name string) string { return p.SQL.Render("compact", p.Schema.Table(name)) }
