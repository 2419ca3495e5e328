package run

import (
	"context"
	"fmt"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/idunify/idunify/internal/bind"
	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/diag"
	"github.com/idunify/idunify/internal/group"
	"github.com/idunify/idunify/internal/keyexpr"
	"github.com/idunify/idunify/internal/plan"
	"github.com/idunify/idunify/internal/state"
)

// reviewer asks about one id that has been built.
type reviewer struct {
	*walk
	id        *config.ID
	task      string
	binder    bind.Binder
	followUps map[plan.FollowUp]plan.SQL
}

// findings is the answer to a review.
type findings struct {
	// groupsOfSize counts the groups by their number of key values, and changed the previous ids by kind of change.
	groupsOfSize                           map[int64]int64
	changed                                map[string]int64
	distinctValues, placeholders, idlePins int64
	movedInTable                           map[int]bool
}

// review learns what building an id found, warns of a suspicious group, and checks the guards.
func (w *walk) review(ctx context.Context, task string, binder bind.Binder, question plan.Step) error {
	id, _ := w.config.FindID(question.Asks.ID) // the plan was made from this config
	r := reviewer{w, id, task, binder, question.Asks.FollowUps}
	found, err := r.ask(ctx, question)
	if err != nil {
		return err
	}
	var result state.IDResult
	w.updateSummary(func(s *Summary) {
		result = found.summedUp(id, s.IDs[id.Name])
		s.IDs[id.Name] = result
	})
	if err := r.checkGroupSizes(ctx, found, result.LargestGroup); err != nil {
		return err
	}
	if err := r.warnOfPlaceholders(ctx, found); err != nil {
		return err
	}
	if err := r.warnOfIdlePins(ctx, found); err != nil {
		return err
	}
	if err := r.checkChanged(ctx, found); err != nil {
		return err
	}
	facts := plan.Facts{}
	for _, table := range id.Tables {
		facts[plan.Fact{Kind: plan.IDsMoved, ID: id.Name, Table: table.Alias}] = found.movedInTable[table.Number]
	}
	w.settle(facts)
	return nil
}

func (r reviewer) ask(ctx context.Context, question plan.Step) (findings, error) {
	type row struct {
		fact           string
		number, amount int64
	}
	rows, err := ask(ctx, r.runner, r.task, r.binder.Statement(question), func(r *row) []any { return []any{&r.fact, &r.number, &r.amount} })
	found := findings{groupsOfSize: map[int64]int64{}, changed: map[string]int64{}, movedInTable: map[int]bool{}}
	for _, row := range rows {
		switch row.fact {
		case "size":
			found.groupsOfSize[row.number] = row.amount
		case "key values":
			found.distinctValues = row.amount
		case "idle pins":
			found.idlePins = row.amount
		case "placeholders":
			found.placeholders = row.amount
		case "moved in table":
			found.movedInTable[int(row.number)] = true
		default:
			found.changed[row.fact] = row.amount
		}
	}
	return found, err
}

// summedUp adds the findings to a result that has the id's loops.
func (f findings) summedUp(id *config.ID, result state.IDResult) state.IDResult {
	for size, groups := range f.groupsOfSize {
		result.Count += groups
		result.KeyValues += size * groups
		result.LargestGroup = max(result.LargestGroup, size)
	}
	if id.DoNotMerge {
		result.KeyValues = f.distinctValues // a claimed value is in several groups
	}
	result.Changed = f.changed
	return result
}

func (r reviewer) checkGroupSizes(ctx context.Context, found findings, largest int64) error {
	tooLarge := r.MaxGroupSize > 0 && largest > r.MaxGroupSize
	if !tooLarge && !group.Suspicious(found.groupsOfSize) {
		return nil
	}
	groups, err := r.largestGroups(ctx, plan.LargestFound)
	if err == nil && (tooLarge || groups == nil || groups[0].count < largest) {
		groups, err = r.largestGroups(ctx, plan.LargestGroups)
	}
	if err != nil {
		return err
	}
	advice, err := r.adviceOn(ctx, groups[0])
	if err != nil {
		return err
	}
	var described []string
	for _, g := range groups {
		described = append(described, fmt.Sprintf("%s has %s key values, led by %s %q", g.groupID, humanize.Comma(g.count), r.id.Keys[g.key-1].Name, diag.Shortened(g.text)))
	}
	if tooLarge {
		r.trip(fmt.Errorf("%s has a group of more than --max-group-size %d key values. The largest: %s.%s",
			r.id.Name, r.MaxGroupSize, strings.Join(described, "; "), advice))
	} else {
		r.warn("%s has a suspiciously large group: %s.%s", r.id.Name, described[0], advice)
	}
	return nil
}

// largestGroups asks a follow-up, if the question has it.
func (r reviewer) largestGroups(ctx context.Context, followUp plan.FollowUp) ([]countedValue, error) {
	if r.followUps[followUp] == "" {
		return nil, nil
	}
	return ask(ctx, r.runner, r.task, r.followUps[followUp].Bind(r.binder), func(v *countedValue) []any { return []any{&v.groupID, &v.key, &v.text, &v.count} })
}

func (r reviewer) warnOfPlaceholders(ctx context.Context, found findings) error {
	if found.placeholders == 0 {
		return nil
	}
	shared, err := ask(ctx, r.runner, r.task, r.followUps[plan.Placeholders].Bind(r.binder), func(v *countedValue) []any { return []any{&v.key, &v.text, &v.count} })
	for _, value := range shared {
		key := r.id.Keys[value.key-1]
		r.warn("%s %q looks like a placeholder for no value, and joins %s other values in %s; give key %s (%s) ignore_placeholders: true",
			key.Name, value.text, humanize.Comma(value.count), r.id.Name, key.Name, key.At)
	}
	return err
}

func (r reviewer) warnOfIdlePins(ctx context.Context, found findings) error {
	if found.idlePins == 0 {
		return nil
	}
	pins, err := ask(ctx, r.runner, r.task, r.followUps[plan.IdlePins].Bind(r.binder), func(pin *string) []any { return []any{pin} })
	if err == nil {
		r.warn("pins whose value is not in the graph of %s are ignored: %s, such as %s", r.id.Name, humanize.Comma(found.idlePins), diag.Printable(strings.Join(pins, ", ")))
	}
	return err
}

// countedValue is a leader with its group's size, or a value with its number of links.
type countedValue struct {
	groupID, text string
	key           int
	count         int64
}

// adviceOn says what to do about a large group.
func (r reviewer) adviceOn(ctx context.Context, leader countedValue) (string, error) {
	hubs, err := r.hubOf(ctx, leader)
	if err != nil {
		return "", err
	}
	// A value is to blame only if it reaches a good part of the group by itself.
	const share, fewest = 20, 5
	culprit, advice := leader, ""
	if len(hubs) > 0 && hubs[0].count >= max(fewest, leader.count/share) {
		culprit = hubs[0]
		key := r.id.Keys[culprit.key-1]
		advice = fmt.Sprintf("\n  %s %q is linked to %s of them. If it is not one person's, give key %s (%s) this:\n    %s",
			key.Name, diag.Shortened(culprit.text), humanize.Comma(culprit.count), key.Name, key.At, key.Exclusion(culprit.text))
	}
	if r.ExplainCommand != nil && diag.Shortened(culprit.text) == culprit.text {
		advice += "\n  To look at it once it is published: " + r.ExplainCommand(r.id.Name, r.id.Keys[culprit.key-1].Name, culprit.text)
	}
	return advice, nil
}

// hubOf returns the group's value with most links, if this run has read any of them.
func (r reviewer) hubOf(ctx context.Context, leader countedValue) ([]countedValue, error) {
	query, hasLinks := r.followUps[plan.Hub]
	if !hasLinks {
		return nil, nil
	}
	binder := r.binder
	binder.Parameters = func(plan.Parameter) string {
		return r.engine.Target.Literal(keyexpr.Join(leader.key, leader.text))
	}
	return ask(ctx, r.runner, r.task, query.Bind(binder), func(v *countedValue) []any { return []any{&v.key, &v.text, &v.count} })
}
