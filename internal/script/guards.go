package script

import (
	"fmt"
	"regexp"

	"github.com/idunify/idunify/internal/layout"
	"github.com/idunify/idunify/internal/plan"
	"github.com/idunify/idunify/internal/planner"
	"github.com/idunify/idunify/internal/query"
)

// The tasks of the guards. Only these depend on the guards' flags, and on --forgotten-from.
const (
	sizesTask  = "guard_sizes"
	lossesTask = "guard_losses"
)

var guardFile = regexp.MustCompile(`^\d+_(` + sizesTask + `|` + lossesTask + `)\.sql$`)

// IsGuardFile reports whether one of a script's files holds guards. A run checks those itself, by its own flags.
func IsGuardFile(name string) bool { return guardFile.MatchString(name) }

// guardSteps keep the answer to each question in a table, and then fail if a guard has tripped.
func (w *writer) guardSteps(task string, questions []plan.Step) []plan.Step {
	var steps []plan.Step
	var selects []string
	for i, question := range questions {
		table := plan.Table{Label: fmt.Sprint(task, "_", i+1)}
		steps = append(steps, plan.Step{Task: task, Purpose: question.Purpose, SQL: question.SQL, Table: table, Needs: question.Needs})
		selects, w.findings = append(selects, w.sql.Render("all", table)), append(w.findings, table)
	}
	if task == sizesTask && !w.Incremental && !w.Forgotten.Exists() && w.ForgottenFrom != planner.NoRecord {
		steps = append(steps, w.refuseOtherRecords())
	}
	for _, batch := range query.Batches(selects, w.Target.Can.Stages, w.sql.Size) {
		tripped := w.sql.Statement("guards/tripped", struct {
			Findings query.Relation
			OfSizes  bool
		}{w.sql.Define("findings", "", w.sql.Render("union", batch)), task == sizesTask})
		steps = append(steps, plan.Step{Kind: plan.Assertion, Task: task, Purpose: "A guard stops a bad night before it is published.", SQL: plan.SQL(tripped)})
	}
	return steps
}

// refuseOtherRecords can't read another schema's state, so it goes by the names of that schema's enriched tables.
func (w *writer) refuseOtherRecords() plan.Step {
	var enriched []string
	for _, table := range w.Config.Tables {
		enriched = append(enriched, table.Enriched())
	}
	return plan.Step{
		Kind: plan.Assertion, Task: sizesTask, Purpose: "A new schema must not bring back the people who are forgotten in another.",
		SQL: plan.SQL(w.sql.Render("problem: a record elsewhere", struct {
			Schema        layout.Schema
			Record, State string
			Enriched      []string
		}{w.Schema, layout.ForgottenTable, w.Schema.Table(layout.StateTable), enriched})),
	}
}
