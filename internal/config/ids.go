package config

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"

	"github.com/idunify/idunify/internal/diag"
	"github.com/idunify/idunify/internal/yamltree"
)

var (
	idFields         = []string{"name", "merge_by_keys", "source_tables", "merge_iterations", "incremental_merge_iterations", "key_masks", "salt", "stable", "pins"}
	canonicalFields  = slices.Concat(idFields, []string{"merge_by_canonical_ids", "do_not_merge_key"})
	persistentFields = slices.Concat(idFields, []string{"merge_by_persistent_ids"})
)

// idResolver reads ids parents first, since a child takes keys and tables from them.
type idResolver struct {
	*decoder
	unification string
	allTables   []*Table
	pending     map[*ID]object
	chain       []string
}

func (o object) allIDs(unification string, tables []*Table) []*ID {
	r := idResolver{decoder: o.decoder, unification: unification, allTables: tables, pending: map[*ID]object{}}
	var ids []*ID
	declare := func(field, what string, fields []string, persistent bool) {
		for _, entry := range o.objects(o.list(o.optional(field), field, 0, noLimit), what, fields) {
			id := &ID{Persistent: persistent}
			id.Name, id.At = o.name(entry.required("name"))
			r.pending[id] = entry
			if o.ids.add(o.decoder, "id", id.Name, id.At, id) {
				ids = append(ids, id)
			}
		}
	}
	declare("canonical_ids", "a canonical id", canonicalFields, false)
	declare("persistent_ids", "a persistent id", persistentFields, true)
	if len(r.pending) == 0 && o.node.Faults == nil {
		o.problems.Add(o.node.At, "add canonical_ids: or persistent_ids:", "the config declares no id")
	}
	for _, id := range ids {
		r.resolve(id)
		for _, table := range id.Tables {
			table.IDs = append(table.IDs, id)
		}
	}
	return ids
}

func (r *idResolver) resolve(id *ID) {
	o, pending := r.pending[id]
	if !pending || r.problems.Full() {
		return
	}
	delete(r.pending, id)
	id.Iterations = o.integer("merge_iterations", 3, 1, maxIterations)
	id.IncrementalIterations = o.integer("incremental_merge_iterations", 2, 1, maxIterations)
	id.Stable = o.flag("stable")
	o.pins(id)
	r.parents(id, o)
	o.mergeKeys(id)
	o.doNotMergeKey(id)
	o.masks(id, r.unification)
	id.Salt = o.column(o.optional("salt"), "salt").Name
	r.idTables(id, o)
	if len(id.AllTables) == 0 && len(r.problems) == 0 {
		r.problems.Add(id.At, "check key_columns and source_tables", "no table has a column for a key of id %q", id.Name)
	}
}

// findID resolves a reference to an id of one kind.
func (d *decoder) findID(node *yamltree.Node, field string) *ID {
	id := d.ids.find(d, node, "id", field)
	if id != nil && !strings.Contains(field, id.Kind()) {
		d.problems.Add(node.At, "", "%s can't name %q, which is a %s", field, id.Name, strings.ReplaceAll(id.Kind(), "_", " "))
		return nil
	}
	return id
}

func (r *idResolver) parents(id *ID, o object) {
	r.chain = append(r.chain, id.Name)
	defer func() { r.chain = r.chain[:len(r.chain)-1] }()
	field := "merge_by_" + id.Kind() + "s"
	for _, node := range o.list(o.optional(field), field, 0, maxParents) {
		switch parent := r.findID(node, field); {
		case parent == nil:
		case slices.Contains(r.chain, parent.Name):
			cycle := r.chain[slices.Index(r.chain, parent.Name):]
			r.problems.Add(node.At, "", "these ids are each other's parents: %s -> %s", strings.Join(cycle, " -> "), parent.Name)
		case slices.Contains(id.Parents, parent):
			r.problems.Add(node.At, "keep one of them", "parent %q is listed twice", parent.Name)
		default:
			r.resolve(parent)
			id.Parents = append(id.Parents, parent)
		}
	}
}

func (o object) mergeKeys(id *ID) {
	timed, listed := false, 0
	for _, node := range o.list(o.optional("merge_by_keys"), "merge_by_keys", 0, noLimit) {
		if word, _ := o.text(node, "merge_by_keys"); id.Persistent && diag.Fold(word) == "time" {
			if timed || len(id.Parents) > 0 {
				o.problems.Add(node.At, "remove it", "the word time may stand once in merge_by_keys, and not in an id with parents")
			}
			timed, id.KeysBeforeTime = true, len(id.Keys)
			continue
		}
		listed++
		if key := o.keys.find(o.decoder, node, "key", "merge_by_keys"); slices.Contains(id.Keys, key) {
			o.problems.Add(node.At, "keep one of them", "key %q is listed twice in merge_by_keys", key.Name)
		} else if key != nil {
			id.Keys = append(id.Keys, key)
		}
	}
	parents := o.optional("merge_by_" + id.Kind() + "s")
	if listed == 0 && (parents == nil || len(parents.Items) < 2) {
		o.problems.Add(id.At, "list its keys in merge_by_keys, highest priority first", "id %q needs a key, or two parents", id.Name)
	}
	for _, parent := range id.Parents {
		for _, key := range parent.Keys {
			if id.KeyNumber(key) == 0 {
				id.Keys = append(id.Keys, key)
			}
		}
	}
}

func (o object) doNotMergeKey(id *ID) {
	node := o.optional("do_not_merge_key")
	switch key := o.keys.find(o.decoder, node, "key", "do_not_merge_key"); {
	case key == nil:
	case len(id.Parents) > 0:
		o.problems.Add(node.At, "set it on a parent instead", "an id with parents can't have a do_not_merge_key")
	case id.KeyNumber(key) != 1:
		o.problems.Add(node.At, "move "+key.Name+" to the front of merge_by_keys", "do_not_merge_key must be the first of merge_by_keys")
	default:
		id.DoNotMerge = true
	}
}

func (o object) masks(id *ID, unification string) {
	for _, key := range id.Keys {
		digest := sha256.Sum256([]byte(unification + ":" + key.Name))
		id.Masks = append(id.Masks, Mask(digest[:len(Mask{})]))
	}
	node := o.optional("key_masks")
	if node == nil || !o.is(node, yamltree.Mapping, "key_masks") {
		return
	}
	set := map[*Key]diag.Position{}
	for _, field := range node.Fields {
		key := o.keys.find(o.decoder, field.Key, "key", "key_masks")
		text, ok := o.text(field.Value, "a mask")
		mask, err := hex.DecodeString(text)
		switch _, repeated := set[key]; {
		case key == nil || !ok:
		case id.KeyNumber(key) == 0:
			o.problems.Add(field.Key.At, "", "key %q is not a key of id %q", key.Name, id.Name)
		case repeated:
			o.problems.Add(field.Key.At, "keep one of them", "key %q has two masks", key.Name)
		case err != nil || len(mask) != len(Mask{}):
			o.problems.Add(field.Value.At, "", "a mask must be 18 hex digits, not %q", text)
		default:
			id.Masks[id.KeyNumber(key)-1], set[key] = Mask(mask), field.Value.At
		}
	}
	for i, key := range id.Keys {
		if first := slices.Index(id.Masks, id.Masks[i]); first < i {
			at, ok := set[key]
			if !ok {
				at = set[id.Keys[first]]
			}
			o.problems.Add(at, "equal texts of the two keys would get one id", "keys %q and %q share a mask", id.Keys[first].Name, key.Name)
		}
	}
}

func (r *idResolver) idTables(id *ID, o object) {
	node := o.optional("source_tables")
	listed := map[*Table]bool{}
	for _, item := range o.list(node, "source_tables", 0, noLimit) {
		listed[r.tables.find(r.decoder, item, "table", "source_tables")] = true
	}
	for _, table := range r.allTables {
		own := (node == nil || listed[table]) &&
			slices.ContainsFunc(table.KeyColumns, func(column KeyColumn) bool { return id.KeyNumber(column.Key) > 0 })
		if own {
			id.Tables = append(id.Tables, table)
		}
		if own || slices.ContainsFunc(id.Parents, func(parent *ID) bool { return slices.Contains(parent.AllTables, table) }) {
			id.AllTables = append(id.AllTables, table)
		}
	}
}
