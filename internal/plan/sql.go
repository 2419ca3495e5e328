package plan

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// SQL is a statement with placeholders for the run's own tables and for parameters.
// A placeholder stands between NUL characters, which no name and no literal can hold.
type SQL string

var placeholder = regexp.MustCompile("\x00(table|parameter) ([^\x00]*)\x00")

// Table is a table that a run builds. Printed into SQL, it is a placeholder.
type Table struct {
	// Label ends the table's name, and is unique in a plan.
	Label string
	// Staged says that the table may be published, so it must be in the output schema.
	Staged bool
	// Loop names the loop that builds one such table in each pass, and Pass says which of them is meant.
	Loop string
	Pass Pass
}

// Pass selects one of a loop's tables.
type Pass int

// The passes.
const (
	// FirstPass is pass 0, which is what the loop starts from.
	FirstPass Pass = iota
	// PreviousPass is meant for the loop's body.
	PreviousPass
	// LatestPass is the current pass within the loop's body, and after the loop its last.
	LatestPass
)

// At is the same loop's table of another pass.
func (t Table) At(pass Pass) Table {
	t.Pass = pass
	return t
}

func (t Table) String() string {
	return fmt.Sprintf("\x00table %s,%t,%s,%d\x00", t.Label, t.Staged, t.Loop, t.Pass)
}

func parseTable(text string) Table {
	fields := strings.Split(text, ",")
	pass, _ := strconv.Atoi(fields[3]) // String wrote it
	return Table{Label: fields[0], Staged: fields[1] == "true", Loop: fields[2], Pass: Pass(pass)}
}

// Parameter is a value that is known only when the plan runs. Printed into SQL, it is a placeholder.
type Parameter struct {
	Kind ParameterKind
	// Of is the alias of a source table, or the name of a master table.
	Of string
}

// ParameterKind is what a parameter holds.
type ParameterKind string

// The kinds of parameter.
const (
	// Clock is the run's clock, as a bigint of Unix seconds.
	Clock ParameterKind = "clock"
	// Mark is a table's new mark as text, or NULL if no row has one.
	Mark ParameterKind = "mark"
	// OldestMark is a table's least mark as text, or NULL if that is not known.
	OldestMark ParameterKind = "oldest"
	// FreeStamp is the first time, as a bigint, that is later than every changed_at and removed_at of earlier runs.
	FreeStamp ParameterKind = "free_stamp"
	// PreviousMark is the last run's mark of a table as text.
	PreviousMark ParameterKind = "previous_mark"
	// DaysToReread is what stands inside IN (...): the UTC days of a table that are read again.
	DaysToReread ParameterKind = "days_to_reread"
	// RereadFrom and RereadTo are the least and the greatest mark of those days' rows as text, or NULL if they have none.
	RereadFrom ParameterKind = "reread_from"
	RereadTo   ParameterKind = "reread_to"
	// Rebuild is a boolean: whether all rows of a master table are built, and not only those of the touched groups.
	Rebuild ParameterKind = "rebuild"
	// GroupLeader is the key value that leads the group that a follow-up asks about.
	GroupLeader ParameterKind = "group_leader"
)

func (p Parameter) String() string { return fmt.Sprintf("\x00parameter %s,%s\x00", p.Kind, p.Of) }

func parseParameter(text string) Parameter {
	kind, of, _ := strings.Cut(text, ",")
	return Parameter{ParameterKind(kind), of}
}

// Tables returns the run's tables that the SQL names, once for each mention.
func (sql SQL) Tables() []Table {
	var tables []Table
	for _, match := range placeholder.FindAllStringSubmatch(string(sql), -1) {
		if match[1] == "table" {
			tables = append(tables, parseTable(match[2]))
		}
	}
	return tables
}

// Parameters returns the parameters that the SQL names, once for each mention.
func (sql SQL) Parameters() []Parameter {
	var parameters []Parameter
	for _, match := range placeholder.FindAllStringSubmatch(string(sql), -1) {
		if match[1] == "parameter" {
			parameters = append(parameters, parseParameter(match[2]))
		}
	}
	return parameters
}

// Binding gives placeholders their SQL.
type Binding interface {
	Table(Table) string
	Parameter(Parameter) string
}

// Bind fills in the placeholders, and changes nothing else.
func (sql SQL) Bind(binding Binding) string {
	return placeholder.ReplaceAllStringFunc(string(sql), func(found string) string {
		kind, text, _ := strings.Cut(strings.Trim(found, "\x00"), " ")
		if kind == "table" {
			return binding.Table(parseTable(text))
		}
		return binding.Parameter(parseParameter(text))
	})
}
