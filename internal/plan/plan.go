// Package plan is a run as data: a graph of steps, each with its SQL, what it reads and writes, and when it may be skipped.
// The planner makes it, `run` walks it, and `compile` prints it. It holds no function and knows no engine.
package plan

import "slices"

// Plan is a run's steps, each after those whose tables it reads.
type Plan struct {
	Incremental bool
	Steps       []Step
	Marked      []Marked
	Measures    Measures
}

// Marked is a source table that has a mark, and so parameters.
type Marked struct {
	Alias  string
	Number int
	// Earliest is its previous mark if it had none: a text below all marks of its type.
	Earliest string
}

// MarkedTable returns the table of that alias, which must be among Marked.
func (p *Plan) MarkedTable(alias string) Marked {
	return p.Marked[slices.IndexFunc(p.Marked, func(marked Marked) bool { return marked.Alias == alias })]
}

// Mode is "full" or "incremental".
func (p *Plan) Mode() string { return ModeName(p.Incremental) }

// ModeName is "full" or "incremental".
func ModeName(incremental bool) string {
	if incremental {
		return "incremental"
	}
	return "full"
}

// Measures are what a run finds out that the state keeps for the next.
type Measures struct {
	// Marks is a query for each table's new mark, or "" if no table has a mark column.
	Marks SQL
	// Days, if set, has the count and the checksum of the rows that were read, in one row or more for each table and UTC day.
	Days *Table
	// Histograms count each id's groups by size, and Ties list those that every incremental run finds again.
	Histograms, Ties []OfID
	// Forgotten counts the record of erased people, if there is one.
	Forgotten SQL
	// Results are tables that a search leaves for the run that follows it.
	Results []Table
}

// OfID is a table about one id.
type OfID struct {
	ID    string
	Table Table
}

// Kind is what a step does.
type Kind int

// The kinds of step.
const (
	// Scratch builds a table that is never published.
	Scratch Kind = iota
	// Replace builds a table that takes the place of an output.
	Replace
	// Append builds rows that are added to an output.
	Append
	// Patch changes an output's rows in place. It runs when the run is published, not before.
	Patch
	// Question is a query whose answer settles facts and parameters.
	Question
	// Assertion is a query for messages, any of which stops the run.
	Assertion
	// Loop repeats its body until the graph has converged.
	Loop
)

// Step is one statement, or a loop of them.
type Step struct {
	Kind Kind
	Task string
	// Purpose is one sentence, which becomes the statement's comment.
	Purpose string
	// SQL is a SELECT. For a Patch without a Swap it is the whole statement, and for a Loop the query that counts what is unsettled.
	SQL SQL
	// Table is what the step writes. For a Loop it is the last pass's table.
	Table  Table
	Output Output
	When   Condition
	// StandIn, if set, is a cheaper SELECT that fills Table when the step is skipped and another step reads that table.
	StandIn SQL
	// Needs are the outputs that SQL reads and a first run lacks. A script, which has no stand-ins, creates them empty.
	Needs []EmptyOutput

	Asks    *Asks    // of a Question
	Repeats *Repeats // of a Loop
	Swap    *Swap    // of a Patch, whose SQL then selects all the rows that the output will have
}

// Swap puts the rows of Fresh into an output, in place of those whose keys are in Stale.
type Swap struct {
	Stale, Fresh Table
	Keys         []SwapKey
	// Columns are the output's.
	Columns []string
}

// SwapKey is a column of an output, and the column that matches it in a table of stale rows.
type SwapKey struct {
	Published string `json:"published"`
	Stale     string `json:"stale"`
	// AsText says that the stale column holds the other's text, and the empty text for NULL.
	AsText bool `json:"as_text,omitempty"`
}

// EmptyOutput is an output without rows.
type EmptyOutput struct{ Name, Select string }

// Output is the published table that a step replaces, appends to or patches.
type Output struct {
	Name string
	// BucketColumn is set for a table with a row for each key value.
	BucketColumn string
	// Columns are set for a history: a small table whose columns follow the config, and whose older rows may have others.
	Columns []HistoryColumn
	// OncePerClock says that a history's rows replace those of an interrupted run with the same clock.
	OncePerClock bool
	// StaysTable says that it is a table even where outputs are views.
	StaysTable bool
}

// TimeColumn ends every history, and is not among its Columns.
const TimeColumn = "time"

// ColumnNames are those of a history's new rows, or nil for another output.
func (o Output) ColumnNames() []string {
	if !o.IsHistory() {
		return nil
	}
	var names []string
	for _, column := range o.Columns {
		names = append(names, column.Name)
	}
	return append(names, TimeColumn)
}

// IsHistory reports whether the output is a history.
func (o Output) IsHistory() bool { return o.Columns != nil }

// HistoryColumn is a column of a history.
type HistoryColumn struct {
	Name, Type string
	// PerKey says that the column comes and goes with a key of the config.
	PerKey bool
}

// Topic is what a question is about, and so the shape of its answer.
type Topic int

// The topics.
const (
	// Marks gives table_id, mark, oldest_mark, has_new_rows, rereads_days, and the least and greatest mark of those days.
	Marks Topic = iota
	// Review gives rows of (fact, number, amount) on the groups and the changes of an id.
	Review
	// Survey gives rows of a table's id, and either 0 with its least and greatest time, or a key part's number with 0 and its unusable rows.
	Survey
	// Counts gives rows of a table's id, and either the empty text with the table's rows, or an id's name with the rows that lack it.
	Counts
	// GroupSizes and Losses give a row for each limit of a guard; see Guard.
	GroupSizes
	Losses
	// Undone gives rows of (kind, 0, amount) for the ids that a rollback changes.
	Undone
	// LaterRows gives a table's id, and how many of its later rows were left out since a forgotten value leads them.
	LaterRows
	// YesOrNo gives one boolean, which settles one fact.
	YesOrNo
	// Erased gives rows of (previous_id, new_id, kind) for the ids that an erasure takes out, with the kind "erased", and for those that it changes.
	Erased
)

// Asks is what a Question needs besides its SQL.
type Asks struct {
	Topic Topic
	ID    string // of a question about one id
	// Settles are the facts that are known once it is answered.
	Settles []Fact
	// FollowUps are asked only if the answer calls for them.
	FollowUps map[FollowUp]SQL
}

// FollowUp names a further query of a Question.
type FollowUp int

// The follow-ups.
const (
	// RereadDays gives the table_id and utc_day of each day whose rows at or below the previous mark are not those that the last run read.
	RereadDays FollowUp = iota
	// LargestFound is like LargestGroups, among the groups that this run found.
	LargestFound
	// LargestGroups gives the id, the leader's key number and text, and the size of the largest groups.
	LargestGroups
	// Hub gives the key number, text and links of the value with most links in the group that the GroupLeader parameter leads.
	Hub
	// Placeholders gives the key number, text and links of each placeholder that joins two values or more.
	Placeholders
	// IdlePins gives the key, the value and the person of some pins whose value is not in the graph.
	IdlePins
	// MostContacts is like LargestFound, and counts only emails and phones.
	MostContacts
	// MostChanged gives the ids with most changes, and their counts.
	MostChanged
)

// Repeats is the body of a Loop.
type Repeats struct {
	ID string
	// Loop is the name that its tables have as their Loop. That of the loop that finds the groups is the ID.
	Loop string
	// Subject is what the loop settles, for a message.
	Subject string
	Body    []Step
	// Planned is how many passes a script makes, and Setting the config field that says so.
	Planned int
	Setting string
}

// FindsGroups reports whether the loop is the one that finds an id's groups.
func (r *Repeats) FindsGroups() bool { return r.Loop == r.ID }

// Builds reports whether the step leaves a table.
func (s Step) Builds() bool { return s.Kind != Patch && s.Kind != Question && s.Kind != Assertion }

// Publishes reports whether the step changes an output.
func (s Step) Publishes() bool { return s.Kind == Replace || s.Kind == Append || s.Kind == Patch }

// Reads returns the tables of earlier steps that the step's SQL names.
func (s Step) Reads() []Table {
	tables := s.SQL.Tables()
	if s.Asks != nil {
		for followUp := RereadDays; followUp <= MostChanged; followUp++ {
			tables = append(tables, s.Asks.FollowUps[followUp].Tables()...)
		}
	}
	if s.Repeats == nil {
		return tables
	}
	outside := []Table{s.Table.At(FirstPass)}
	for _, step := range s.Repeats.Body {
		for _, table := range step.Reads() {
			if table.Loop == "" {
				outside = append(outside, table)
			}
		}
	}
	return outside
}

// Reads returns the tables that must last until the state is recorded.
func (m Measures) Reads() []Table {
	tables := slices.Concat(m.Forgotten.Tables(), m.Marks.Tables(), m.Results)
	if m.Days != nil {
		tables = append(tables, *m.Days)
	}
	for _, measure := range slices.Concat(m.Histograms, m.Ties) {
		tables = append(tables, measure.Table)
	}
	return tables
}
