package explain

import (
	"context"
	"encoding/csv"
	"maps"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/diag"
	"github.com/idunify/idunify/internal/group"
	"github.com/idunify/idunify/internal/keyexpr"
	"github.com/idunify/idunify/internal/normalize"
	"github.com/idunify/idunify/internal/published"
	"github.com/idunify/idunify/internal/source"
)

// Pins holds the label of each pinned value, both as it is written and as its key's steps leave it.
type Pins map[group.Value]string

// ReadPins reads an id's table of pins as it is now.
func ReadPins(ctx context.Context, result *published.Result, table source.Table) (Pins, error) {
	cells := make([]keyexpr.Cell, len(config.PinColumns))
	for i, name := range config.PinColumns {
		column, _ := table.Column(name)
		cells[i] = keyexpr.CellOf(column)
	}
	rows, err := published.Ask(ctx, result, "all pins", struct {
		Table string
		Cells []keyexpr.Cell
	}{table.SQL(), cells}, func(row *[3]string) []any { return []any{&row[0], &row[1], &row[2]} })
	pins, asWritten := Pins{}, Pins{}
	for _, row := range rows {
		for i, key := range result.Keys {
			if key.Name == diag.Fold(strings.TrimSpace(row[0])) {
				asWritten[group.Value{Key: i + 1, Text: row[1]}] = row[2]
				pins[group.Value{Key: i + 1, Text: normalize.Apply(key.Normalize, row[1])}] = row[2]
			}
		}
	}
	maps.Copy(pins, asWritten)
	return pins, err
}

// notePins says what the pins have decided about the values that were asked about.
func (x *Explanation) notePins(pins Pins) {
	for _, value := range x.group.Values() {
		if label, isPinned := pins[value]; isPinned {
			x.pinned = append(x.pinned, pinRow{keyValue{x.keyName(value), value.Text}, label})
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

// part is a pin that would help to part two values, with the values that would go with it.
type part struct {
	Pin    pinRow     `json:"pin"`
	Values []keyValue `json:"values"`
}

// findParting pins each of two values to a person of its own. The first keeps the label that the group has.
func (x *Explanation) findParting(pins Pins, first, second group.Value) {
	wanted := maps.Clone(pins)
	if wanted == nil {
		wanted = Pins{}
	}
	wanted[first], wanted[second] = x.keyName(first)+":"+first.Text, x.keyName(second)+":"+second.Text
	if x.pinned != nil && x.pinned[0].Person != wanted[second] {
		wanted[first] = x.pinned[0].Person
	}
	labels := x.group.Labelled(wanted)
	for _, pinned := range []group.Value{first, second} {
		one := part{Pin: pinRow{keyValue{x.keyName(pinned), pinned.Text}, wanted[pinned]}}
		for _, value := range x.group.Values() {
			if labels[value] == wanted[pinned] {
				one.Values = append(one.Values, keyValue{x.keyName(value), value.Text})
			}
		}
		x.parting = append(x.parting, one)
	}
}

func (x *Explanation) writePins(line func(string, ...any)) {
	const shown = 10
	for _, pin := range x.pinned[:min(len(x.pinned), shown)] {
		line("A pin says that %s %q is person %q.", pin.Key, diag.Shortened(pin.Value), diag.Shortened(pin.Person))
	}
	if x.parting == nil {
		return
	}
	line("")
	if table := x.result.Pins; table != nil {
		line("If they are two people, put these rows into %s.%s, in place of any for the same values:", table.Database, table.Name)
	} else {
		line("If they are two people, give %s (%s) a table of pins with these rows:", x.result.Name, x.result.At)
	}
	line("    %s", csvLine(config.PinColumns...))
	for _, row := range x.PartingRows() {
		line("    %s", row)
	}
	for _, one := range x.parting {
		var values []string
		for _, value := range one.Values[:min(len(one.Values), shown)] {
			values = append(values, value.String())
		}
		if len(one.Values) > shown {
			values = append(slices.Clip(values), "and "+humanize.Comma(int64(len(one.Values)-shown))+" more")
		}
		line("Person %q would have %s.", diag.Shortened(one.Pin.Person), strings.Join(values, ", "))
	}
}

// PartingRows are the pins that would part two values of one group, as lines of CSV without a header.
func (x *Explanation) PartingRows() []string {
	var rows []string
	for _, one := range x.parting {
		rows = append(rows, csvLine(one.Pin.Key, one.Pin.Value, one.Pin.Person))
	}
	return rows
}

func csvLine(cells ...string) string {
	var line strings.Builder
	_ = csv.NewWriter(&line).WriteAll([][]string{cells}) // a Builder can't fail
	return strings.TrimSuffix(line.String(), "\n")
}
