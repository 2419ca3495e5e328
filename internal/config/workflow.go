package config

import (
	"slices"
	"strings"

	"github.com/idunify/idunify/internal/diag"
	"github.com/idunify/idunify/internal/yamltree"
)

// workflowTask is a task of a .dig file whose content has a unification.
type workflowTask struct {
	name      string           // the full name, such as +nightly+unify
	enclosing []*yamltree.Node // from the file's root down to the task
	content   *yamltree.Node
}

var contentFields = []string{
	"unification", "run_canonical_ids", "run_persistent_ids", "run_enrichments", "run_master_tables",
	"full_refresh", "keep_debug_tables", "early_access", "use_hive_engine",
}

func findTask(root *yamltree.Node, wanted string) (workflowTask, error) {
	all := unificationTasks(root, "", nil)
	var names []string
	var matches []workflowTask
	suffix := "+" + strings.TrimPrefix(diag.Fold(wanted), "+")
	for _, task := range all {
		names = append(names, task.name)
		if diag.Fold(task.name) == suffix {
			return task, nil
		}
		if wanted == "" || strings.HasSuffix(diag.Fold(task.name), suffix) {
			matches = append(matches, task)
		}
	}
	var problems diag.Problems
	file := diag.Position{File: root.At.File}
	switch {
	case len(matches) == 1:
		return matches[0], nil
	case len(all) == 0:
		problems = allFaults(root)
		problems.Add(file, "", "no task of this workflow has a content with a unification")
	case len(matches) == 0:
		problems.Add(file, diag.Suggest(wanted, names), "no task %q has a unification", wanted)
	default:
		problems.Add(file, "name one with --task: "+strings.Join(names, ", "), "several tasks have a unification")
	}
	return workflowTask{}, problems.Err()
}

func unificationTasks(node *yamltree.Node, name string, enclosing []*yamltree.Node) []workflowTask {
	enclosing = append(enclosing, node)
	if content := node.Get("content"); content.Get("unification") != nil {
		return []workflowTask{{name, slices.Clone(enclosing), content}}
	}
	var tasks []workflowTask
	for _, field := range node.Fields {
		child := name
		if strings.HasPrefix(field.Key.Text, "+") {
			child += field.Key.Text
		}
		tasks = append(tasks, unificationTasks(field.Value, child, enclosing)...)
	}
	return tasks
}

// exports returns the _export mappings that apply, innermost first.
func (t workflowTask) exports() []*yamltree.Node {
	var exports []*yamltree.Node
	for _, node := range slices.Backward(t.enclosing) {
		if export := node.Get("_export"); export != nil {
			exports = append(exports, export)
		}
	}
	return exports
}

func (t workflowTask) faults() diag.Problems {
	var faults diag.Problems
	for _, node := range t.enclosing {
		faults.Append(node.Faults...)
	}
	return faults
}

func allFaults(node *yamltree.Node) diag.Problems {
	faults := slices.Clone(node.Faults)
	for _, field := range node.Fields {
		faults.Append(allFaults(field.Value)...)
	}
	return faults
}

func (d *decoder) workflow(content *yamltree.Node) Workflow {
	if content == nil {
		return Workflow{}
	}
	o, ok := d.object(content, "the task's content", contentFields)
	is := func(field, value string) bool {
		return ok && o.choice(o.optional(field), field, "true", "false") == value
	}
	return Workflow{
		Skip: Stages{
			CanonicalIDs:  is("run_canonical_ids", "false"),
			PersistentIDs: is("run_persistent_ids", "false"),
			Enrichments:   is("run_enrichments", "false"),
			MasterTables:  is("run_master_tables", "false"),
		},
		FullRefresh:     is("full_refresh", "true"),
		KeepDebugTables: is("keep_debug_tables", "true"),
	}
}
