package published

import (
	"context"
	"encoding/json"

	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/engine"
	"github.com/idunify/idunify/internal/group"
	"github.com/idunify/idunify/internal/keyexpr"
	"github.com/idunify/idunify/internal/sqltype"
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
	IDs     []string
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
			wanted.IDs = append(wanted.IDs, heading.ID)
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

// eachRow visits the distinct combinations of two or more members that a table has.
func (c chosen) eachRow(ctx context.Context, id *config.ID, table *config.Table, visit func(group.Row, []group.Value)) error {
	rows, err := c.readKeyedRows(ctx, id, table, c.validElsewhere)
	if err != nil {
		return err
	}
	data := struct {
		chosen
		KeyedRows
		ByID                 bool
		Blocked              string
		Member, BlockedValue keyexpr.Stored
	}{chosen: c, KeyedRows: rows, Member: keyexpr.Renumbered("follower_ns", "follower_id", c.ID, c.ID), BlockedValue: keyexpr.Renumbered("id_key_type", "id", id, c.ID)}
	if !rows.canLink() {
		return nil
	}
	// Under do_not_merge_key, or as an ancestor reads it, a row may join a group's values and not have its id.
	if c.TrustEnrichedIDs && !c.DoNotMerge && id == c.ID {
		_, data.ByID = sqltype.Find(c.columns[table.Enriched()], c.Name)
	}
	if blocked := id.Output(config.BlockedKeys); c.Has(blocked) && len(c.Parents) > 0 {
		data.Blocked = c.Schema.Table(blocked)
	}
	return c.Engine.Each(ctx, engine.SQL(c.Engine.SQL.Render("explain/rows", data)), func(cells engine.Row) error {
		row, array := group.Row{Table: table.Alias}, ""
		var keyValues []string
		if err := cells.Scan(&row.Time, &row.Count, &array); err != nil {
			return err
		}
		if err := json.Unmarshal([]byte(array), &keyValues); err != nil {
			return err
		}
		values := make([]group.Value, len(keyValues))
		for i, keyValue := range keyValues {
			values[i] = valueOf(keyValue)
		}
		visit(row, values)
		return nil
	})
}
