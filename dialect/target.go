// Package dialect holds all that differs between Trino, Presto and DuckDB, and between their connectors:
// quoting, types, spellings and abilities. A further engine is a further file here.
package dialect

import (
	"cmp"

	"github.com/idunify/idunify/internal/diag"
)

// Target is an engine, and the connector that holds the output tables.
type Target struct {
	Dialect   string
	Connector string // empty for DuckDB
	Can       Features
	// TimestampDigits is the one precision of the connector's timestamps, or 0 if it stores any.
	TimestampDigits int

	spelling *spelling
	storage  *storage
}

// Features says what a target can do. Each is named for the choice that it makes, and none selects a spelling.
// Code outside this package asks these, never the target's name.
type Features struct {
	Transactions     bool // publish all tables in one transaction
	PatchInPlace     bool // delete and update an output's rows, rather than copy the others
	PatchByMerge     bool // swap an output's rows by one MERGE, rather than copy the others
	ReplaceTable     bool // replace a table in one step, so that readers never miss it
	RenameTable      bool // give a table a free name
	Merge            bool // add rows by MERGE, which fails beside another change to the table
	ViewComments     bool // give a view a comment
	ExpireSnapshots  bool // remove a table's old versions by ALTER TABLE
	Vacuum           bool // remove them by a procedure
	AwaitWrites      bool // let a write into an output end, rather than cancel it: cut off as it commits, it may delete the files that it added
	CommentInCreate  bool // give a table its comment as it is created
	ListComments     bool // read all tables' comments in one query
	AddColumns       bool // add a column to a table that exists
	MemoryCatalog    bool // hold scratch tables in an attached in-memory database
	SortKeys         bool // pack an ORDER BY into one value, so that an aggregate can stand in for a window
	SharedSubqueries bool // compute a WITH query once however often it is used, so that joins can stand in for windows
	// Deprecated: MixedCaseNames selects nothing; how names are compared is a spelling.
	MixedCaseNames bool
	Backtracking   bool // match any pattern itself, by backtracking without a time limit
	// Stages is how many stages a statement may take, with room to spare.
	Stages int
}

// WidestMerge is the most columns of a table that a MERGE is sent for. Trino compiles a row into one method, which is too large at about 250.
const WidestMerge = 150

// New returns the target for a dialect (trino, presto or duckdb) and a connector (hive, iceberg, delta, plain or td).
// Empty names mean trino and hive.
func New(dialect, connector string) (Target, error) {
	switch dialect {
	case "", "trino":
		return trinoTarget().on(cmp.Or(connector, "hive"))
	case "presto":
		return prestoTarget(cmp.Or(connector, "hive"))
	case "duckdb":
		return duckDBTarget(connector)
	}
	return Target{}, diag.Errorf("unknown dialect %q; %s", dialect, diag.Suggest(dialect, []string{"trino", "presto", "duckdb"}))
}
