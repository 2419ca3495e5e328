// Package planner turns a config, a target and facts about the data into a plan.
// It is pure: the same input gives the same SQL, and nothing here touches an engine or a clock.
package planner

import (
	"cmp"

	"github.com/idunify/idunify/dialect"
	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/layout"
	"github.com/idunify/idunify/internal/plan"
	"github.com/idunify/idunify/internal/source"
	"github.com/idunify/idunify/templates"
)

// DefaultBuckets stays below the 100 open writers of a small Trino node.
const DefaultBuckets = 64

// Input is everything that a plan depends on.
type Input struct {
	Config *config.Unification
	Target dialect.Target
	Schema layout.Schema
	Options
	Facts
}

// Options are the user's choices.
type Options struct {
	Buckets         int
	Classic         bool
	KeepDebugTables bool
	AppendOnly      bool
	Skip            config.Stages
	Loops           int // for a script, in place of the config's iterations
	Location        string
}

// Facts are what a run learns from the engine. It plans again whenever it has learnt more.
// A script knows at most the first four, and checks in SQL what it assumes.
type Facts struct {
	Sources     source.Tables
	Views       []string // statements that make the views that Sources refer to
	Incremental bool
	Now         *int64

	RunID string
	// Published holds the outputs that exist, with the columns of those that keep history.
	Published map[string][]string
	HasState  bool
	// SameConfig says that the published tables come from this config.
	SameConfig bool
	// Redo says that this run repeats one that was interrupted after its commit, whose stats rows it replaces.
	Redo          bool
	PreviousMarks map[int]string // by table id
	MasterDigests map[string]string
	Readings      map[int]Reading // by table id
	Outcomes      map[*config.ID]Outcome
	Record        layout.Run
}

// Reading is what get_next_high_water_mark found in a table.
type Reading struct {
	Mark                    string // "" if no row has a time
	HasNewRows, HasLateRows bool
}

// Outcome is what building an id showed.
type Outcome struct {
	Loops int
	// Moved holds the ids of the tables whose earlier rows may need a new id.
	Moved map[int]bool
}

// Plan is a run in stages. Each stage is final once the facts of the stages before it are in.
type Plan struct {
	Marks []plan.Task
	// MarksQuery gives table_id, mark, has_new_rows, has_late_rows and has_lost_rows. It is "" if no table has a mark.
	MarksQuery string
	IDs        []plan.Task
	Questions  map[*config.ID]Questions
	Outputs    []plan.Task
	Record     plan.Task
	// Commit makes the run count. Unless it is a transaction, Moves must follow.
	Commit plan.Step
	Moves  []layout.Move
}

type planner struct {
	Input
	sql    templates.Set
	mover  layout.Mover
	script bool
	now    string

	prepare plan.Task
	labels  map[string]bool
	scratch []string // the tables that a script drops at its end
	lists   map[*config.Filter]string
	moves   []layout.Move
	inPlace []string // statements of the publishing transaction
	counts  []branch // rows of the state that must be counted in SQL
	history plan.Task

	days, marks   string
	sourceColumns string
	ids           map[*config.ID]*idPlan
	enriched      map[*config.Table]relation
	masterDigests []layout.Row
}

// New plans a run.
func New(input Input) Plan { return newPlanner(input).plan() }

func newPlanner(input Input) *planner {
	input.Buckets = cmp.Or(input.Buckets, DefaultBuckets)
	input.RunID = cmp.Or(input.RunID, layout.ScriptRunID)
	p := &planner{
		Input: input, sql: templates.For(input.Target), script: input.RunID == layout.ScriptRunID,
		prepare: plan.Task{Name: "prepare"}, history: plan.Task{Name: "history"},
		labels: map[string]bool{}, lists: map[*config.Filter]string{},
		ids: map[*config.ID]*idPlan{}, enriched: map[*config.Table]relation{},
	}
	p.mover = layout.Mover{Schema: p.Schema, Can: p.Target.Can, SQL: p.sql}
	return p
}

func (p *planner) plan() Plan {
	if p.script {
		p.prepareScript()
	}
	p.readClock()
	p.writeLists()
	result := Plan{Questions: map[*config.ID]Questions{}}
	marks := p.highWaterMarks()
	result.MarksQuery = p.marksQuery()
	first := []string{p.prepare.Name}
	if len(marks.Steps) > 0 {
		first = []string{marks.Name}
	}
	for _, id := range config.ParentsFirst(p.Config.IDs...) {
		for _, parent := range id.Parents {
			result.IDs = appendTask(result.IDs, p.ids[parent].takeCopies())
		}
		tasks := p.planID(id, first)
		if result.IDs = append(result.IDs, tasks...); len(tasks) > 0 {
			result.Questions[id] = p.ids[id].questions()
		}
	}
	for _, id := range p.Config.IDs {
		result.Outputs = appendTask(appendTask(result.Outputs, p.ids[id].takeCopies()), p.ids[id].debugTables())
	}
	for _, table := range p.Config.Tables {
		result.Outputs = appendTask(result.Outputs, p.enrich(table, first))
	}
	for _, master := range p.Config.Masters {
		result.Outputs = appendTask(result.Outputs, p.master(master, first))
	}
	p.history.After = lastTasks(result.IDs, result.Outputs)
	result.Outputs = appendTask(result.Outputs, p.history)
	result.Marks = appendTask([]plan.Task{p.prepare}, marks)
	result.Record, result.Commit = p.record(lastTasks(result.Marks, result.IDs, result.Outputs))
	result.Moves = p.moves
	return result
}

func appendTask(tasks []plan.Task, task plan.Task) []plan.Task {
	if len(task.Steps) == 0 {
		return tasks
	}
	return append(tasks, task)
}

// lastTasks names the tasks that no other waits for.
func lastTasks(stages ...[]plan.Task) []string {
	awaited := map[string]bool{}
	for _, stage := range stages {
		for _, task := range stage {
			for _, name := range task.After {
				awaited[name] = true
			}
		}
	}
	var names []string
	for _, stage := range stages {
		for _, task := range stage {
			if !awaited[task.Name] {
				names = append(names, task.Name)
			}
		}
	}
	return names
}

func (p *planner) readClock() {
	var clock struct {
		Table   string
		Seconds int64
	}
	if p.Now != nil {
		clock.Seconds = *p.Now
	} else {
		clock.Table = p.work(&p.prepare, "clock", p.sql.Render("clock", nil))
	}
	p.now = p.sql.Render("now", clock)
}
