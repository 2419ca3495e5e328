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
	Format = 2
	// StateTable describes the last run that was published.
	StateTable = "idunify_state"
	// CommitTable is the state of a run that is committed, while its tables move into place.
	CommitTable = "idunify_tmp_commit"
	// LockPrefix is followed by a number.
	LockPrefix = "idunify_lock_"
	// Comment is on every table that idunify may replace.
	Comment = "Built by idunify"
	// ScriptRunID stands for the run's id in a compiled script.
	ScriptRunID = "script"
	// MemoryCatalog holds the scratch tables and the views of source files, where the engine has such a thing.
	MemoryCatalog = "idunify_scratch"
)

var scratchName = regexp.MustCompile(`^idunify_tmp_(script|[0-9a-f]{12})_`)

// NewRunID returns a random id.
func NewRunID() string {
	var id [6]byte
	_, _ = rand.Read(id[:]) // it never fails
	return fmt.Sprintf("%x", id)
}

// Scratch names a table of one run. Hive allows 128 characters, so a long label is cut and given a digest.
func Scratch(runID, label string) string {
	const longest = 100
	if len(label) > longest {
		digest := sha256.Sum256([]byte(label))
		label = fmt.Sprintf("%s_%x", label[:longest-13], digest[:6])
	}
	return "idunify_tmp_" + runID + "_" + label
}

// StagedState names the table that holds a run's new state until it is committed.
func StagedState(runID string) string { return Scratch(runID, "state") }

// ScratchRun returns the run that a scratch table belongs to, or "" for any other table.
func ScratchRun(table string) string {
	if match := scratchName.FindStringSubmatch(table); match != nil {
		return match[1]
	}
	return ""
}

// IsInternal reports whether a table is the state, a commit, a lock or a run's scratch table.
func IsInternal(table string) bool {
	return table == StateTable || table == CommitTable || strings.HasPrefix(table, LockPrefix) || ScratchRun(table) != ""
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
