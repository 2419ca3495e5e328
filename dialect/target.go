// Package dialect knows how Trino, Presto and DuckDB spell things, and what each connector can do.
package dialect

import (
	"fmt"
	"strings"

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
}

// Features says what a target can do. Code outside this package asks these, never the target's name.
type Features struct {
	Transactions    bool // change, drop and rename several tables at once
	ReplaceTable    bool // replace a table in one step, so that readers never miss it
	CommentInCreate bool
	ListComments    bool // read all tables' comments in one query
	AddColumns      bool
	MemoryCatalog   bool // hold scratch tables in an attached in-memory database
	SortKeys        bool // pack an ORDER BY into one value, so that an aggregate can stand in for a window
	MixedCaseNames  bool // the catalog keeps the letter case of names
	Backtracking    bool // its regexp engine backtracks, without a time limit
	// Stages is how many stages a statement may take, with room to spare.
	Stages int
}

// New returns the target for a dialect (trino, presto or duckdb) and a connector (hive, iceberg, plain or td).
// Empty names mean trino and hive.
func New(dialect, connector string) (Target, error) {
	target := Target{Dialect: dialect, Connector: connector}
	switch dialect {
	case "", "trino":
		target.Dialect, target.spelling = "trino", &trino
		target.Can = Features{CommentInCreate: true, ListComments: true, Backtracking: true, Stages: 80}
	case "presto":
		target.spelling = &trino
		target.Can = Features{CommentInCreate: true, Backtracking: true, Stages: 80}
	case "duckdb":
		if connector != "" && connector != "plain" {
			return Target{}, diag.Errorf("DuckDB has no connector %q; leave --connector out", connector)
		}
		return Target{Dialect: dialect, spelling: &duckDB, Can: Features{
			Transactions: true, ListComments: true, AddColumns: true, MemoryCatalog: true, SortKeys: true, MixedCaseNames: true, Stages: 200,
		}}, nil
	default:
		return Target{}, diag.Errorf("unknown dialect %q; %s", dialect, diag.Suggest(dialect, []string{"trino", "presto", "duckdb"}))
	}
	switch connector {
	case "", "hive":
		target.Connector, target.TimestampDigits, target.Can.AddColumns = "hive", 3, true
	case "td":
		target.TimestampDigits, target.Can.AddColumns = 3, true
	case "iceberg":
		target.TimestampDigits, target.Can.AddColumns, target.Can.ReplaceTable = 6, true, target.Dialect == "trino"
	case "plain":
	default:
		return Target{}, diag.Errorf("unknown connector %q; %s", connector, diag.Suggest(connector, []string{"hive", "iceberg", "plain", "td"}))
	}
	return target, nil
}

// Name quotes an identifier, or the parts of a qualified one. Empty parts are left out.
func Name(parts ...string) string {
	var quoted []string
	for _, part := range parts {
		if part != "" {
			quoted = append(quoted, `"`+strings.ReplaceAll(part, `"`, `""`)+`"`)
		}
	}
	return strings.Join(quoted, ".")
}

// Literal quotes a text. The result is always one line.
func (t Target) Literal(text string) string {
	if strings.ContainsFunc(text, isControl) {
		return t.spelling.escapedLiteral(text)
	}
	return quote(text)
}

func quote(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }

func isControl(r rune) bool {
	return r < ' ' || 0x7f <= r && r <= 0x9f || r == '\u2028' || r == '\u2029'
}

// buckets is the WITH clause that buckets a table, or "" if the connector has none.
func (t Target) buckets(column string, count int) string {
	switch {
	case column == "":
	case t.Connector == "hive":
		return fmt.Sprintf("WITH (bucketed_by = ARRAY[%s], bucket_count = %d)", quote(column), count)
	case t.Connector == "td":
		return fmt.Sprintf("WITH (bucketed_on = ARRAY[%s], bucket_count = %d)", quote(column), count)
	case t.Connector == "iceberg":
		return fmt.Sprintf("WITH (partitioning = ARRAY[%s])", quote(fmt.Sprintf("bucket(%s, %d)", column, count)))
	}
	return ""
}
