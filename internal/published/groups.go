package published

import (
	"context"
	"database/sql"
	"slices"

	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/engine"
	"github.com/idunify/idunify/internal/group"
	"github.com/idunify/idunify/internal/keyexpr"
)

// MaxGroupRead is how many key values a group may have and still be read into memory.
const MaxGroupRead = 1_000_000

// Heading is what is known of a group without reading it.
type Heading struct {
	ID     string
	Leader group.Value
	Size   int64
}

// Fields are the cells of a query for headings.
func (h *Heading) Fields() []any { return []any{&h.ID, &h.Leader.Key, &h.Leader.Text, &h.Size} }

// chosen is the data of the templates that read some groups.
type chosen struct {
	*Result
	Leaders []group.Value
}

// Groups reads groups with the rows that hold them together, in one pass over each table.
// One of more than MaxGroupRead values is nil.
func (r *Result) Groups(ctx context.Context, headings ...Heading) ([]*group.Group, error) {
	groups, wanted := make([]*group.Group, len(headings)), chosen{Result: r}
	byLeader := map[group.Value]*group.Group{}
	for i, heading := range headings {
		if heading.Size <= MaxGroupRead {
			groups[i] = group.New()
			byLeader[heading.Leader], wanted.Leaders = groups[i], append(wanted.Leaders, heading.Leader)
		}
	}
	if wanted.Leaders == nil {
		return groups, nil
	}
	err := r.Engine.Each(ctx, engine.SQL(r.Engine.SQL.Render("explain/members", wanted)), func(row engine.Row) error {
		var leader, member group.Value
		err := row.Scan(&leader.Key, &leader.Text, &member.Key, &member.Text)
		if err == nil {
			byLeader[leader].AddValue(member)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	// A child id inherits its ancestors' links, so their rows count too, each as that ancestor reads them.
	for _, id := range config.ParentsFirst(r.ID) {
		for _, table := range id.Tables {
			err := wanted.eachRow(ctx, id, table, func(row group.Row, values []group.Value) {
				for _, g := range byLeader {
					g.AddRow(row, values)
				}
			})
			if err != nil {
				return nil, err
			}
		}
	}
	return groups, nil
}

// keyColumn is a column's normalized text, with its key's number in the result's id and in the id that reads it.
type keyColumn struct {
	Text        string
	Key, OwnKey int
}

// eachRow visits the distinct combinations of two or more members that a table has.
// A value that is in a group has passed its key's filters, so they need not be applied again.
func (c chosen) eachRow(ctx context.Context, id *config.ID, table *config.Table, visit func(group.Row, []group.Value)) error {
	own := slices.DeleteFunc(slices.Clone(table.KeyColumns), func(column config.KeyColumn) bool { return id.KeyNumber(column.Key) == 0 })
	if len(own) < 2 {
		return nil
	}
	data := struct {
		chosen
		Source, Blocked string
		Time            keyexpr.Cell
		Columns         []keyColumn
	}{chosen: c}
	reader := keyexpr.Reader{SQL: c.Engine.SQL}
	for _, key := range own {
		found, err := c.Enriched(table, key.Name)
		if err != nil {
			return err
		}
		column, _ := found.Column(key.Name)
		data.Source, data.Time = found.SQL(), keyexpr.TimeOf(table, found)
		data.Columns = append(data.Columns, keyColumn{reader.Normalized(keyexpr.CellOf(column), key.Key), c.KeyNumber(key.Key), id.KeyNumber(key.Key)})
	}
	if blocked := id.Output(config.BlockedKeys); c.Has(blocked) && len(c.Parents) > 0 {
		data.Blocked = c.Schema.Table(blocked)
	}
	return c.Engine.Each(ctx, engine.SQL(c.Engine.SQL.Render("explain/rows", data)), func(cells engine.Row) error {
		row, texts := group.Row{Table: table.Alias}, make([]sql.NullString, len(own))
		fields := []any{&row.Time, &row.Count}
		for i := range texts {
			fields = append(fields, &texts[i])
		}
		if err := cells.Scan(fields...); err != nil {
			return err
		}
		var values []group.Value
		for i, text := range texts {
			if text.Valid {
				values = append(values, group.Value{Key: data.Columns[i].Key, Text: text.String})
			}
		}
		visit(row, values)
		return nil
	})
}
