package plan

import "slices"

// Fact is something that a run finds to be true or false.
type Fact struct {
	Kind FactKind
	// ID, Table and Master name what the fact is about, as far as its kind needs.
	ID, Table, Master string
}

// FactKind is what a fact says.
type FactKind int

// The kinds of fact.
const (
	// SourcesChanged says that some table has rows that the last run did not read, or has no mark to tell.
	SourcesChanged FactKind = iota
	// HasNewRows says that Table has rows above its previous mark.
	HasNewRows
	// RereadsDays says that some of Table's days have other rows at or below that mark than the last run read.
	RereadsDays
	// ReachesBlocked says that a changed row holds a value that is blocked for ID, and FreesBlocked that one is blocked no more.
	ReachesBlocked
	FreesBlocked
	// IDsMoved says that earlier rows of Table may hold values of ID that have changed.
	IDsMoved
	// WasPublished says that an earlier run's tables of ID exist.
	WasPublished
	// HasIssuedIDs says that the _ids table of ID exists.
	HasIssuedIDs
	// MasterChanged says that Master's published rows, if there are any, don't follow its definition.
	MasterChanged
)

// Facts holds the facts that are settled.
type Facts map[Fact]bool

// Condition holds if one of Any is true, or Any is empty, and none of None is true. The zero Condition always holds.
type Condition struct {
	Any, None []Fact
	// Never is for a table that is built only if another step reads it.
	Never bool
}

// If is the condition that one of the facts is true.
func If(facts ...Fact) Condition { return Condition{Any: facts} }

// Unless adds facts that must all be false.
func (c Condition) Unless(facts ...Fact) Condition {
	c.None = slices.Concat(c.None, facts)
	return c
}

// MayHold reports whether the condition holds, or could once its other facts are settled.
func (c Condition) MayHold(facts Facts) bool {
	mayBeTrue := func(fact Fact) bool {
		value, settled := facts[fact]
		return value || !settled
	}
	isTrue := func(fact Fact) bool { return facts[fact] }
	return !c.Never && (len(c.Any) == 0 || slices.ContainsFunc(c.Any, mayBeTrue)) && !slices.ContainsFunc(c.None, isTrue)
}

// Action is what a run does with a step.
type Action int

// The actions.
const (
	// Skip leaves the step out.
	Skip Action = iota
	// Run runs the step, and publishes what it makes for an output.
	Run
	// RunForReaders builds the step's table only because another step reads it.
	RunForReaders
	// RunStandIn does so from the step's StandIn.
	RunStandIn
)

// Actions decides each step's action. A step whose condition is not settled counts as running.
func (p *Plan) Actions(facts Facts) []Action {
	actions, wanted := make([]Action, len(p.Steps)), map[Table]bool{}
	for _, table := range p.Measures.Reads() {
		wanted[table] = true
	}
	for i, step := range slices.Backward(p.Steps) {
		switch {
		case step.When.MayHold(facts):
			actions[i] = Run
		case !step.Builds() || !wanted[step.Table]:
			continue
		case step.StandIn != "":
			actions[i] = RunStandIn
			continue
		default:
			actions[i] = RunForReaders
		}
		for _, table := range step.Reads() {
			wanted[table] = true
		}
	}
	return actions
}

// WorstCase has every fact of the plan true. A script, which can't branch, is the plan under these facts.
func (p *Plan) WorstCase() Facts {
	facts := Facts{}
	for _, step := range p.Steps {
		for _, fact := range slices.Concat(step.When.Any, step.When.None) {
			facts[fact] = true
		}
	}
	return facts
}
