// Package layout names what idunify keeps in an output schema besides the outputs.
// These names are stored, so every later release must know them: see docs/state.md.
package layout

import (
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"regexp"
	"strings"

	"github.com/idunify/idunify/dialect"
)

const (
	// Format is the version of what a run stores.
	Format = 3
	// StateTable describes the last run that was published.
	StateTable = "idunify_state"
	// CommitTable is the state of a run that is committed, while its tables move into place.
	CommitTable = "idunify_tmp_commit"
	// ForgottenTable is the record of erased people.
	ForgottenTable = "idunify_forgotten"
	// LockPrefix is followed by a number.
	LockPrefix = "idunify_lock_"
	// Comment is on every table that idunify may replace.
	Comment = "Built by idunify"
	// ScriptRunID stands for the run's id in a compiled script.
	ScriptRunID = "script"
	// MemoryCatalog holds the scratch tables and the views of source files, where the engine has such a thing.
	MemoryCatalog = "idunify_scratch"
)

var (
	scratchName = regexp.MustCompile(`^idunify_tmp_(script|[0-9a-f]{12})_`)
	dataName    = regexp.MustCompile(`^idunify_data_(script|[0-9a-f]{12})_`)
	ownTable    = regexp.MustCompile(`\."?idunify_(tmp|data)_(script|[0-9a-f]{12})_`)
)

// NewRunID returns a random id.
func NewRunID() string {
	var id [6]byte
	_, _ = rand.Read(id[:]) // it never fails
	return fmt.Sprintf("%x", id)
}

// Scratch names a table of one run.
func Scratch(runID, label string) string { return "idunify_tmp_" + runID + "_" + shortened(label) }

// Data names a table of one run that an output may be a view of.
func Data(runID, label string) string { return "idunify_data_" + runID + "_" + shortened(label) }

// shortened cuts a long label and gives it a digest, since Hive allows a name 128 characters.
func shortened(label string) string {
	const longest = 100
	if len(label) > longest {
		digest := sha256.Sum256([]byte(label))
		label = fmt.Sprintf("%s_%x", label[:longest-13], digest[:6])
	}
	return label
}

// StagedState names the table that holds a run's new state until it is committed.
func StagedState(runID string) string { return Scratch(runID, "state") }

// IsStagedState reports whether a table is some run's StagedState.
func IsStagedState(table string) bool { return table == StagedState(ScratchRun(table)) }

// ScratchRun returns the run that a scratch table belongs to, or "" for any other table.
func ScratchRun(table string) string { return runOf(scratchName, table) }

// DataRun is the same for a table that Data named.
func DataRun(table string) string { return runOf(dataName, table) }

func runOf(pattern *regexp.Regexp, table string) string {
	if match := pattern.FindStringSubmatch(table); match != nil {
		return match[1]
	}
	return ""
}

// MentionsOwnTable reports whether SQL names one of a run's tables.
func MentionsOwnTable(sql string) bool { return ownTable.MatchString(sql) }

// IsInternal reports whether a table is the state, a commit, a lock, the record of erased people, or one of a run's own.
func IsInternal(table string) bool {
	return table == StateTable || table == CommitTable || table == ForgottenTable ||
		strings.HasPrefix(table, LockPrefix) || ScratchRun(table) != "" || DataRun(table) != ""
}

// Schema is a schema. Without a catalog it is in the session's.
type Schema struct{ Catalog, Name string }

// SQL is the schema's name in SQL.
func (s Schema) SQL() string { return dialect.Identifier(s.Catalog, s.Name) }

// Table is the name in SQL of a table in the schema.
func (s Schema) Table(name string) string { return dialect.Identifier(s.Catalog, s.Name, name) }

// NewTable is the data of the templates that create a table from a query.
type NewTable struct {
	Table, Select string
	IfAbsent      bool
	// IsOurs gives the table the Comment, as every table needs that may be published.
	IsOurs       bool
	BucketColumn string // "" for no buckets
	Buckets      int
}

// Comment is the table's comment.
func (NewTable) Comment() string { return Comment }
