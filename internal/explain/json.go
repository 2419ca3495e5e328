package explain

import (
	"fmt"

	"github.com/idunify/idunify/internal/diag"
)

// Answer is what `explain --format json` prints.
type Answer struct {
	ID        *string    `json:"id"`
	Leader    *keyValue  `json:"leader,omitempty"`
	GroupSize int64      `json:"group_size,omitempty"`
	Values    []asked    `json:"values"`
	Path      []keyValue `json:"path"`
	// Rows[i] joins Path[i] to Path[i+1].
	Rows  []sourceRow `json:"rows"`
	Cut   *cut        `json:"cut,omitempty"`
	Group []keyValue  `json:"group,omitempty"`
	// Pins are those of the first value's group, and Parting those that would part two values.
	Pins    []pinRow `json:"pins,omitempty"`
	Parting []part   `json:"parting,omitempty"`
	Notes   []string `json:"notes,omitempty"`
}

type keyValue struct {
	Key   string `json:"key"`
	Value string `json:"value"`
}

func (v keyValue) String() string { return fmt.Sprintf("%s %q", v.Key, diag.Shortened(v.Value)) }

type asked struct {
	keyValue
	ID     *string      `json:"id"`
	Status string       `json:"status"`
	Reason string       `json:"reason,omitempty"`
	LentTo string       `json:"lent_to,omitempty"`
	Steps  []stepResult `json:"steps,omitempty"`
}

type sourceRow struct {
	Table string `json:"table"`
	Time  *int64 `json:"time"`
	Count int64  `json:"count"`
}

type cut struct {
	keyValue
	Pieces   int    `json:"pieces"`
	Detached int    `json:"detached"`
	Fix      string `json:"fix"`
}

// Answer is the explanation for programs.
func (x *Explanation) Answer() Answer {
	answer := Answer{Path: []keyValue{}, Rows: []sourceRow{}, Notes: x.notes, Pins: x.pinned, Parting: x.parting}
	for i, s := range x.subjects {
		value := keyValue{x.result.Name, s.askedID}
		if s.askedID == "" {
			value = x.named(s.value)
		}
		answer.Values = append(answer.Values, asked{keyValue: value, LentTo: s.lentTo, Status: s.status, Reason: s.reason, Steps: s.way})
		if s.groups != nil {
			answer.Values[i].ID = &s.groups[0].ID
		}
	}
	answer.ID = answer.Values[0].ID
	if answer.ID != nil {
		own := x.subjects[0].groups[0]
		answer.Leader, answer.GroupSize = new(x.named(own.Leader)), own.Size
	}
	for _, value := range x.path() {
		answer.Path = append(answer.Path, x.named(value))
	}
	for _, step := range x.chain {
		answer.Rows = append(answer.Rows, sourceRow{step.Row.Table, step.Row.Time, step.Row.Count})
	}
	if x.cut != nil {
		fix, _ := x.fix(x.cut.Value)
		answer.Cut = &cut{x.named(x.cut.Value), x.cut.Pieces, x.cut.Detached, fix}
	}
	if len(x.subjects) == 1 && x.group != nil {
		for _, value := range x.group.Values() {
			answer.Group = append(answer.Group, x.named(value))
		}
	}
	return answer
}
