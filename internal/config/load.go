package config

import (
	"strings"

	"github.com/idunify/idunify/internal/diag"
	"github.com/idunify/idunify/internal/yamltree"
)

// Options supplies what a config leaves open.
type Options struct {
	Params     map[string]string // values of variables, by dotted name
	ParamsFile string            // nested YAML with further values
	Task       string            // which task of a workflow, if several hold a unification
}

var rootFields = []string{"name", "keys", "tables", "canonical_ids", "persistent_ids", "master_tables"}

// Load reads and checks a config. A wrong one gives diag.Problems.
func Load(path string, options Options) (*Unification, error) {
	root, err := yamltree.Read(path)
	if err != nil {
		return nil, err
	}
	d := &decoder{}
	var definitions []*yamltree.Node
	if options.ParamsFile != "" {
		params, err := yamltree.Read(options.ParamsFile)
		if err != nil {
			return nil, err
		}
		if params.Kind != yamltree.Null && d.is(params, yamltree.Mapping, "a file of parameters") {
			definitions = append(definitions, params)
		}
	}
	var task workflowTask
	if strings.HasSuffix(diag.Fold(path), ".dig") {
		task, err = findTask(root, options.Task)
		if err != nil {
			return nil, err
		}
		root, definitions = task.content.Get("unification"), append(definitions, task.exports()...)
		d.problems.Append(task.faults()...)
	} else if options.Task != "" {
		return nil, diag.Errorf("--task names a task of a .dig workflow, and %s is not one", path)
	}
	for _, definition := range definitions {
		d.problems.Append(allFaults(definition)...)
	}
	d.variables = yamltree.NewVariables(options.Params, definitions...)
	u := &Unification{Path: path, Workflow: d.workflow(task.content)}
	if o, ok := d.object(root, "the config", rootFields); ok {
		o.unification(u)
	}
	if err := d.problems.Err(); err != nil {
		return nil, err
	}
	return u, nil
}

func (o object) unification(u *Unification) {
	u.Name, _ = o.name(o.required("name"))
	keys := o.objects(o.list(o.required("keys"), "keys", 1, maxKeys), "a key", keyFields)
	for _, entry := range keys {
		u.Keys = append(u.Keys, entry.key())
	}
	for i, entry := range keys {
		entry.limits(u.Keys[i])
	}
	var tables []*Table
	for i, table := range o.objects(o.list(o.required("tables"), "tables", 1, maxTables), "a table", tableFields) {
		tables = append(tables, table.table(i+1))
	}
	if len(u.Keys) > maxKeys || len(tables) > maxTables {
		return
	}
	u.IDs = o.allIDs(u.Name, tables)
	var masters registry[*Master]
	for _, entry := range o.objects(o.list(o.optional("master_tables"), "master_tables", 0, noLimit), "a master table", masterFields) {
		if master := entry.master(); masters.add(o.decoder, "master table", master.Name, master.At, master) {
			u.Masters = append(u.Masters, master)
		}
	}
	for _, table := range tables {
		if len(table.IDs) == 0 {
			u.Unused = append(u.Unused, table)
			u.Warnings.Add(table.At, "", "no id uses table %q, so it gets no enriched table", table.Alias)
		} else if o.tables.byName[table.Alias] == table {
			u.Tables = append(u.Tables, table)
		}
	}
	for _, id := range u.IDs {
		if id.Pins != nil {
			u.Unused = append(u.Unused, id.Pins)
		}
	}
	for _, key := range u.Keys {
		if !u.uses(key) {
			u.Warnings.Add(key.At, "", "no id uses key %q", key.Name)
		}
	}
	o.checkOutputNames(u)
}

// Sealed hands a Unification through the public packages without making its fields public.
type Sealed struct{ unification *Unification }

// Seal hides a Unification.
func Seal(u *Unification) *Sealed { return &Sealed{u} }

// Unseal returns what Seal hid.
func Unseal(s *Sealed) *Unification { return s.unification }
