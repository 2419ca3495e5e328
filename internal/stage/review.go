package stage

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/keyexpr"
	"github.com/idunify/idunify/internal/normalize"
	"github.com/idunify/idunify/internal/plan"
	"github.com/idunify/idunify/internal/query"
)

func idsMoved(id *config.ID, table *config.Table) plan.Fact {
	return plan.Fact{Kind: plan.IDsMoved, ID: id.Name, Table: table.Alias}
}

// largestGroups is the data of the templates that find them.
type largestGroups struct {
	From query.Relation
	Keys []numberedKey
}

// Review asks what building an id found, and whether that passes the guards. A night without new rows asks the published tables instead.
func Review(b *Builder, groups Groups, ids IDs, histogram query.Relation) {
	start := groups.Start
	id, t := ids.ID, b.idTask(ids.ID, "review")
	sizes := b.sql.Render("review sizes", histogram)
	facts := []string{sizes, b.sql.Render("review changes", b.define("kinds", "", "kinds of change", ids.Changes))}
	keyValues, largest := start.KeyValues, b.complete(b.sql.Render("largest of groups", largestGroups{ids.Groups, numberedKeys(id)}))
	var largestFound plan.SQL
	if ids.Extent == TouchedGroups {
		keyValues = b.define("key_values", "", "distinct values of graph", ids.Whole.Graph)
		largestFound, largest = largest, largestOfTables(b, id, ids.Whole)
	}
	if id.DoNotMerge {
		facts = append(facts, b.sql.Render("review key values", keyValues))
	}
	if ids.Moved != "" {
		facts = append(facts, movedIDs(b, ids))
	}
	placeholders := placeholderValues(b, id, start.KeyValues)
	facts = append(facts, b.sql.Render("review placeholders", placeholders))
	var idlePins plan.SQL
	if id.Pins != nil {
		facts, idlePins = append(facts, b.sql.Render("review idle pins", groups.Pinned.Pins)), plan.SQL(b.sql.Render("idle pins", groups.Pinned.Pins))
	}
	var mostContacts plan.SQL
	if contacts := contactKeys(id); len(contacts) > 0 {
		mostContacts = b.complete(b.sql.Render("largest of groups", largestGroups{ids.Groups, contacts}))
	}
	ask(t, id, histogram, facts, map[plan.FollowUp]plan.SQL{
		plan.MostContacts:  mostContacts,
		plan.IdlePins:      idlePins,
		plan.Placeholders:  b.complete(b.sql.Render("shared placeholders", struct{ Links, Values query.Relation }{start.Links.All, placeholders})),
		plan.LargestGroups: largest,
		plan.LargestFound:  largestFound,
		plan.Hub: b.complete(b.sql.Render("hub", struct {
			Graph, Links query.Relation
			Follower     keyexpr.Stored
			Leader       plan.Parameter
		}{ids.Found.Graph, start.Links.Read, followerOf(id, id), plan.Parameter{Kind: plan.GroupLeader}})),
	})
	guardChanges(t, ids)
	if len(t.when.Any) == 0 {
		return
	}
	graph, facts := b.published(id.Output(config.Graph)), []string{sizes}
	if id.DoNotMerge {
		facts = append(facts, b.sql.Render("review key values", b.define("key_values", "", "distinct values of graph", graph)))
	}
	ask(t.under(plan.Condition{}.Unless(t.when.Any...)), id, histogram, facts, map[plan.FollowUp]plan.SQL{
		plan.LargestGroups: largestOfTables(b, id, PublishedIDs(b, id).Whole),
	})
}

func largestOfTables(b *Builder, id *config.ID, tables Mapping) plan.SQL {
	return b.complete(b.sql.Render("largest of tables", lookupRows{Graph: tables.Graph, Lookup: tables.Lookup, IDColumn: id.Kind(), KeyValue: valueOfLookup(id, id)}))
}

func ask(t task, id *config.ID, histogram query.Relation, facts []string, followUps map[plan.FollowUp]plan.SQL) {
	guardGroupSizes(t, id, histogram, followUps)
	settles := each(id.Tables, func(table *config.Table) plan.Fact { return idsMoved(id, table) })
	t.add(plan.Step{
		Kind: plan.Question, Purpose: "What the run found, for its summary and its warnings.", SQL: t.complete(t.sql.Render("union", facts)),
		Asks: &plan.Asks{Topic: plan.Review, ID: id.Name, Settles: settles, FollowUps: followUps},
	})
}

// placeholderValues is a subquery of the key values that ignore_placeholders would have dropped.
func placeholderValues(b *Builder, id *config.ID, keyValues query.Relation) query.Relation {
	keys, texts := []string{"00"}, each(normalize.Placeholders, regexp.QuoteMeta) // no key has the number 0
	for i, key := range id.Keys {
		if key.IgnorePlaceholders {
			continue
		}
		keys = append(keys, keyexpr.Join(i+1, ""))
		// A hash hides what it was made from.
		for _, text := range normalize.Placeholders {
			if slices.Contains(key.Normalize, normalize.Step{Name: "sha256"}) {
				texts = append(texts, regexp.QuoteMeta(normalize.Apply(key.Normalize, text)))
			}
		}
	}
	texts = slices.Compact(slices.Sorted(slices.Values(texts)))
	return b.define("placeholders", "", "placeholder values", struct {
		KeyValues query.Relation
		Pattern   string
	}{keyValues, fmt.Sprintf(`(?i)^(?:%s)[ \t\r\n]*(?:%s)[ \t\r\n]*\z`, strings.Join(keys, "|"), strings.Join(texts, "|"))})
}

// movedIDs selects the tables that may have rows with one of the moved ids.
func movedIDs(b *Builder, ids IDs) string {
	if ids.ID.Blocks() || b.Erasure != nil { // a row may have no id, or a group's that was never seen in its table
		return b.sql.Render("review moved ids anywhere", struct {
			Moved  query.Relation
			Tables []int
		}{ids.Moved, each(ids.ID.Tables, func(table *config.Table) int { return table.Number })})
	}
	changed := b.define("changed_groups", "", "tables of changed groups", struct {
		PreviousGroups, Moved query.Relation
		BitColumns            []string
	}{ids.PreviousGroups, ids.Moved, bitColumns(ids.ID)})
	return b.sql.Render("review moved ids", struct {
		Changed query.Relation
		Bits    []bitSet
	}{changed, bitSets(ids.ID)})
}
