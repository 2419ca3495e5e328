package draft

import (
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/source"
	"github.com/idunify/idunify/internal/sqltype"
)

// The bounds on what is kept of nested values.
const (
	maxNestedFields = 1000
	maxElements     = 50
	maxDepth        = 8
	maxCellBytes    = 256
)

// flattener sorts the cells of a table's rows into fields.
type flattener struct {
	table   *table
	byPlace map[string]*field
	nested  int // fields with a path
	// containers counts each column's cells that hold an object or an array.
	containers map[string]int
	types      map[sqltype.Type]typeInfo
}

// typeInfo holds what is costly to ask a type for each cell.
type typeInfo struct {
	kind  sqltype.Kind
	shape sqltype.Shape
	parts []sqltype.Part
}

// spot is where in a row a value lies. Its type is "" inside JSON.
type spot struct {
	row    int
	column sqltype.Column
	path   []string
	label  label
	typ    sqltype.Type
}

func newFlattener(t *table) *flattener {
	return &flattener{table: t, byPlace: map[string]*field{}, containers: map[string]int{}, types: map[sqltype.Type]typeInfo{}}
}

func (fl *flattener) info(typ sqltype.Type) typeInfo {
	if _, isKnown := fl.types[typ]; !isKnown {
		shape, parts := typ.Parts()
		fl.types[typ] = typeInfo{typ.Kind(), shape, parts}
	}
	return fl.types[typ]
}

func (fl *flattener) add(row int, column sqltype.Column, text string) {
	at := spot{row: row, column: column, typ: column.Type}
	switch kind := fl.info(column.Type).kind; kind {
	case sqltype.Nested, sqltype.Text:
		if fl.walkJSON(at, text) {
			fl.containers[column.Name]++
		} else if kind == sqltype.Text {
			fl.keep(at, text)
		}
	case sqltype.Float, sqltype.Decimal:
		fl.keep(at, withoutZeroFraction(text))
	default:
		fl.keep(at, text)
	}
}

// withoutZeroFraction spells a whole number as an integer, however the engine printed it.
func withoutZeroFraction(text string) string {
	if number, err := strconv.ParseFloat(text, 64); err == nil && strings.ContainsAny(text, ".eE") {
		return strconv.FormatFloat(number, 'f', -1, 64)
	}
	return text
}

// walkJSON reports whether the text is an object or an array.
func (fl *flattener) walkJSON(at spot, text string) bool {
	text = strings.TrimSpace(text)
	if !strings.HasPrefix(text, "{") && !strings.HasPrefix(text, "[") {
		return false
	}
	var value any
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	if decoder.Decode(&value) != nil {
		return false
	}
	fl.walk(at, value)
	return true
}

func (fl *flattener) walk(at spot, value any) {
	info := fl.info(at.typ)
	switch value := value.(type) {
	case string:
		// A path goes on into JSON that a typed field holds as text, but not into JSON within JSON.
		if info.kind != sqltype.Text || !fl.walkJSON(at, value) {
			fl.keep(at, value)
		}
	case json.Number:
		fl.keep(at, value.String())
	case map[string]any:
		fl.walkObject(at, value)
	case []any:
		if info.shape == sqltype.Row { // Presto writes a row as an array
			object := map[string]any{}
			for i, part := range info.parts[:min(len(value), len(info.parts))] {
				object[part.Name] = value[i]
			}
			fl.walkObject(at, object)
		} else if !slices.Contains(at.path, config.EveryElement) {
			for _, element := range value[:min(len(value), maxElements)] {
				fl.walk(fl.inside(at, config.EveryElement), element)
			}
		}
	}
}

var pathStep = regexp.MustCompile(`^[^.\[\]"\\*\pC]+$`)

func (fl *flattener) walkObject(at spot, object map[string]any) {
	if len(at.path) >= maxDepth {
		return
	}
	if len(at.path) > 0 && at.path[len(at.path)-1] == config.EveryElement {
		at.label = labelOf(object)
	}
	for _, name := range slices.Sorted(maps.Keys(object)) {
		if name != at.label.field && name != "$" && pathStep.MatchString(name) {
			fl.walk(fl.inside(at, name), object[name])
		}
	}
}

// labelOf finds the text that says what an element's value is, if the element is such a pair.
func labelOf(element map[string]any) label {
	var names []string
	switch {
	case element["value"] != nil:
		names = []string{"key", "name", "type", "namespace", "label"}
	case element["id"] != nil && len(element) <= 4:
		names = []string{"type", "namespace"}
	}
	for _, name := range names {
		if text, isText := element[name].(string); isText && text != "" && isWritable(text) {
			return label{name, text}
		}
	}
	return label{}
}

func (fl *flattener) inside(at spot, step string) spot {
	info := fl.info(at.typ)
	at.path, at.typ = append(slices.Clip(at.path), step), ""
	for _, part := range info.parts {
		if info.shape != sqltype.Row || part.Name == step {
			at.typ = part.Type
		}
	}
	return at
}

func (fl *flattener) keep(at spot, text string) {
	if strings.TrimSpace(text) == "" {
		return
	}
	place := at.column.Name + "\x00" + strings.Join(at.path, ".") + "\x00" + at.label.text
	f := fl.byPlace[place]
	if f == nil {
		if at.path != nil && fl.nested == maxNestedFields {
			return
		}
		fl.nested += min(len(at.path), 1)
		f = &field{table: fl.table, column: at.column, path: at.path, label: at.label}
		fl.byPlace[place] = f
	}
	if len(text) > maxCellBytes {
		text = strings.Clone(text[:maxCellBytes])
	}
	f.cells = append(f.cells, cell{at.row, text})
}

// fields returns those that a config can read, in the order of their columns.
// A column is read whole or by paths, whichever fits more of its cells.
func (fl *flattener) fields(columns []sqltype.Column) (fields []*field) {
	byColumn := map[string][]*field{}
	for _, place := range slices.Sorted(maps.Keys(fl.byPlace)) {
		f := fl.byPlace[place]
		byColumn[f.column.Name] = append(byColumn[f.column.Name], f)
	}
	for _, column := range columns {
		own := byColumn[column.Name]
		if len(own) > 0 && own[0].path == nil && len(own[0].cells) >= fl.containers[column.Name] {
			fields = append(fields, own[0])
			continue
		}
		fields = append(fields, where(own, func(f *field) bool {
			route, err := source.RouteOf(column.Type, pathOf(f.path))
			return f.path != nil && err == nil && (route.EndsInJSON || route.End.IsKey())
		})...)
	}
	return fields
}
