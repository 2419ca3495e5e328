package e2e

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// world is a random config with its data. The oracle reads it directly, so it shares no code with the product.
type world struct {
	random *rand.Rand
	keys   []*key
	tables []*table
	ids    []*identity // parents first
	pins   map[value]string
	now    int64 // no row is later
	// record holds the values of forgotten people, and readings the ways in which cells were read when they were recorded.
	record   map[value]entry
	readings map[reading]bool
}

type key struct {
	name                string
	invalid             []string
	pattern             int // an index of patterns
	normalize           bool
	ignoresPlaceholders bool
	limitedBy           []*key // those that maxLinks counts one by one, or nil for all together
	lends               bool
	maxLinks            int
}

func (k *key) steps(text string) string {
	if !k.normalize {
		return text
	}
	return strings.ToLower(strings.Trim(text, " \t\r\n"))
}

var patterns = []struct {
	java  string
	valid func(string) bool
}{
	{"", func(string) bool { return true }},
	{`\d$`, func(text string) bool { return strings.ContainsAny(text[len(text)-1:], "0123456789") }},
	{`^(?!v1)`, func(text string) bool { return !strings.HasPrefix(text, "v1") }},
}

type table struct {
	name   string
	keys   []*key // the key of each column but the last two, which are "note" and "rank"
	forms  []form // how each of those holds its key
	marked bool
	mark   markForm
	// filtered tables leave out the rows whose note is v7.
	filtered bool
	rows     []row
	// isAbsent, if set, chooses the rows of forgotten people.
	isAbsent func(row) bool
}

type form int

const (
	whole        form = iota
	unnormalized      // without the key's steps
	inJSON
	inJSONArray
	withNote   // a composite of the column and the note
	firstThree // an expression
	formCount
)

func (t *table) counts(r row) bool {
	note := r.cells[len(t.keys)]
	return (!t.filtered || note == nil || *note != "v7") && (t.isAbsent == nil || !t.isAbsent(r))
}

func (t *table) counted() []row {
	return slices.DeleteFunc(slices.Clone(t.rows), func(r row) bool { return !t.counts(r) })
}

type row struct {
	time  *int64
	cells []*string
}

func (t *table) columns() []string {
	var names []string
	for i := range t.keys {
		names = append(names, fmt.Sprint("c", i))
	}
	return append(names, "note", "rank")
}

type identity struct {
	name, salt             string
	persistent, doNotMerge bool
	isStable, isPinned     bool
	own                    []*key
	timeAt                 int // where the word time stands in merge_by_keys, or -1
	parents                []*identity
	listed                 []*table
	attributes             []attribute
	hasChangedAt           bool
}

type attribute struct {
	name      string
	elements  int
	invalid   string
	other     *identity
	sources   []origin
	aggregate string // a sum is of the rows' times
	prefer    []string
	distinct  bool
}

type origin struct {
	table         *table
	column        int
	priority      int
	first, byRank bool
	// onlyRanked leaves out the rows without a rank.
	onlyRanked bool
}

func pick[T any](w *world, items []T) T { return items[w.random.IntN(len(items))] }

func some[T any](w *world, items []T) []T {
	shuffled := slices.Clone(items)
	w.random.Shuffle(len(shuffled), func(i, j int) { shuffled[i], shuffled[j] = shuffled[j], shuffled[i] })
	return shuffled[:1+w.random.IntN(len(shuffled))]
}

func (w *world) chance(percent int) bool { return w.random.IntN(100) < percent }

func newWorld(seed int) *world {
	w := &world{random: rand.New(rand.NewPCG(uint64(seed), 1)), now: -86400}
	for i := range 2 + w.random.IntN(3) {
		k := &key{name: fmt.Sprint("k", i), normalize: w.chance(25), ignoresPlaceholders: w.chance(20)}
		if w.chance(30) {
			k.invalid = []string{"v2", "V4", "it's;\n--"}
		}
		for n := 0; w.chance(10) && n == 0 || n > 0 && n < 150; n++ {
			k.invalid = append(k.invalid, fmt.Sprint("v", 5+7*n))
		}
		if w.chance(30) {
			k.pattern = w.random.IntN(len(patterns))
		}
		if w.chance(12) {
			k.maxLinks = 2 + w.random.IntN(3)
		}
		w.keys = append(w.keys, k)
	}
	for i := range 1 + w.random.IntN(3) {
		t := &table{name: fmt.Sprint("t", i), marked: i == 0 || w.chance(75), keys: some(w, w.keys)}
		if len(t.keys) == 1 || w.chance(20) {
			t.keys = append(t.keys, pick(w, w.keys))
		}
		t.filtered = w.chance(20)
		if t.marked && w.chance(40) {
			t.mark = markForm(w.random.IntN(int(markFormCount)))
		}
		for range t.keys {
			t.forms = append(t.forms, whole)
			if w.chance(25) {
				t.forms[len(t.forms)-1] = form(w.random.IntN(int(formCount)))
			}
		}
		w.tables = append(w.tables, t)
		w.grow(t, 5+w.random.IntN(20))
	}
	for i := range 1 + w.random.IntN(3) {
		w.ids = append(w.ids, w.newIdentity(fmt.Sprint("id", i)))
	}
	for _, id := range w.ids {
		w.addAttributes(id)
	}
	// These have a stream of their own, so that a seed's rows don't depend on them.
	profiles := &world{random: rand.New(rand.NewPCG(uint64(seed), 2))}
	for _, id := range w.ids {
		id.hasChangedAt = profiles.chance(50)
		for i := range id.attributes {
			profiles.addProfileOptions(&id.attributes[i])
		}
		id.salt = pick(profiles, []string{"", "", "it's;\n--"})
	}
	return w
}

func (w *world) newIdentity(name string) *identity {
	id := &identity{name: name, persistent: w.chance(30), own: some(w, w.keys), timeAt: -1, listed: w.tables}
	if !slices.Contains(id.own, w.tables[0].keys[0]) {
		id.own = append(id.own, w.tables[0].keys[0])
	}
	if len(w.ids) > 0 && w.chance(30) {
		id.listed = append(some(w, w.tables), w.tables[0])
	}
	for _, earlier := range w.ids {
		if earlier.persistent == id.persistent && w.chance(50) {
			id.parents = append(id.parents, earlier)
		}
	}
	switch {
	case len(id.parents) > 1 && w.chance(50):
		id.own = nil
	case len(id.parents) > 0:
	case id.persistent:
		id.timeAt = w.random.IntN(len(id.own)+2) - 1
	default:
		id.doNotMerge = w.chance(25)
	}
	return id
}

func (w *world) addAttributes(id *identity) {
	for i := range w.random.IntN(4) {
		a := attribute{name: fmt.Sprint("a", i), elements: w.random.IntN(4), invalid: pick(w, []string{"", "v3"})}
		if w.chance(15) {
			a.other = pick(w, w.ids)
		}
		first, byRank := []bool{w.chance(50), w.chance(50)}, []bool{w.chance(40), w.chance(40)}
		for n := 1 + w.random.IntN(3); a.other == nil && n > 0; n-- {
			t, priority := pick(w, id.tables(w)), w.random.IntN(2)
			a.sources = append(a.sources, origin{t, w.random.IntN(len(t.keys) + 1), priority + 1, first[priority], byRank[priority], false})
		}
		id.attributes = append(id.attributes, a)
	}
}

func (w *world) addProfileOptions(a *attribute) {
	for i := range a.sources {
		a.sources[i].onlyRanked = w.chance(25)
	}
	if w.chance(35) {
		a.elements, a.aggregate = 0, pick(w, []string{"count", "count_distinct", "sum", "min", "max"})
		if a.other != nil && a.aggregate == "sum" {
			a.aggregate = "count"
		}
		return
	}
	a.distinct = w.chance(50)
	if w.chance(35) {
		a.prefer = some(w, []string{"v1", "v5", "v8", "v13", "v21", "", "it's;\n--", "😀"})
	}
}

func (w *world) cell() *string {
	switch n := w.random.IntN(100); {
	case n < 25:
		return nil
	case n < 32:
		return new(pick(w, []string{"", " V3\t", "V4", "it's;\n--", "～", "😀", "v1 ", " NULL", `v|\`}))
	}
	return new(fmt.Sprint("v", w.random.IntN(25)))
}

func (w *world) newRow(t *table, time *int64) row {
	r := row{time: time}
	for range t.columns() {
		r.cells = append(r.cells, w.cell())
	}
	for i, f := range t.forms {
		if r.cells[i] != nil && (f == inJSON || f == inJSONArray) {
			r.cells[i] = w.jsonCell(r.cells[i], f)
		}
	}
	return r
}

// jsonCell puts a text where a form's path finds it. Now and then the path finds something else, or the JSON is broken.
func (w *world) jsonCell(text *string, f form) *string {
	found := func(text *string) record {
		return record{"an id": pick(w, []any{text, text, text, text, text, 12, 1.5, true, record{}})}
	}
	document := record{"at": found(text)}
	if f == inJSONArray {
		document["at"] = []record{found(text), found(w.cell()), found(w.cell())}[:w.random.IntN(4)]
	}
	encoded, _ := json.Marshal(document)
	if w.chance(5) {
		encoded = encoded[:len(encoded)-1]
	}
	return new(string(encoded))
}

// grow adds rows that are later than all before them.
func (w *world) grow(t *table, count int) {
	from := w.now + 1
	for range count {
		time := from + 9000*w.random.Int64N(8)
		t.rows, w.now = append(t.rows, w.newRow(t, &time)), max(w.now, time)
	}
}

func (id *identity) keys() []*key {
	keys := slices.Clone(id.own)
	for _, parent := range id.parents {
		for _, k := range parent.keys() {
			if !slices.Contains(keys, k) {
				keys = append(keys, k)
			}
		}
	}
	return keys
}

func (id *identity) tables(w *world) []*table {
	return slices.DeleteFunc(slices.Clone(w.tables), func(t *table) bool {
		return !slices.Contains(id.listed, t) || !slices.ContainsFunc(t.keys, func(k *key) bool { return slices.Contains(id.keys(), k) })
	})
}

func (id *identity) kind() string {
	if id.persistent {
		return "persistent_id"
	}
	return "canonical_id"
}

func each[T, U any](items []T, convert func(T) U) []U {
	converted := []U{}
	for _, item := range items {
		converted = append(converted, convert(item))
	}
	return converted
}

// yaml writes the config as JSON, which is YAML too.
func (w *world) yaml() string {
	root := record{"name": "world", "keys": each(w.keys, (*key).config), "tables": each(w.tables, (*table).config)}
	lists := map[string][]record{}
	for _, id := range slices.Backward(w.ids) {
		lists[id.kind()+"s"] = append(lists[id.kind()+"s"], id.config())
		lists["master_tables"] = append(lists["master_tables"], record{
			"name": "m_" + id.name, id.kind(): id.name, "changed_at": id.hasChangedAt, "attributes": each(id.attributes, attribute.config),
		})
	}
	for name, list := range lists {
		root[name] = list
	}
	text, _ := json.MarshalIndent(root, "", " ")
	return string(text)
}

func (k *key) config() record {
	r := record{"name": k.name, "invalid_texts": k.invalid, "ignore_placeholders": k.ignoresPlaceholders}
	if k.pattern > 0 {
		r["valid_regexp"] = patterns[k.pattern].java
	}
	if k.normalize {
		r["normalize"] = []string{"trim", "lower"}
	}
	if k.maxLinks > 0 {
		r["max_links"] = k.maxLinks
	}
	if k.limitedBy != nil {
		limits := record{}
		for _, other := range k.limitedBy {
			limits[other.name] = k.maxLinks
		}
		r["max_links"] = limits
	}
	if k.lends {
		r["when_blocked"] = "latest"
	}
	return r
}

func (t *table) config() record {
	var columns []record
	for i, k := range t.keys {
		name := t.columns()[i]
		column := map[form]record{
			whole: {"column": name}, unnormalized: {"column": name, "normalize": []string{}},
			inJSON: {"column": name, "path": "at.an id"}, inJSONArray: {"column": name, "path": "at[*].an id"},
			withNote: {"columns": []string{name, "note"}}, firstThree: {"expression": "substr(" + name + ", 1, 3)"},
		}[t.forms[i]]
		column["key"] = k.name
		columns = append(columns, column)
	}
	r := record{"database": "${db}", "table": t.name, "key_columns": columns, "time_unit": "seconds"}
	if t.filtered {
		r["where"] = "note IS DISTINCT FROM 'v7'"
	}
	switch {
	case t.mark != byTime:
		r["incremental_columns"] = []string{"received"}
	case t.marked:
		r["incremental_columns"] = []string{"time"}
	}
	return r
}

func (id *identity) config() record {
	keys := each(id.own, func(k *key) string { return k.name })
	if id.timeAt >= 0 {
		keys = slices.Insert(keys, id.timeAt, "time")
	}
	r := record{
		"name": id.name, "merge_by_keys": keys, "source_tables": each(id.listed, func(t *table) string { return t.name }),
		"merge_by_" + id.kind() + "s": each(id.parents, func(p *identity) string { return p.name }),
	}
	r["stable"] = id.isStable
	if id.salt != "" {
		r["salt"] = id.salt
	}
	if id.isPinned {
		r["pins"] = record{"database": "${db}", "table": "pins"}
	}
	if id.doNotMerge {
		r["do_not_merge_key"] = keys[0]
	}
	return r
}

func (a attribute) config() record {
	r := record{"name": a.name, "invalid_texts": []string{a.invalid}, "distinct": a.distinct, "prefer": a.prefer}
	if a.aggregate != "" {
		r["aggregate"] = a.aggregate
	}
	if a.elements > 0 {
		r["array_elements"] = a.elements
	}
	if a.other != nil {
		r["source_"+a.other.kind()] = a.other.name
		return r
	}
	r["source_columns"] = each(a.sources, func(o origin) record {
		source := record{"table": o.table.name, "column": o.table.columns()[o.column], "priority": o.priority, "order": "last"}
		if o.first {
			source["order"] = "first"
		}
		if a.aggregate == "sum" {
			source["column"] = "time"
		}
		if o.onlyRanked {
			source["where"] = `"rank" IS NOT NULL`
		}
		if o.byRank {
			source["order_by"] = "rank"
		}
		return source
	})
	return r
}
