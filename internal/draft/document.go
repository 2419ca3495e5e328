package draft

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/diag"
	"github.com/idunify/idunify/internal/keyexpr"
	"github.com/idunify/idunify/internal/normalize"
	"github.com/idunify/idunify/internal/query"
	"github.com/idunify/idunify/templates"
)

const maxTables = 500

// document is the data of the config's template.
type document struct {
	Name, Source, ID, Master string
	Salt                     string
	SampleRows, CountedRows  string
	Keys                     []keyEntry
	Tables                   []tableEntry
	Pins                     *tableEntry
	Attributes               []attribute
	LeftOut                  []string
}

// explained is a value with the evidence for it.
type explained struct{ Value, Why string }

type keyEntry struct {
	Name, Pattern string
	Notes         []string
	Steps         []normalize.Step
	Junk, Limits  []explained
	// Lends is only for a phone number, which passes on. A device or a card is shared, so its rows are many people's.
	Lends bool
}

type tableEntry struct {
	Catalog, Database, Table, Alias, Unit string
	Where, Time, Mark                     explained
	Columns, Doubtful                     []columnEntry
	Barred                                []explained
}

type columnEntry struct {
	Column, Path, Expression, Key, Why string
	Steps                              []normalize.Step
}

var roleNotes = map[role]string{
	account: "A number that is issued to one person, and lasts.",
	email:   "An address is one person's, who may change it.",
	phone:   "A number may be a household's, and may pass to someone else.",
	card:    "A card is one person's, until it is replaced or lent.",
	device:  "A browser or a device, which people replace and share.",
	session: "A session, since some rows have no cookie.",
}

func (s *Source) document(sql templates.Set, tables []*table, keys []*key, pins *table) (*Draft, error) {
	for _, t := range tables[min(len(tables), maxTables):] {
		s.leaveOut(t.name, fmt.Sprintf("a config may have only %d tables", maxTables))
	}
	tables = tables[:min(len(tables), maxTables)]
	d := document{
		Name: identifier(s.name, "customers"), Source: s.title, Master: "people",
		SampleRows: humanize.Comma(sampleRows), CountedRows: humanize.Comma(countedRows),
	}
	result := &Draft{Master: d.Master}
	for _, k := range keys {
		d.Keys, result.Keys = append(d.Keys, k.entry()), append(result.Keys, k.name)
	}
	aliases, columns := map[string]bool{}, map[string]bool{}
	for i, t := range tables {
		alias := identifier(t.name, fmt.Sprint("table_", i+1))
		if aliases[alias] {
			alias = identifier(t.database+"_"+t.name, alias)
		}
		t.alias = query.Unique(alias, aliases)
		entry := t.entry(keyexpr.Reader{SQL: sql}, keys)
		d.Tables, result.Tables, result.Doubts = append(d.Tables, entry), append(result.Tables, t.alias), result.Doubts+len(entry.Doubtful)
		for _, column := range t.source.Columns {
			columns[diag.Fold(column.Name)] = true
		}
	}
	d.ID = idName(columns, result.Keys)
	d.Attributes, d.Pins = attributesOf(tables, keys), s.pinsEntry(pins, result.Keys)
	d.LeftOut, result.LeftOut = s.leftOut, s.leftOut
	var err error
	d.Salt = rand.Text()
	result.YAML, err = d.yaml()
	return result, err
}

// idName is the name of no column and no key, since the enriched tables get a column of that name.
func idName(isTaken map[string]bool, keys []string) string {
	for _, name := range keys {
		isTaken[name] = true
	}
	if !isTaken["person_id"] {
		return "person_id"
	}
	return query.Unique("unified_id", isTaken)
}

// pinsEntry is nil if the pins would fail a run.
func (s *Source) pinsEntry(pins *table, keys []string) *tableEntry {
	if pins == nil {
		return nil
	}
	for _, c := range pins.field("key").cells {
		if !slices.Contains(keys, diag.Fold(c.text)) {
			s.leaveOut(pins.name, fmt.Sprintf("it looks like pins, but names the key %q, which the draft lacks", c.text))
			return nil
		}
	}
	if slices.ContainsFunc(config.PinColumns, func(name string) bool { return len(pins.field(name).cells) < pins.sampled }) {
		s.leaveOut(pins.name, "it looks like pins, but has empty cells")
		return nil
	}
	return &tableEntry{Catalog: pins.catalog, Database: pins.database, Table: pins.name}
}

func (k *key) entry() keyEntry {
	entry := keyEntry{Name: k.name, Pattern: k.pattern, Steps: k.steps, Notes: append([]string{roleNotes[k.role]}, k.notes...)}
	for _, j := range where(k.junk, func(j junk) bool { return isWritable(j.value) }) {
		entry.Junk = append(entry.Junk, explained{j.value, j.why})
	}
	for _, l := range k.limits {
		entry.Limits = append(entry.Limits, explained{fmt.Sprintf("%s: %d", l.of.name, l.most), l.why})
		entry.Lends = entry.Lends || l.of.role < k.role && k.role == phone
	}
	return entry
}

func (t *table) entry(reader keyexpr.Reader, keys []*key) tableEntry {
	entry := tableEntry{Catalog: t.catalog, Database: t.database, Table: t.name}
	if t.alias != diag.Fold(t.name) {
		entry.Alias = t.alias
	}
	if flag, rows := t.testFlag(); flag != nil {
		entry.Where = explained{reader.SQL.Render("is not flagged", flag.column.Name), fmt.Sprintf("%d of %d sampled rows are marked as tests", rows, t.sampled)}
	}
	uses := t.uses(keys)
	time, whyTime := t.chooseTime(uses)
	mark, whyMark := t.chooseMark(time)
	entry.Time.Why, entry.Mark.Why = whyTime, whyMark
	if time != nil {
		entry.Time.Value, entry.Unit = time.column.Name, time.unit
	}
	if mark != nil {
		entry.Mark.Value = mark.column.Name
	}
	for _, u := range uses {
		entry.Columns = append(entry.Columns, u.field.entry(reader, u.key.name, u.evidence()))
	}
	for _, f := range t.fields {
		switch {
		case f.doubt == "" || isUsed(f, uses):
		case f.isBarred:
			entry.Barred = append(entry.Barred, explained{f.place(), f.doubt})
		default:
			entry.Doubtful = append(entry.Doubtful, f.entry(reader, f.likelyKey(keys), f.doubt))
		}
	}
	return entry
}

func (u use) evidence() string {
	f := u.field
	distinct, filled, rows := cmp.Or(f.distinct, len(f.rowsOf)), cmp.Or(f.filled, len(f.values)), f.table.counted
	if f.path != nil {
		rows = f.table.sampled
	}
	shape := f.shape
	if u.key.role == phone && shape != hashes {
		shape = phones
	}
	counts := fmt.Sprintf("%d distinct %s in %d of %d rows", distinct, shape, filled, rows)
	return strings.Join(where([]string{counts, u.key.overlapWith(f), u.key.evidence[f]}, func(text string) bool { return text != "" }), "; ")
}

// likelyKey names the key that a doubtful field would hold, which may not be declared.
func (f *field) likelyKey(keys []*key) string {
	for _, k := range keys {
		if k.role == f.role && (f.role == email || f.role == phone) || f.shape != serials && f.valuesIn(k.fields) > 0 {
			return k.name
		}
	}
	return f.suggestedKey()
}
