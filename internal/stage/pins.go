package stage

import (
	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/keyexpr"
	"github.com/idunify/idunify/internal/plan"
	"github.com/idunify/idunify/internal/query"
)

// hopsInPass is how many links a label crosses in one pass of its loop.
const hopsInPass = 4

// Pinned is what an id's pins make of its groups.
type Pinned struct {
	// Pins has a row for each pin: key_name, written, person, and key_value, with whether it applies and is_in_graph.
	Pins query.Relation
	// Moves has follower, leader and is_alone for each value of a group that holds a pin.
	Moves query.Relation
	// Memberships is set under a do_not_merge_key. It has follower and leader, before the pins.
	Memberships query.Relation
}

// keyWithSteps is a branch of the templates that normalize a stored text by its key's name.
type keyWithSteps struct {
	numberedKey
	Normalized string
}

func keysWithSteps(b *Builder, id *config.ID, text string) []keyWithSteps {
	return each(numberedKeys(id), func(key numberedKey) keyWithSteps {
		return keyWithSteps{key, b.reader.Normalized(text, id.Keys[key.Number-1].Normalize)}
	})
}

// ApplyPins parts and joins groups as the id's table of pins says.
func ApplyPins(b *Builder, groups Groups, passes int) Pinned {
	id, t := groups.Links.ID, b.idTask(groups.Links.ID, "pins")
	pinned := Pinned{Pins: readPins(t, id, groups.KeyValues)}
	data := struct {
		KeyValues, Roots, Owners, Pins, Links, Members, Labels query.Relation
		KeysBeforeTime                                         int
		ByFirstSeen                                            bool
	}{KeyValues: groups.KeyValues, Roots: groups.Roots, Pins: pinned.Pins, Links: groups.Links.All, KeysBeforeTime: id.KeysBeforeTime, ByFirstSeen: id.Persistent}
	if id.DoNotMerge {
		pinned.Memberships = t.scratch(id.Name+"_memberships", "Each value's groups, before the pins.", b.sql.Render("all", memberships(b, groups)))
		data.Owners = b.define("owned", "A claimed value counts as its owner's.", "owners of memberships", struct{ KeyValues, Pairs query.Relation }{groups.KeyValues, pinned.Memberships})
	} else {
		data.Owners = b.define("rooted", "", "members led by root", data)
	}
	data.Members = t.scratch(id.Name+"_pinned_groups", "The values of the groups that hold a pin.", b.sql.Render("pins/pinned_groups", data))
	data.Links = t.scratch(id.Name+"_contested_links", "The links, both ways, within the groups that have several labels.", b.sql.Render("pins/contested_links", data))

	loop := id.Name + " pins"
	first := plan.Table{Label: b.label(id.Name + "_pins_loop"), Loop: loop}
	t.add(plan.Step{Kind: plan.Scratch, Purpose: "The labels start at the pinned values.", SQL: b.complete(b.sql.Render("first labels", data)), Table: first})
	data.Labels = query.Of(first.At(plan.PreviousPass))
	for range hopsInPass {
		data.Labels = b.define("labelled", "", "pins/spread", data)
	}
	latest := first.At(plan.LatestPass)
	repeats := plannedRepeats(id, groups.Links, passes)
	repeats.Subject = "the pins of " + id.Name
	repeats.Loop, repeats.Body = loop, []plan.Step{{
		Kind: plan.Scratch, Purpose: "A value without a label takes the smallest of its neighbours'.", Table: latest, SQL: b.complete(b.sql.Render("all", data.Labels)),
	}}
	data.Labels = query.Of(latest)
	b.idTask(id, "pin_round").add(plan.Step{Kind: plan.Loop, Table: latest, Repeats: repeats, SQL: b.complete(b.sql.Render("unlabelled values", data))})

	pinned.Moves = b.idTask(id, canonicalizeTask).scratch(id.Name+"_moves", "The values with one label are one group, which elects its leader.", b.sql.Render("pins/moves", data))
	return pinned
}

// speltPins is a subquery of the pins: key_name, written, person, key_number as it starts a key value, and normalized.
func speltPins(b *Builder, id *config.ID) query.Relation {
	found := b.Sources.Of(id.Pins)
	texts := each(config.PinColumns, func(name string) string {
		column, _ := found.Column(name)
		return b.sql.Render("text", keyexpr.CellOf(column))
	})
	written := b.define("pins", "", "written pins", struct{ Table, Key, Value, Person string }{found.SQL(), texts[0], texts[1], texts[2]})
	return withoutForgottenPins(b, b.define("spelt", "", "spelt pins", struct {
		Pins query.Relation
		Keys []keyWithSteps
	}{written, keysWithSteps(b, id, "written")}))
}

// readPins resolves each pin's value, and stops the run at a wrong pin.
func readPins(t task, id *config.ID, keyValues query.Relation) query.Relation {
	pins := t.scratch(id.Name+"_pins", "Each pin, with its value as it is written if that is in the graph, and else as its key's steps leave it.",
		t.sql.Render("pins/pins", struct{ Spelt, KeyValues query.Relation }{speltPins(t.Builder, id), keyValues}))
	t.assert("A wrong pin stops the run.", t.sql.Render("wrong pins", struct {
		Pins     query.Relation
		Table    string
		Declared []string
	}{pins, id.Pins.Database + "." + id.Pins.Name, each(t.Config.Keys, func(key *config.Key) string { return key.Name })}))
	return pins
}

// movedMembers is like members, once the pins have moved some of them.
func movedMembers(b *Builder, groups Groups) query.Relation {
	id := groups.Links.ID
	if id.DoNotMerge {
		return membersOfPairs(b, groups.KeyValues, b.define("pairs", "A claimed value follows each of its claimers, unless the pins have placed it.", "moved memberships", groups.Pinned))
	}
	return b.define("members_after_pins", "", "moved members", struct {
		Members, Moves query.Relation
		BitColumns     []string
	}{members(b, groups), groups.Pinned.Moves, bitColumns(id)})
}
