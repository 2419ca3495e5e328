package config

import (
	"slices"
	"strings"

	"github.com/idunify/idunify/internal/diag"
	"github.com/idunify/idunify/internal/normalize"
	"github.com/idunify/idunify/internal/yamltree"
)

var (
	keyColumnFields = []string{"column", "columns", "expression", "path", "normalize", "key"}
	partFields      = []string{"column", "path", "normalize"}
)

// KeyColumn says where a table's rows hold a key.
type KeyColumn struct {
	Key *Key
	At  diag.Position
	// Parts are one, or those of a composite key.
	Parts []Part
	// Filter is the key's, with each invalid text also as this column's steps leave it.
	Filter *Filter
}

// Part is a text of a row: a column, something inside one, or an expression.
type Part struct {
	Column     Column // no name for an expression
	Path       Path
	Expression Code
	Steps      []normalize.Step
}

// IsComposite reports whether the key's text is joined from several parts.
func (c KeyColumn) IsComposite() bool { return len(c.Parts) > 1 }

// IsWholeColumn reports whether the part is a column's own value.
func (p Part) IsWholeColumn() bool { return p.Column.Name != "" && !p.Path.IsSet() }

// String names the part in a message.
func (p Part) String() string {
	switch {
	case p.Expression.SQL != "":
		return p.Expression.SQL
	case p.Path.IsSet() && !strings.HasPrefix(p.Path.Text, "["):
		return p.Column.Name + "." + p.Path.Text
	}
	return p.Column.Name + p.Path.Text
}

// KeyParts returns the parts of all the table's key columns.
func (t *Table) KeyParts() []Part {
	var parts []Part
	for _, column := range t.KeyColumns {
		parts = append(parts, column.Parts...)
	}
	return parts
}

func (o object) keyColumn() KeyColumn {
	column := KeyColumn{Key: o.keys.find(o.decoder, o.required("key"), "key", "key_columns"), At: o.node.At}
	if column.Key == nil {
		return column
	}
	steps := o.steps(column.Key.Normalize)
	form := o.exactlyOne("column", "columns", "expression")
	if path := o.optional("path"); path != nil && form != "column" {
		o.problems.Add(path.At, "give it to one of the columns", "path goes only with column")
	}
	switch node := o.optional(form); form {
	case "column":
		column.Parts, column.At = []Part{o.part(steps, true)}, node.At
	case "expression":
		column.Parts, column.At = []Part{{Expression: o.code(node, "expression"), Steps: steps}}, node.At
	case "columns":
		column.Parts = o.parts(node, steps)
	}
	column.Filter = &column.Key.Filter
	if !column.IsComposite() {
		column.Filter = column.Key.filterAfter(steps)
	}
	return column
}

func (o object) part(steps []normalize.Step, mayFanOut bool) Part {
	return Part{Column: o.column(o.required("column"), "column"), Path: o.path(o.optional("path"), mayFanOut), Steps: steps}
}

func (d *decoder) parts(list *yamltree.Node, steps []normalize.Step) []Part {
	var parts []Part
	for _, node := range d.list(list, "columns", 1, maxParts) {
		if node.Kind != yamltree.Mapping {
			parts = append(parts, Part{Column: d.column(node, "a part of columns"), Steps: steps})
		} else if entry, ok := d.object(node, "a part of columns", partFields); ok {
			parts = append(parts, entry.part(entry.steps(steps), false))
		}
	}
	if len(parts) == 1 {
		d.problems.Add(list.At, "for one, write column:", "columns needs two parts or more")
	}
	return parts
}

// steps reads `normalize`. Without that field, the inherited steps hold.
func (o object) steps(inherited []normalize.Step) []normalize.Step {
	list := o.optional("normalize")
	if list == nil {
		return inherited
	}
	var steps []normalize.Step
	for _, node := range o.list(list, "normalize", 0, maxNormalizeSteps) {
		if node.Kind == yamltree.Mapping {
			steps = append(steps, o.stepWithNumber(node))
			continue
		}
		name := o.choice(node, "a step of normalize", append(slices.Clone(normalize.PlainSteps), normalize.First, normalize.Phone)...)
		if example, needsNumber := map[string]string{normalize.First: "{first: 1}", normalize.Phone: `{phone: "44"}, with the home country's calling code`}[name]; needsNumber {
			o.problems.Add(node.At, "write "+example, "the step %s needs a number", name)
		}
		steps = append(steps, normalize.Step{Name: name})
	}
	return steps
}

func (d *decoder) stepWithNumber(node *yamltree.Node) normalize.Step {
	const longestCallingCode = 999
	o, ok := d.object(node, "a step of normalize", []string{normalize.First, normalize.Phone})
	if !ok {
		return normalize.Step{}
	}
	switch name := o.exactlyOne(normalize.First, normalize.Phone); name {
	case normalize.First:
		return normalize.Step{Name: name, Number: o.integer(name, 1, 1, noLimit)}
	case normalize.Phone:
		if text := o.optional(name).Text; strings.HasPrefix(text, "0") {
			d.problems.Add(o.optional(name).At, `write "`+strings.TrimLeft(text, "0")+`"`, "a calling code does not start with 0")
		}
		return normalize.Step{Name: name, Number: o.integer(name, 1, 1, longestCallingCode)}
	}
	return normalize.Step{}
}

// filterAfter is the key's filter for texts that some steps have left.
func (k *Key) filterAfter(steps []normalize.Step) *Filter {
	texts := slices.Clone(k.InvalidTexts)
	for _, text := range k.InvalidTexts {
		if left := normalize.Apply(steps, text); left != "" {
			texts = append(texts, left)
		}
	}
	slices.Sort(texts)
	texts = slices.Compact(texts)
	if len(texts) == len(k.InvalidTexts) {
		return &k.Filter
	}
	return &Filter{InvalidTexts: texts, Pattern: k.Pattern, PatternAt: k.PatternAt}
}
