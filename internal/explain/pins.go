package explain

import (
	"context"
	"encoding/csv"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/diag"
	"github.com/idunify/idunify/internal/group"
	"github.com/idunify/idunify/internal/keyexpr"
	"github.com/idunify/idunify/internal/normalize"
	"github.com/idunify/idunify/internal/published"
	"github.com/idunify/idunify/internal/source"
)

// Pins holds the label of each pinned value.
type Pins map[group.Value]string

// ReadPins reads an id's table of pins as it is now. A value counts as it is written if that is in the graph, and otherwise as its key's steps leave it.
func ReadPins(ctx context.Context, result *published.Result, table source.Table) (Pins, error) {
	data := struct {
		Table, Lookup string
		Cells         []keyexpr.Cell
	}{Table: table.SQL(), Lookup: result.Lookup}
	for _, name := range config.PinColumns {
		column, _ := table.Column(name)
		data.Cells = append(data.Cells, keyexpr.CellOf(column))
	}
	rows, err := published.Ask(ctx, result, "all pins", data, func(row *pinRow) []any { return []any{&row.Key, &row.Value, &row.Person} })
	if err != nil {
		return nil, err
	}
	written, err := published.Ask(ctx, result, "values written in pins", data, func(v *group.Value) []any { return []any{&v.Key, &v.Text} })
	if err != nil {
		return nil, err
	}
	slices.SortFunc(written, group.Compare)
	pins := Pins{}
	for _, row := range rows {
		index := slices.IndexFunc(result.Keys, func(key *config.Key) bool { return key.Name == diag.Fold(strings.TrimSpace(row.Key)) })
		if index < 0 {
			continue
		}
		value := group.Value{Key: index + 1, Text: row.Value}
		if _, isInGraph := slices.BinarySearchFunc(written, value, group.Compare); !isInGraph {
			value.Text = normalize.Apply(result.Keys[index].Normalize, row.Value)
		}
		pins[value] = row.Person
	}
	return pins, nil
}

// unusedLabel names a person after a value. No pin has that label, since it would join two people.
func (pins Pins) unusedLabel(value keyValue) string {
	used, label := slices.Collect(maps.Values(pins)), value.Key+":"+value.Value
	for n := 2; slices.Contains(used, label); n++ {
		label = fmt.Sprintf("%s:%s (%d)", value.Key, value.Value, n)
	}
	return label
}

// with returns the pins after some more have taken the place of those for the same values.
func (pins Pins) with(more Pins) Pins {
	all := Pins{}
	maps.Copy(all, pins)
	maps.Copy(all, more)
	return all
}

// notePins says what the pins have decided about the values that were asked about.
func (x *Explanation) notePins(pins Pins) {
	for _, value := range x.group.Values() {
		if label, isPinned := pins[value]; isPinned {
			x.pinned = append(x.pinned, pinRow{x.named(value), label})
		}
	}
	if x.otherGroup != nil {
		for _, value := range x.otherGroup.Values() {
			if label, isPinned := pins[value]; isPinned && x.pinned != nil && label != x.pinned[0].Person {
				x.note("Pins keep them apart: %s is pinned to %q, and %s %q to %q.", x.quoted(value), label, x.pinned[0].Key, x.pinned[0].Value, x.pinned[0].Person)
				break
			}
		}
	}
}

// pinRow is a row of a table of pins.
type pinRow struct {
	keyValue
	Person string `json:"person"`
}

func (x *Explanation) writePins(line func(string, ...any)) {
	for _, pin := range x.pinned[:min(len(x.pinned), maxInSentence)] {
		line("A pin says that %s %q is person %q.", pin.Key, diag.Shortened(pin.Value), diag.Shortened(pin.Person))
	}
}

func (p pinRow) csv() string { return csvLine(p.Key, p.Value, p.Person) }

func csvLine(cells ...string) string {
	var line strings.Builder
	_ = csv.NewWriter(&line).WriteAll([][]string{cells}) // a Builder can't fail
	return strings.TrimSuffix(line.String(), "\n")
}
