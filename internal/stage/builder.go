// Package stage turns each stage of a run into steps. A stage is a function from the tables of earlier stages to its own.
package stage

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/idunify/idunify/dialect"
	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/forgotten"
	"github.com/idunify/idunify/internal/keyexpr"
	"github.com/idunify/idunify/internal/layout"
	"github.com/idunify/idunify/internal/plan"
	"github.com/idunify/idunify/internal/query"
	"github.com/idunify/idunify/internal/source"
	"github.com/idunify/idunify/internal/sqltype"
	"github.com/idunify/idunify/templates"
)

// Settings are all that the stages' SQL depends on.
type Settings struct {
	Config  *config.Unification
	Target  dialect.Target
	Schema  layout.Schema
	Sources source.Tables // nil if the column types are not known
	// ReadsCopies reads the tables that a script left behind the views, in place of the outputs.
	ReadsCopies bool
	// Incremental plans the run that builds on the last one.
	Incremental bool
	// AppendOnly makes an incremental run look for no late rows, and leave earlier enriched rows as they are.
	AppendOnly      bool
	Classic         bool // the vendor's loop
	KeepDebugTables bool
	Skip            config.Stages
	Guards          Guards
	// Published is what a run has seen of the output schema. It is nil for a script, which can't look.
	Published *Published
	// Forgotten is the record of erased people once the Revision is made.
	Forgotten forgotten.Record
	forgotten.Revision
	// IsSearch plans a run that is never published, so that `forget` can find people as they are now.
	IsSearch bool
}

// Published is an output schema before the run.
type Published struct {
	HasState bool
	// Columns are those of each output that exists and that the plan compares with, by name.
	Columns map[string][]sqltype.Column
}

func (p *Published) columnsOf(output string) []sqltype.Column {
	if p == nil {
		return nil
	}
	return p.Columns[output]
}

// Builder collects the steps of the stages, in order.
type Builder struct {
	Settings
	Plan plan.Plan

	sql    *query.Scope
	reader keyexpr.Reader
	labels map[string]bool
	// readings is set by ReadSources.
	readings map[*config.Table]*reading
	// hashes and salt are subqueries on the record of erased people.
	hashes, salt query.Relation
	// laterRows holds a SELECT for each table that may have later rows of forgotten people.
	laterRows []string
}

// NewBuilder starts an empty plan.
func NewBuilder(settings Settings) *Builder {
	set := templates.For(settings.Target)
	return &Builder{
		Settings: settings, Plan: plan.Plan{Incremental: settings.Incremental}, sql: query.NewScope(set), labels: map[string]bool{},
		reader: keyexpr.Reader{SQL: set, Lists: map[*config.Filter]query.Relation{}},
	}
}

var (
	clock    = plan.Parameter{Kind: plan.Clock}
	onDemand = plan.Condition{Never: true}
)

// published is an output as the last run left it.
func (b *Builder) published(output string) query.Relation {
	if b.ReadsCopies {
		output = layout.Data(layout.ScriptRunID, output)
	}
	return query.Relation(b.Schema.Table(output))
}

// define names a template's SELECT as a subquery.
func (b *Builder) define(name, comment, template string, data any) query.Relation {
	return b.sql.Define(name, comment, b.sql.Render(template, data))
}

func (b *Builder) complete(body string) plan.SQL { return plan.SQL(b.sql.Complete(body)) }

// ifSourcesChanged is the condition of the steps that a night without new rows can do without.
func (b *Builder) ifSourcesChanged() plan.Condition {
	if !b.Incremental || b.KeepDebugTables || b.Erasure != nil || b.IsSearch || slices.ContainsFunc(b.Config.IDs, changesWithoutRows) || b.Config.ListsRemovedIDs() {
		return plan.Condition{}
	}
	return plan.If(plan.Fact{Kind: plan.SourcesChanged})
}

// changesWithoutRows reports whether an id's tables may change though no source has: by a pin, or by a keeper's long absence.
func changesWithoutRows(id *config.ID) bool { return id.Pins != nil || id.Stable }

// passLabel is kept for the tables of loops, whose number is not known beforehand.
var passLabel = regexp.MustCompile(`_loop_\d+$`)

// label makes a table's label unique: a user's name may spell one of ours.
func (b *Builder) label(wanted string) string {
	if b.IsSearch {
		wanted = "1st_" + wanted // the run that follows has tables of its own, and no name of a config starts with a digit
	}
	if passLabel.MatchString(wanted) {
		wanted += "_"
	}
	return query.Unique(wanted, b.labels)
}

// task adds steps under one task name and one condition.
type task struct {
	*Builder
	name string
	when plan.Condition
}

func (b *Builder) task(name string, when plan.Condition) task { return task{b, name, when} }

// under is the same task with another condition.
func (t task) under(when plan.Condition) task { return task{t.Builder, t.name, when} }

func (t task) add(step plan.Step) query.Relation {
	step.Task, step.When = t.name, t.when
	t.Plan.Steps = append(t.Plan.Steps, step)
	return query.Of(step.Table)
}

// lastStep is the step that was added last.
func (b *Builder) lastStep() *plan.Step { return &b.Plan.Steps[len(b.Plan.Steps)-1] }

// scratch builds a table that is never published.
func (t task) scratch(label, purpose, body string) query.Relation {
	return t.add(plan.Step{Kind: plan.Scratch, Purpose: purpose, SQL: t.complete(body), Table: plan.Table{Label: t.label(label)}})
}

// assert stops the run if a SELECT gives any message.
func (t task) assert(purpose, body string) {
	t.add(plan.Step{Kind: plan.Assertion, Purpose: purpose, SQL: t.complete(body)})
}

// output builds the rows that replace an output, or are appended to it.
func (t task) output(kind plan.Kind, output plan.Output, purpose, body string) query.Relation {
	if t.IsSearch {
		return t.under(onDemand).scratch("new_"+output.Name, purpose, body)
	}
	table := plan.Table{Label: t.label("new_" + output.Name), Staged: true}
	return t.add(plan.Step{Kind: kind, Purpose: purpose, SQL: t.complete(body), Table: table, Output: output})
}

// rebuild replaces an output. When an incremental run skips that, later steps get a copy of the published table.
func (t task) rebuild(output plan.Output, purpose, body string) query.Relation {
	table := t.output(plan.Replace, output, purpose, body)
	if t.Incremental && !t.IsSearch {
		t.lastStep().StandIn = plan.SQL(t.sql.Render("all", t.published(output.Name)))
	}
	return table
}

// askOfEach asks some aggregating SELECTs of one shape, in as few questions as they fit.
func (t task) askOfEach(topic plan.Topic, purpose string, selects []string) {
	withAggregation := func(one string) query.Size { return t.sql.Size(one).Plus(query.Size{Stages: 1}) }
	for _, batch := range query.Batches(selects, t.Target.Can.Stages, withAggregation) {
		t.add(plan.Step{Kind: plan.Question, Purpose: purpose, SQL: t.complete(t.sql.Render("union", batch)), Asks: &plan.Asks{Topic: topic}})
	}
}

// union joins any number of SELECTs. Those that don't fit one statement go through tables of their own.
func (t task) union(label string, selects []string) string {
	batches := query.Batches(selects, t.Target.Can.Stages, t.sql.Size)
	if len(batches) == 1 {
		return t.sql.Render("union", selects)
	}
	var parts []string
	for i, batch := range batches {
		part := t.scratch(fmt.Sprintf("%s_part_%d", label, i+1), "A part of a union that is too large for one statement.", t.sql.Render("union", batch))
		parts = append(parts, t.sql.Render("all", part))
	}
	return t.union(label, parts)
}

// each maps a slice.
func each[T, U any](items []T, convert func(T) U) []U {
	converted := make([]U, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}
