package state

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/layout"
	"github.com/idunify/idunify/internal/plan"
	"github.com/idunify/idunify/internal/publish"
	"github.com/idunify/idunify/internal/query"
	"github.com/idunify/idunify/internal/source"
)

// Task is the name of the task that records the state.
const Task = "record_state"

// keptRuns is how many earlier runs the state remembers.
const keptRuns = 999

// Record is what a run adds to the measures of its plan to make its state.
type Record struct {
	RunID      string
	Run        Run
	Config     *config.Unification
	Skip       config.Stages
	AppendOnly bool
	// Sources are the columns that the run read.
	Sources source.Tables
	// Columns, if set, selects the source columns as they are when the state is recorded, in place of Sources.
	Columns query.Relation
	// HasPrevious says that the schema has a state whose runs are carried on.
	HasPrevious bool
	// OtherOutputs are the tables that idunify made and this config doesn't.
	OtherOutputs []string
	// CarriesOutputs adds those that the previous state lists, with the tables behind them.
	CarriesOutputs bool
	Moves          []publish.Move
	// Backing holds the table behind each output that is a view.
	Backing map[string]string
	// Kept is what the State of that name will hold.
	Kept map[string]string
	// Guarded is what the guards have found, for those of the next run. A script has it in GuardedTables instead.
	Guarded       []Row
	GuardedTables []plan.Table
}

// BackingAfter returns the table behind each view once some moves are made.
func BackingAfter(before map[string]string, moves []publish.Move) map[string]string {
	after := map[string]string{}
	maps.Copy(after, before)
	for _, move := range moves {
		delete(after, move.Name)
		if move.Backing() != "" {
			after[move.Name] = move.Backing()
		}
	}
	return after
}

// StagedTable is what the last of Record.Steps builds.
var StagedTable = plan.Table{Label: "state", Staged: true}

// Steps build the new state, which a commit then makes count.
func (r Record) Steps(sql *query.Scope, publisher publish.Publisher, p *plan.Plan) []plan.Step {
	run, _ := json.Marshal(r.Run) // strings and numbers can't fail
	steps, counts := r.counts(sql, publisher, p.Measures)
	data := struct {
		Record
		Format, KeptRuns        int
		Facts                   []Row
		Counts, SkippedIDs      []string
		Digest, RunJSON, Stored string
		Stamp                   string
		Quality                 Quality
		Incremental             bool
		Measures                plan.Measures
		Clock                   plan.Parameter
	}{
		Record: r, Format: layout.Format, KeptRuns: keptRuns, Facts: r.facts(publisher), Counts: counts,
		Digest: r.Config.IDsDigest(), RunJSON: string(run), Stored: publisher.Schema.Table(layout.StateTable),
		Quality: r.quality(p.Incremental), Incremental: p.Incremental, Measures: p.Measures, Clock: plan.Parameter{Kind: plan.Clock},
	}
	if r.Config.ListsRemovedIDs() {
		data.Stamp = Stamp(sql.Set)
	}
	for _, id := range r.Config.IDs {
		if r.Skip.Has(id) {
			data.SkippedIDs = append(data.SkippedIDs, id.Name)
		}
	}
	return append(steps, plan.Step{
		Task: Task, Table: StagedTable, Purpose: "The state after this run.", SQL: plan.SQL(sql.Statement("state/record", data)),
	})
}

func (r Record) quality(incremental bool) Quality {
	switch {
	case r.Skip.Enrichments || slices.ContainsFunc(r.Config.IDs, r.Skip.Has):
		return Partial
	case incremental && r.AppendOnly:
		return AppendOnly
	}
	return Exact
}

// withMoved adds the outputs that some moves make, such as debug tables.
func withMoved(names []string, moves []publish.Move) []string {
	for _, move := range moves {
		if move.Kind != publish.Drop && !layout.IsInternal(move.Name) {
			names = append(names, move.Name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// facts are the rows that are known without asking the engine.
func (r Record) facts(publisher publish.Publisher) []Row {
	rows := slices.Clone(r.Guarded)
	for _, id := range r.Config.IDs {
		rows = append(rows, Row{Kind: idRow, Name: id.Name})
	}
	for _, master := range r.Config.Masters {
		if !r.Skip.MasterTables {
			rows = append(rows, Row{Kind: masterRow, Name: master.Name, Detail: MasterDigest(master, r.Sources)})
		}
	}
	for _, table := range r.Config.Tables {
		rows = append(rows, Row{Kind: sourceRow, Name: table.Alias, Table: table.Number, Detail: SourceName(table)})
		if r.Columns == "" {
			rows = append(rows, Row{Kind: columnsRow, Table: table.Number, Detail: r.Sources.Of(table).Digest()})
		}
	}
	for _, name := range slices.Sorted(maps.Keys(r.Kept)) {
		rows = append(rows, Row{Kind: keptRow, Name: name, Detail: r.Kept[name]})
	}
	return append(rows, placementRows(withMoved(slices.Concat(r.Config.Outputs(), r.OtherOutputs), r.Moves), r.Backing, r.Moves, publisher)...)
}

// placementRows say which outputs there are, and where. Only a run that may have to be finished by another lists its moves.
func placementRows(outputs []string, backing map[string]string, moves []publish.Move, publisher publish.Publisher) []Row {
	var rows []Row
	for _, name := range outputs {
		rows = append(rows, Row{Kind: outputRow, Name: name})
	}
	for _, name := range slices.Sorted(maps.Keys(backing)) {
		rows = append(rows, Row{Kind: backingRow, Name: name, Detail: backing[name]})
	}
	for _, move := range moves {
		if !publisher.Can.Transactions {
			rows = append(rows, moveRow(move))
		}
	}
	return rows
}

// counts returns the SELECTs of the rows that are counted in SQL, and the steps of those that don't fit the state's statement.
func (r Record) counts(sql *query.Scope, publisher publish.Publisher, measures plan.Measures) (steps []plan.Step, selects []string) {
	for _, histogram := range measures.Histograms {
		selects = append(selects, sql.Render("histogram rows", histogram))
	}
	for _, table := range r.GuardedTables {
		selects = append(selects, sql.Render("rows for later guards", table))
	}
	for _, move := range r.Moves {
		if move.Kind == publish.Append && !publisher.Can.Transactions {
			selects = append(selects, sql.Render("row counts", struct{ Name, Published, Staged string }{
				move.Name, publisher.Schema.Table(move.Name), publisher.Schema.Table(move.Staged),
			}))
		}
	}
	withAggregation := func(one string) query.Size { return sql.Size(one).Plus(sql.Size(one)) }
	batches := query.Batches(selects, publisher.Can.Stages/2, withAggregation)
	if len(batches) <= 1 {
		return nil, selects
	}
	selects = nil
	for i, batch := range query.Batches(slices.Concat(batches...), publisher.Can.Stages, withAggregation) {
		table := plan.Table{Label: fmt.Sprint("counts_", i+1)}
		steps = append(steps, plan.Step{Task: Task, Table: table, Purpose: "Some of the state's counts.", SQL: plan.SQL(sql.Render("union", batch))})
		selects = append(selects, sql.Render("all", table))
	}
	return steps, selects
}
