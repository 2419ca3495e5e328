package config

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/idunify/idunify/internal/diag"
	"github.com/idunify/idunify/internal/yamltree"
)

// The limits of a config.
const (
	maxNameLength     = 100
	maxKeys           = 64
	maxInvalidTexts   = 10_000
	maxNormalizeSteps = 16
	maxTables         = 500
	maxKeyColumns     = 32
	maxParts          = 8
	maxPathSteps      = 32
	maxParents        = 32
	maxIterations     = 49
	maxAttributes     = 512
	maxArrayElements  = 100
	maxPreferred      = 100
	noLimit           = 1<<31 - 1
)

var validName = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*$`)

// decoder reads values and collects every mistake on the way. What it returns after a mistake is only a placeholder.
type decoder struct {
	variables *yamltree.Variables
	problems  diag.Problems
	keys      registry[*Key]
	tables    registry[*Table]
	ids       registry[*ID]
}

// object is a mapping whose field names have been checked.
type object struct {
	*decoder
	node *yamltree.Node
	what string
}

// is reports whether a value has the expected shape, and records a mistake if not.
func (d *decoder) is(node *yamltree.Node, kind yamltree.Kind, what string) bool {
	d.problems.Append(node.Faults...)
	if node.Kind != kind && node.Faults == nil {
		fix := ""
		if kind == yamltree.List && node.Kind == yamltree.Scalar {
			fix = "write [" + node.Text + "]"
		}
		d.problems.Add(node.At, fix, "%s must be %s, not %s", what, kind, node.Kind)
	}
	return node.Kind == kind && !d.problems.Full()
}

func (d *decoder) object(node *yamltree.Node, what string, fields []string) (object, bool) {
	if !d.is(node, yamltree.Mapping, what) {
		return object{}, false
	}
	for _, field := range node.Fields {
		if name := field.Key.Text; !slices.Contains(fields, name) && !d.problems.Full() {
			d.problems.Add(field.Key.At, diag.Suggest(name, fields), "unknown field %q in %s", name, what)
		}
	}
	return object{d, node, what}, true
}

// optional returns a field's value, or nil if it is absent or null.
func (o object) optional(field string) *yamltree.Node {
	node := o.node.Get(field)
	if node == nil || node.Kind == yamltree.Null && node.Faults == nil {
		return nil
	}
	return node
}

func (o object) required(field string) *yamltree.Node {
	node := o.optional(field)
	if node == nil && o.node.Faults == nil {
		o.problems.Add(o.node.At, "add "+field+":", "%s needs %s", o.what, field)
	}
	return node
}

// exactlyOne returns the one of the fields that is set, or "".
func (o object) exactlyOne(fields ...string) string {
	set := slices.DeleteFunc(slices.Clone(fields), func(field string) bool { return o.optional(field) == nil })
	if len(set) != 1 {
		o.problems.Add(o.node.At, "", "%s needs exactly one of %s", o.what, strings.Join(fields, ", "))
		return ""
	}
	return set[0]
}

// text returns a scalar with its variables expanded. A nil node gives false, and no mistake.
func (d *decoder) text(node *yamltree.Node, what string) (string, bool) {
	if node == nil || !d.is(node, yamltree.Scalar, what) {
		return "", false
	}
	text, problem := d.variables.Expand(node)
	if problem != nil {
		d.problems.Append(*problem)
	}
	return text, problem == nil
}

// column reads the name of something in the engine, which may be any text.
func (d *decoder) column(node *yamltree.Node, what string) Column {
	text, ok := d.text(node, what)
	if !ok {
		return Column{}
	}
	if text == "" || strings.ContainsRune(text, 0) {
		d.problems.Add(node.At, "", "%s can't be empty or hold a NUL character", what)
	}
	return Column{text, node.At}
}

// name reads a name of the config's own, in lower case.
func (d *decoder) name(node *yamltree.Node) (string, diag.Position) {
	text, ok := d.text(node, "a name")
	if !ok {
		return "", diag.Position{}
	}
	d.checkName(text, node.At, "use letters, digits and _, and don't start with a digit")
	return diag.Fold(text), node.At
}

func (d *decoder) checkName(name string, at diag.Position, fix string) {
	if len(name) > maxNameLength {
		d.problems.Add(at, "", "a name may have at most %d characters, and this one has %d", maxNameLength, len(name))
	} else if !validName.MatchString(name) {
		d.problems.Add(at, fix, "%q is not a valid name", name)
	}
}

func (o object) integer(field string, fallback, least, most int) int {
	node := o.optional(field)
	text, ok := o.text(node, field)
	if !ok {
		return fallback
	}
	number, err := strconv.Atoi(text)
	if err != nil || number < least || number > most {
		o.problems.Add(node.At, "", "%s must be a whole number from %d to %d, not %q", field, least, most, text)
		return fallback
	}
	return number
}

// flag is false unless the field says true.
func (o object) flag(field string) bool {
	return o.choice(o.optional(field), field, "true", "false") == "true"
}

// choice returns one of the choices, or "".
func (d *decoder) choice(node *yamltree.Node, what string, choices ...string) string {
	text, ok := d.text(node, what)
	if ok && !slices.Contains(choices, diag.Fold(text)) {
		d.problems.Add(node.At, diag.Suggest(text, choices), "%s can't be %q", what, text)
		return ""
	}
	return diag.Fold(text)
}

func (d *decoder) list(node *yamltree.Node, what string, least, most int) []*yamltree.Node {
	if node == nil || !d.is(node, yamltree.List, what) {
		return nil
	}
	if len(node.Items) < least {
		d.problems.Add(node.At, "", "%s can't be empty", what)
	}
	if len(node.Items) > most {
		d.problems.Add(node.Items[most].At, "", "%s may have at most %d entries, and has %d", what, most, len(node.Items))
	}
	return node.Items
}

// objects reads a list of mappings.
func (d *decoder) objects(nodes []*yamltree.Node, what string, fields []string) []object {
	var objects []object
	for _, node := range nodes {
		if o, ok := d.object(node, what, fields); ok {
			objects = append(objects, o)
		}
	}
	return objects
}

// registry holds the things of one kind that other fields refer to by name.
type registry[T comparable] struct {
	names    []string
	byName   map[string]T
	declared map[string]diag.Position
	// unnamed says that one of them has a faulty name, so a reference that finds nothing may mean that one.
	unnamed bool
}

func (r *registry[T]) add(d *decoder, kind, name string, at diag.Position, item T) bool {
	if r.byName == nil {
		r.byName, r.declared = map[string]T{}, map[string]diag.Position{}
	}
	if name == "" {
		r.unnamed = true
		return false
	}
	if first, taken := r.declared[name]; taken {
		d.problems.Add(at, "rename one of them", "%s %q is declared twice, on lines %d and %d", kind, name, first.Line, at.Line)
		return false
	}
	r.names, r.byName[name], r.declared[name] = append(r.names, name), item, at
	return true
}

// find resolves a reference; it returns the zero T after a mistake.
func (r *registry[T]) find(d *decoder, node *yamltree.Node, kind, field string) T {
	name, ok := d.text(node, field)
	item, found := r.byName[diag.Fold(name)]
	if ok && !found && !r.unnamed {
		d.problems.Add(node.At, diag.Suggest(name, r.names), "unknown %s %q in %s", kind, name, field)
	}
	return item
}
