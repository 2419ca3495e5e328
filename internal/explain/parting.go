package explain

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/diag"
	"github.com/idunify/idunify/internal/group"
	"github.com/idunify/idunify/internal/published"
)

// part is a pin that would help to part two values, with the group that its label would then have.
type part struct {
	Pin pinRow `json:"pin"`
	// Replaces is the label of the pin that the value has now, if that is another.
	Replaces string     `json:"replaces,omitempty"`
	Values   []keyValue `json:"values"`
	// Taken are those of the values that other people have now.
	Taken []keyValue `json:"taken,omitempty"`
}

// partedBy returns the pins with one more for each of some values, so that each is a person of its own.
func partedBy(id *config.ID, links *group.Links, pins Pins, values []group.Value) Pins {
	heirs := links.Forecast(pins).Heirs(values)
	wanted := pins.with(heirs)
	for _, value := range values {
		if heirs[value] == "" {
			wanted[value] = wanted.unusedLabel(keyValue{id.Keys[value.Key-1].Name, value.Text})
		}
	}
	return wanted
}

// findParting pins each of two values to a person of its own, and works out what the next run would make of that.
func (x *Explanation) findParting(ctx context.Context, pins Pins, ends ...group.Value) error {
	err := x.result.WithLinks(ctx, func(links *group.Links) {
		wanted := partedBy(x.result.ID, links, pins, ends)
		forecast := links.Forecast(wanted)
		x.parting = nil
		for _, end := range ends {
			x.parting = append(x.parting, x.partOf(pinRow{x.named(end), wanted[end]}, pins[end], forecast.Person(wanted[end])))
		}
	})
	if errors.Is(err, published.ErrTooTangled) {
		x.parting = nil
		x.note("What pins would do to them can't be worked out: %s.", err)
		return nil
	}
	if parent := x.ancestorWithSamePins(); parent != nil {
		x.note("%s reads these pins too, and %s is built on it. The two will be parted, but other values may go elsewhere than is shown.", parent.Name, x.result.Name)
	}
	return err
}

func (x *Explanation) ancestorWithSamePins() *config.ID {
	own := x.result.Pins
	for _, id := range config.ParentsFirst(x.result.Parents...) {
		if own != nil && id.Pins != nil && id.Pins.Catalog == own.Catalog && id.Pins.Database == own.Database && id.Pins.Name == own.Name {
			return id
		}
	}
	return nil
}

func (x *Explanation) partOf(pin pinRow, labelNow string, values []group.Value) part {
	one := part{Pin: pin}
	if labelNow != pin.Person {
		one.Replaces = labelNow
	}
	for _, value := range values {
		one.Values = append(one.Values, x.named(value))
		if !x.group.Has(value) {
			one.Taken = append(one.Taken, x.named(value))
		}
	}
	return one
}

// Warnings say what the pin would undo.
func (p part) Warnings() []string {
	var warnings []string
	if p.Replaces != "" {
		warnings = append(warnings, fmt.Sprintf("The pin that says that %s is person %q must go.", p.Pin.keyValue, diag.Shortened(p.Replaces)))
	}
	if p.Taken != nil {
		warnings = append(warnings, fmt.Sprintf("Person %q would take %s from somebody else.", diag.Shortened(p.Pin.Person), inSentence(p.Taken)))
	}
	return warnings
}

func inSentence(values []keyValue) string {
	var texts []string
	for _, value := range values[:min(len(values), maxInSentence)] {
		texts = append(texts, value.String())
	}
	if len(values) > maxInSentence {
		texts = append(texts, "and "+humanize.Comma(int64(len(values)-maxInSentence))+" more")
	}
	return strings.Join(texts, ", ")
}

func (x *Explanation) writeParting(line func(string, ...any)) {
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
		line("Person %q would have %s.", diag.Shortened(one.Pin.Person), inSentence(one.Values))
		for _, warning := range one.Warnings() {
			line("  %s", warning)
		}
	}
}

// PartingRows are the pins that would part two values of one group, as lines of CSV without a header.
func (x *Explanation) PartingRows() []string {
	var rows []string
	for _, one := range x.parting {
		rows = append(rows, one.Pin.csv())
	}
	return rows
}
