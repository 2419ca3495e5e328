package explain

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/diag"
	"github.com/idunify/idunify/internal/group"
	"github.com/idunify/idunify/internal/published"
)

// SeveralPeopleError refuses to take a group for one person.
type SeveralPeopleError struct {
	// Finding has lines for a terminal: the values of the first key, and the pins that would part them.
	Finding string
}

func (e *SeveralPeopleError) Error() string {
	return e.Finding + "\nIf they are one person, name each of those values, or give --whole-group."
}

// SeveralPeople words the refusal of a group that has several values of the id's first key, whose name it takes. It needs no engine.
// Members are the group's values, of which it needs only the first key's and those that are pinned. Pins are all of the id's.
// A value keeps the label that it is pinned to, unless a better value has taken that. Any other gets a new one, so the pins join nobody.
func SeveralPeople(firstKey string, members []group.Value, pins Pins) *SeveralPeopleError {
	values, given := ofFirstKey(members), map[string]bool{}
	var named []keyValue
	for _, value := range values {
		named = append(named, keyValue{firstKey, value.Text})
	}
	var rows []string
	for i, value := range values[:min(len(values), maxListed)] {
		pin := pinRow{named[i], pins[value]}
		if pin.Person == "" || given[pin.Person] {
			pin.Person = pins.unusedLabel(pin.keyValue)
			pins = pins.with(Pins{value: pin.Person})
		}
		given[pin.Person], rows = true, append(rows, "    "+pin.csv())
	}
	lines := slices.Concat([]string{
		fmt.Sprintf("the group may be several people, since it has %s values of %s: %s.", humanize.Comma(int64(len(values))), firstKey, inSentence(named)),
		"If so, put these rows into the id's pins, in place of any for the same values, and run:",
		"    " + csvLine(config.PinColumns...),
	}, rows)
	if len(values) > len(rows) {
		lines = append(lines, fmt.Sprintf("These are the first %d. So many are likelier joined by junk, which `idunify report` names.", len(rows)))
	}
	for _, label := range labelsLeftOver(members, pins, given) {
		lines = append(lines, fmt.Sprintf("Other values of the group are pinned to %q. Give that label to the %s that is theirs.", diag.Shortened(label), firstKey))
	}
	for i, line := range lines {
		lines[i] = diag.Printable(line)
	}
	return &SeveralPeopleError{strings.Join(lines, "\n")}
}

func ofFirstKey(members []group.Value) []group.Value {
	values := slices.DeleteFunc(slices.Clone(members), func(value group.Value) bool { return value.Key != 1 })
	slices.SortFunc(values, group.Compare)
	return values
}

func labelsLeftOver(members []group.Value, pins Pins, given map[string]bool) []string {
	labels := map[string]bool{}
	for _, member := range members {
		if label, isPinned := pins[member]; isPinned && member.Key != 1 && !given[label] {
			labels[label] = true
		}
	}
	return slices.Sorted(maps.Keys(labels))
}

// SeveralPublishedPeople returns what SeveralPeople does, with each label that the group has left to the value that it belongs with.
// Any other error is the engine's.
func SeveralPublishedPeople(ctx context.Context, result *published.Result, members []group.Value, pins Pins) error {
	values := ofFirstKey(members)
	if !slices.ContainsFunc(members, func(member group.Value) bool { return pins[member] != "" }) {
		return SeveralPeople(result.Keys[0].Name, members, pins)
	}
	var wanted Pins
	err := result.WithLinks(ctx, func(links *group.Links) {
		wanted = partedBy(result.ID, links, pins, values[:min(len(values), maxListed)])
	})
	if errors.Is(err, published.ErrTooTangled) {
		wanted = pins
	} else if err != nil {
		return err
	}
	return SeveralPeople(result.Keys[0].Name, members, wanted)
}
