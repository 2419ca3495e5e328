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

func (w *walk) reviewerOf(task string, binder bind.Binder, question plan.Step) reviewer {
	id, _ := w.config.FindID(question.Asks.ID) // the plan was made from this config
	return reviewer{w, id, task, binder, question.Asks.FollowUps}
}

// review learns what building an id found, and warns of what is suspicious.
func (w *walk) review(ctx context.Context, task string, binder bind.Binder, question plan.Step) error {
	r := w.reviewerOf(task, binder, question)
	id := r.id
	found, err := r.ask(ctx, question)
	if err != nil {
		return err
	}
	var result state.IDResult
	w.updateSummary(func(s *Summary) {
		result = found.summedUp(id, s.IDs[id.Name])
		s.IDs[id.Name] = result
	})
	if err := r.warnOfLargestGroup(ctx, found, result.LargestGroup); err != nil {
		return err
	}
	if err := r.warnOfPlaceholders(ctx, found); err != nil {
		return err
	}
	if err := r.warnOfIdlePins(ctx, found); err != nil {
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

func (r reviewer) warnOfLargestGroup(ctx context.Context, found findings, largest int64) error {
	if r.hasTooLargeGroup(r.id.Name) || !group.Suspicious(found.groupsOfSize) {
		return nil
	}
	groups, err := r.largestGroups(ctx, plan.LargestFound)
	if err == nil && (groups == nil || groups[0].count < largest) {
		groups, err = r.largestGroups(ctx, plan.LargestGroups)
	}
	if err != nil {
		return err
	}
	described, advice, err := r.describe(ctx, groups[:1], "key values")
	if err == nil {
		r.warn("%s has a suspiciously large group: %s.%s", r.id.Name, described[0], advice)
	}
	return err
}

// describe words some groups, and says what to do about the first.
func (r reviewer) describe(ctx context.Context, groups []countedValue, counted string) (described []string, advice string, err error) {
	hubs, err := r.hubOf(ctx, groups[0])
	if err != nil {
		return nil, "", err
	}
	for _, g := range groups {
		leader := countedValue{key: g.key, text: g.text}
		if len(hubs) > 0 && hubs[0].key == g.key && hubs[0].text == g.text {
			leader = hubs[0]
		}
		size := humanize.Comma(g.count) + " " + counted
		if g.count == 1 {
			size = "one"
		}
		described = append(described, fmt.Sprintf("%s has %s, led by %s %q", g.groupID, size, r.id.Keys[g.key-1].Name, r.shown(leader)))
	}
	return described, r.adviceOn(groups[0], hubs), nil
}

// isHidden reports whether a value with some number of links may be one person's, and so must stay out of a log.
func (r *runner) isHidden(value countedValue) bool {
	const fewestLinksOfJunk = 10
	return !r.ShowsValues && value.count < fewestLinksOfJunk
}

// shown is a value's text for a message.
func (r *runner) shown(value countedValue) string {
	if r.isHidden(value) {
		return diag.Masked(value.text)
	}
	return diag.Shortened(value.text)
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
	rows, err := ask(ctx, r.runner, r.task, r.followUps[plan.IdlePins].Bind(r.binder), func(pin *[3]string) []any { return []any{&pin[0], &pin[1], &pin[2]} })
	var pins []string
	for _, pin := range rows {
		// A label is often the person's name or number.
		pins = append(pins, fmt.Sprintf("(%s, %s, %s)", pin[0], r.shown(countedValue{text: pin[1]}), r.shown(countedValue{text: pin[2]})))
	}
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

// adviceOn says what to do about a large group, given its value with most links if that is known.
func (r reviewer) adviceOn(g countedValue, hubs []countedValue) string {
	// A value is to blame only if it reaches a good part of the group by itself.
	const share, fewest = 20, 5
	advice := "\n  If shared values hold it together, such as the cookies of public computers, give their key max_links."
	if len(hubs) > 0 && hubs[0].count >= max(fewest, g.count/share) {
		hub, key := hubs[0], r.id.Keys[hubs[0].key-1]
		fix := "this:\n    " + key.Exclusion(hub.text)
		if r.isHidden(hub) {
			fix = "that value in invalid_texts."
		}
		advice = fmt.Sprintf("\n  %s %q is linked to %s of them. If it is not one person's, give key %s (%s) %s",
			key.Name, r.shown(hub), humanize.Comma(hub.count), key.Name, key.At, fix)
	}
	if r.ExplainCommand != nil {
		advice += "\n  To look at it once it is published: " + r.ExplainCommand(r.id.Name, g.groupID)
	}
	return advice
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
