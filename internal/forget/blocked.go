package forget

import (
	"context"
	"database/sql"
	"maps"
	"slices"

	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/group"
	"github.com/idunify/idunify/internal/keyexpr"
	"github.com/idunify/idunify/internal/published"
)

// company is what the rows of a blocked value hold besides.
type company struct {
	keyValue, lentTo string
	// beside is another blocked value of a row that goes with this one, or "".
	beside string
	// neighboursID is the group of another value: one of the people's ids, any other text for someone else's, or "" for none.
	neighboursID string
	lastSeen     sql.NullInt64
}

func valueOf(keyValue string) group.Value {
	key, text := keyexpr.Split(keyValue)
	return group.Value{Key: key, Text: text}
}

// readBlocked gives the people the blocked values that share rows with them alone, and those that are lent to them.
func (f finder) readBlocked(ctx context.Context, people []*Person) error {
	owners := byID(people)
	if !f.Has(f.Output(config.BlockedKeys)) || len(owners) == 0 {
		return nil
	}
	companies := map[string][]company{}
	for _, table := range f.Tables {
		keyed, err := f.ReadKeyedRows(ctx, f.ID, table)
		if err != nil {
			return err
		}
		rows, err := published.Ask(ctx, f.Result, "company of blocked values", struct {
			listed[string]
			Rows     published.KeyedRows
			KeyValue keyexpr.Stored
			HasLoans bool
		}{
			listed[string]{f.Result, slices.Sorted(maps.Keys(owners))}, keyed,
			keyexpr.Renumbered("id_key_type", "id", f.ID, f.ID), f.HasColumn(config.BlockedKeys, "lent_to"),
		}, func(c *company) []any { return []any{&c.keyValue, &c.lentTo, &c.beside, &c.neighboursID, &c.lastSeen} })
		if err != nil {
			return err
		}
		for _, row := range rows {
			companies[row.keyValue] = append(companies[row.keyValue], row)
		}
	}
	for _, keyValue := range slices.Sorted(maps.Keys(companies)) {
		assign(valueOf(keyValue), companies[keyValue], owners)
	}
	return nil
}

func assign(value group.Value, companies []company, owners map[string]*Person) {
	var holder *Person
	isShared := false
	for _, c := range companies {
		isShared = isShared || c.neighboursID != "" && owners[c.neighboursID] == nil
		if owners[c.neighboursID] != nil && (holder == nil || c.neighboursID < holder.ID) {
			holder = owners[c.neighboursID]
		}
	}
	switch borrower := owners[companies[0].lentTo]; {
	case holder != nil && !isShared:
		holder.Values = append(holder.Values, value)
	case borrower != nil:
		holder, borrower.Lent = borrower, append(borrower.Lent, value)
		for _, c := range companies {
			if c.beside != "" && !slices.Contains(borrower.Beside, valueOf(c.beside)) {
				borrower.Beside = append(borrower.Beside, valueOf(c.beside))
			}
		}
	default:
		return
	}
	for _, c := range companies {
		holder.noteRow(c.lastSeen)
	}
}
