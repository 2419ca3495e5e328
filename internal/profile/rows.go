package profile

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"math"
	"slices"

	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/keyexpr"
	"github.com/idunify/idunify/internal/published"
	"github.com/idunify/idunify/internal/sqltype"
	"github.com/idunify/idunify/internal/transfer"
)

// Table holds a person's rows of one table, the latest first.
type Table struct {
	Name string
	Rows []Row
	// Count is how many rows the person has there, read or not.
	Count int64
}

// Row is a row of a master or an enriched table.
type Row struct {
	Time  *int64 // nil in a master table, and where the source has none
	Cells []Cell
}

// Cell is a column's value, as `export --format jsonl` spells it.
type Cell struct {
	Name string
	JSON json.RawMessage
}

// IsNull reports whether the cell holds nothing.
func (c Cell) IsNull() bool { return string(c.JSON) == "null" }

// Text is a text without its quotes, "" for NULL, and the JSON of anything else.
func (c Cell) Text() string {
	var text string
	if err := json.Unmarshal(c.JSON, &text); err != nil {
		return string(c.JSON)
	}
	return text
}

// The columns that the "rows of person" template adds.
const (
	timeColumn  = "idunify_row_time"
	countColumn = "idunify_row_count"
)

// rowsOfPerson is the data of the template of that name.
type rowsOfPerson struct {
	Table, IDColumn, Person string
	Time                    keyexpr.Cell
	Limit                   int
	// ByValues, if set, finds the rows by their key values, and not by their ids alone.
	ByValues *published.LinkingRows
	Lookup   string
	Member   keyexpr.Stored
}

func (rowsOfPerson) TimeColumn() string  { return timeColumn }
func (rowsOfPerson) CountColumn() string { return countColumn }

func (r reader) masters(ctx context.Context) (Masters, error) {
	var names []string
	for _, master := range r.config.Masters {
		if master.ID == r.ID {
			names = append(names, master.Name)
		}
	}
	if names == nil {
		return nil, nil
	}
	columns, err := r.Engine.Columns(ctx, r.Schema, names)
	if err != nil {
		return nil, err
	}
	var masters Masters
	for _, name := range names {
		if _, isPublished := sqltype.Find(columns[name], r.Name); !isPublished {
			continue
		}
		table, err := r.rows(ctx, name, columns[name], rowsOfPerson{Table: r.Schema.Table(name), IDColumn: r.Name, Person: r.Person})
		if err != nil {
			return nil, err
		}
		if table.Rows != nil {
			masters = append(masters, Master{name, table.Rows[0]})
		}
	}
	return masters, nil
}

// idsSuffice reports whether the rows that have the person's id are just the person's own. One that has it by a loan,
// by a value that others claim too, or from before an append-only run, may be a stranger's.
func (r reader) idsSuffice(ctx context.Context) (bool, error) {
	if r.TrustEnrichedIDs {
		counts, err := published.Ask(ctx, r.Result, "values not of person alone", r, func(n *int64) []any { return []any{n} })
		if err != nil || counts[0] == 0 {
			return err == nil, err
		}
	}
	if r.whyRowsMislead != "" {
		return false, &published.StaleError{Reason: r.whyRowsMislead + ", so the person's rows can't be told from other people's"}
	}
	return false, nil
}

// ownRows are those whose leader is a value of the person alone.
func (r reader) ownRows(ctx context.Context, table *config.Table, idsSuffice bool, limit int) (Table, error) {
	found, err := r.Enriched(table, r.Name)
	if err != nil {
		return Table{}, err
	}
	wanted := rowsOfPerson{Table: found.SQL(), IDColumn: r.Name, Person: r.Person, Time: keyexpr.Reader{SQL: r.Engine.SQL}.TimeOf(table, found), Limit: limit}
	if !idsSuffice {
		linking, err := r.ReadLinkingRows(ctx, table)
		if err != nil {
			return Table{}, err
		}
		if r.TrustEnrichedIDs {
			linking.OnlyID = r.Person
		}
		wanted.ByValues, wanted.Lookup, wanted.Member = &linking, r.Lookup, keyexpr.Renumbered("id_key_type", "id", r.ID, r.ID)
	}
	return r.rows(ctx, table.Alias, found.Columns, wanted)
}

func (r reader) rows(ctx context.Context, name string, columns []sqltype.Column, wanted rowsOfPerson) (Table, error) {
	var lines bytes.Buffer
	added := []sqltype.Column{{Name: timeColumn, Type: sqltype.Bigint}, {Name: countColumn, Type: sqltype.Bigint}}
	own := transfer.Table{Engine: r.Engine, SQL: r.Engine.SQL.Render("rows of person", wanted), Columns: slices.Concat(columns, added)}
	if err := own.WriteJSONLines(ctx, &lines); err != nil {
		return Table{}, err
	}
	table := Table{Name: name}
	// Sorted lines give rows of one time the same order on every engine.
	for _, line := range slices.SortedFunc(bytes.Lines(lines.Bytes()), bytes.Compare) {
		var cells map[string]json.RawMessage
		if err := json.Unmarshal(line, &cells); err != nil {
			return Table{}, err
		}
		var row Row
		if err := errors.Join(json.Unmarshal(cells[timeColumn], &row.Time), json.Unmarshal(cells[countColumn], &table.Count)); err != nil {
			return Table{}, err
		}
		for _, column := range columns {
			row.Cells = append(row.Cells, Cell{column.Name, cells[column.Name]})
		}
		table.Rows = append(table.Rows, row)
	}
	slices.SortStableFunc(table.Rows, LatestFirst)
	return table, nil
}

// LatestFirst orders rows by their time. Those without one come last.
func LatestFirst(a, b Row) int {
	never := new(int64(math.MinInt64))
	return cmp.Compare(*cmp.Or(b.Time, never), *cmp.Or(a.Time, never))
}
