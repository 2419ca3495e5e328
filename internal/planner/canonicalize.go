package planner

import (
	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/keyexpr"
	"github.com/idunify/idunify/internal/layout"
	"github.com/idunify/idunify/internal/plan"
)

// canonicalize elects each group's leader, gives it its id, and compares the ids with the previous run's.
func (d *idPlan) canonicalize(after string) plan.Task {
	task := d.task("canonicalize", after)
	graph := d.graphRows("Each key value with the leader of its group.", d.render("members"))
	if d.treatment == patched {
		d.patchGroups(&task, graph)
	} else {
		d.replaceGroups(&task, graph)
	}
	return task
}

func (d *idPlan) graphRows(purpose, members string) string {
	return d.p.sql.Render("plan/graph", struct {
		*idPlan
		Purpose, Members string
	}{d, purpose, members})
}

func (d *idPlan) replaceGroups(task *plan.Task, graph string) {
	p := d.p
	d.Graph = p.replace(task, d.Output(config.Graph), "follower_id", graph)
	d.Groups = d.work(task, "groups")
	d.Lookup = p.replace(task, d.Output(config.Lookup), "id", d.render("lookup"))
	d.WholeGraph, d.WholeLookup = d.Graph, d.Lookup
	keyList := p.replace(task, d.Output(config.KeyList), "", d.render("keys"))
	p.replace(task, d.Output(config.TableList), "", d.render("tables"))
	if blocked := d.Output(config.BlockedKeys); !d.Blocks() && p.isPublished(blocked) && !p.isOutput(blocked) {
		p.moves = append(p.moves, layout.Move{Kind: layout.Drop, Name: blocked})
	}

	comparable := p.isPublished(d.Output(config.Graph)) && p.isPublished(d.Output(config.Lookup)) && p.isPublished(d.Output(config.KeyList))
	if p.script {
		task, comparable = &p.history, true
		p.createIfAbsent(d.Output(config.Graph), d.Graph)
		p.createIfAbsent(d.Output(config.Lookup), d.Lookup)
		p.createIfAbsent(d.Output(config.KeyList), keyList)
	}
	if !comparable {
		p.appendHistory(task, d.Output(config.Changes), changesColumns, p.sql.Render("no changes", nil), false)
		return
	}
	previousGraph := p.Schema.Table(d.Output(config.Graph))
	if p.SameConfig && !d.DoNotMerge {
		previousGraph = ""
	}
	previous := keyexpr.PublishedOwners(p.Target, d.ID, p.Schema.Table(d.Output(config.Lookup)), previousGraph, p.Schema.Table(d.Output(config.KeyList)))
	d.compare(task, p.sql.Render("plan/owners", previous))
}

func (d *idPlan) patchGroups(task *plan.Task, graph string) {
	p, before := d.p, *d
	before.Graph = d.Touched
	d.PreviousGroups = p.work(task, d.Name+"_previous_groups", before.render("groups"))
	d.Graph = p.work(task, d.Name+"_graph", graph)
	d.Groups = d.work(task, "groups")
	d.Lookup = d.work(task, "lookup")
	d.copies = d.task("patch_graph", task.Name)
	graphPatch := patch{
		Published: d.WholeGraph, Stale: d.PreviousGroups, Fresh: d.Graph, Columns: []staleColumn{{"leader_id", "leader_id"}, {"leader_ns", "leader_ns"}},
	}
	d.EarlyGraph = p.subquery(p.sql.Render("patched", graphPatch))
	d.WholeGraph = p.patch(&d.copies, d.Output(config.Graph), "follower_id", graphPatch)
	d.WholeLookup = p.patch(&d.copies, d.Output(config.Lookup), "id", patch{
		Stale: d.Touched, Fresh: d.Lookup, Columns: []staleColumn{{"id", "follower_id"}, {"id_key_type", "follower_ns"}},
	})
	// A patch only merges, so each previous group goes where its leader goes.
	d.compare(task, p.sql.Render("previous leaders", d))
}

var changesColumns = []historyColumn{{Name: "previous_id"}, {Name: "new_id"}, {Name: "kind"}}

func (d *idPlan) compare(task *plan.Task, previous string) {
	d.Changes = d.p.work(task, d.Name+"_changes", d.p.sql.Render("plan/changes", struct{ Previous, Current, Now string }{
		previous, d.owners(false, nil), d.Now,
	}))
	d.p.appendHistory(task, d.Output(config.Changes), changesColumns, d.p.sql.Render("all", d.Changes), false)
}
