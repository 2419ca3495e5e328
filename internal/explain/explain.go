// Package explain says which id a key value has, and which source rows made two values one person.
package explain

import (
	"context"
	"fmt"
	"slices"

	"github.com/idunify/idunify/internal/group"
	"github.com/idunify/idunify/internal/published"
)

// Explanation is the answer about one or two values.
type Explanation struct {
	result   *published.Result
	subjects []subject
	// heading and group are the first value's, or the one that both share. The group is nil if it is too large to read.
	heading published.Heading
	group   *group.Group
	// otherGroup is the second value's, if pins may be why it is another.
	otherGroup *group.Group
	pinned     []pinRow
	parting    []part
	shared     bool
	chain      []group.Step
	cut        *group.Cut
	notes      []string
}

// Explain looks up one or two values.
func Explain(ctx context.Context, result *published.Result, questions []Question, pins Pins) (*Explanation, error) {
	x := &Explanation{result: result}
	for _, question := range questions {
		found, err := lookUp(ctx, result, question)
		if err != nil {
			return nil, err
		}
		x.subjects = append(x.subjects, found)
	}
	if !x.Complete() {
		return x, nil
	}
	first, last := x.subjects[0], x.subjects[len(x.subjects)-1]
	common := slices.IndexFunc(first.groups, func(h published.Heading) bool { return slices.Contains(last.groups, h) })
	x.heading, x.shared = first.groups[max(common, 0)], common >= 0 && len(x.subjects) == 2
	headings := []published.Heading{x.heading}
	if common < 0 && len(pins) > 0 {
		headings = append(headings, last.groups[0])
	}
	groups, err := result.Groups(ctx, headings...)
	if err != nil {
		return nil, err
	}
	x.group = groups[0]
	if len(groups) > 1 {
		x.otherGroup = groups[1]
	}
	if x.group == nil {
		x.note("The group has more than %d key values, which is too large to read.", published.MaxGroupRead)
		return x, nil
	}
	x.notePins(pins)
	x.analyze(first.value, last.value)
	if x.shared && first.value != last.value {
		err = x.findParting(ctx, pins, first.value, last.value)
	}
	return x, err
}

// Complete reports whether every value has an id.
func (x *Explanation) Complete() bool {
	return !slices.ContainsFunc(x.subjects, func(s subject) bool { return s.groups == nil })
}

func (x *Explanation) note(format string, args ...any) {
	x.notes = append(x.notes, fmt.Sprintf(format, args...))
}

// analyze finds the chain and its weakest value, or for one value the group's.
func (x *Explanation) analyze(from, to group.Value) {
	if x.shared {
		var joined bool
		x.chain, joined = x.group.Chain(from, to)
		if !joined && x.pinned != nil {
			x.note("No rows join them: pins do.")
		} else if !joined {
			x.note("No rows of the enriched tables join them: the config has changed since the last run, or that run skipped the enrichments.")
		}
	}
	onChain := map[group.Value]bool{}
	for _, value := range x.path() {
		onChain[value] = true
	}
	for _, cut := range x.group.Cuts() {
		if onChain[cut.Value] || len(x.subjects) == 1 {
			x.cut = &cut
			return
		}
	}
}

// path is the values of the chain, from the first to the second.
func (x *Explanation) path() []group.Value {
	if !x.shared || x.chain == nil && x.subjects[0].value != x.subjects[1].value {
		return nil
	}
	path := []group.Value{x.subjects[0].value}
	for _, step := range x.chain {
		path = append(path, step.To)
	}
	return path
}

func (x *Explanation) keyName(value group.Value) string { return x.result.Keys[value.Key-1].Name }

func (x *Explanation) named(value group.Value) keyValue {
	return keyValue{x.keyName(value), value.Text}
}

// fix is the change to the config that makes a value invalid, and where its key is.
func (x *Explanation) fix(value group.Value) (line, place string) {
	key := x.result.Keys[value.Key-1]
	return key.Exclusion(value.Text), key.At.String()
}
