package forget

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/idunify/idunify/dialect"
	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/forgotten"
	"github.com/idunify/idunify/internal/keyexpr"
)

// Deletion is a statement that would delete some of the people's rows from a source.
type Deletion struct {
	// Table is the source's alias.
	Table string `json:"table"`
	SQL   string `json:"sql"`
}

// textsOfColumn is the data of the conditions on one key column.
type textsOfColumn struct {
	Text, Array string
	Texts       []string
}

// batches joins people with one time into batches that each fit a statement.
func (o *Order) batches() []*Person {
	ids := slices.SortedFunc(maps.Keys(o.people), func(a, b string) int {
		return cmp.Or(cmp.Compare(o.people[a].Until, o.people[b].Until), cmp.Compare(a, b))
	})
	var batches []*Person
	var last *Person
	for _, id := range ids {
		person := o.people[id]
		// Values that are in no group don't depend on each other, and there may be any number of them.
		size := len(person.Values)
		if id == "" {
			size = textsInStatement
		}
		for values := range slices.Chunk(person.Values, size) {
			if last == nil || last.Until != person.Until || len(last.Values)+len(values) > textsInStatement {
				last = &Person{Until: person.Until}
				batches = append(batches, last)
			}
			last.Values = append(last.Values, values...)
		}
	}
	return batches
}

// deletions are the statements that would delete the people's rows, and their pins.
func (o *Order) deletions() []Deletion {
	reader, batches := keyexpr.Reader{SQL: o.site.Engine.SQL}, o.batches()
	var deletions []Deletion
	isListed := map[string]bool{}
	for _, table := range o.Config.SourceTables() {
		conditionsOn := o.conditionsOnRows
		if table.HoldsPins {
			conditionsOn = o.conditionsOnPins
		}
		for _, batch := range batches {
			conditions := conditionsOn(reader, table, batch)
			if conditions == nil {
				continue
			}
			sql := withoutAlias(reader.SQL.Render("delete from source", struct {
				Table      string
				Conditions []string
			}{dialect.Identifier(table.Catalog, table.Database, table.Name), conditions}))
			if !isListed[sql] {
				deletions, isListed[sql] = append(deletions, Deletion{table.Alias, sql}), true
			}
		}
	}
	return deletions
}

// conditionsOnRows choose the person's rows of a table. There are none if it has no key of theirs.
func (o *Order) conditionsOnRows(reader keyexpr.Reader, table *config.Table, person *Person) []string {
	found := o.site.Sources.Of(table)
	columns := reader.Columns(&config.ID{Keys: o.Config.Keys}, table, found)
	holdsAny := func(kind forgotten.Kind) (conditions []string) {
		for _, column := range columns {
			if texts := person.texts(column.Key, kind); texts != nil {
				conditions = append(conditions, conditionOn(reader, column, "is listed", "has listed element", texts))
			}
		}
		return conditions
	}
	theirs := holdsAny(forgotten.Forgotten)
	if lent := holdsAny(forgotten.Lent); lent != nil {
		alone := []string{reader.SQL.Render("any of", lent)}
		for _, column := range columns {
			harmless := slices.Concat([]string{""}, person.texts(column.Key, forgotten.Lent, forgotten.Beside), column.Filter.InvalidTexts)
			alone = append(alone, conditionOn(reader, column, "is empty or listed", "has only listed elements", harmless))
		}
		theirs = append(theirs, reader.SQL.Render("all of", alone))
	}
	if theirs == nil {
		return nil
	}
	var conditions []string
	if table.Where.SQL != "" {
		conditions = append(conditions, table.Where.Bracketed())
	}
	if time := reader.TimeOf(table, found); time.Exists() {
		conditions = append(conditions, reader.SQL.Render("is no later", struct {
			Time  string
			Until int64
		}{reader.SQL.Render("seconds", time), person.Until}))
	}
	conditions = append(conditions, reader.SQL.Render("any of", theirs))
	if others := holdsAny(spared); others != nil {
		conditions = append(conditions, reader.SQL.Render("is not true", reader.SQL.Render("any of", others)))
	}
	return conditions
}

// conditionOn renders one of two templates, as the column holds one text or an array of them.
func conditionOn(reader keyexpr.Reader, column keyexpr.Column, scalar, array string, texts []string) string {
	if !column.IsArray {
		return reader.SQL.Render(scalar, textsOfColumn{Text: reader.Text(column), Texts: texts})
	}
	cell := column.Parts[0].Cell
	column.Parts = []keyexpr.Part{{Cell: cell.With("element"), Steps: column.Parts[0].Steps}}
	return reader.SQL.Render(array, textsOfColumn{reader.Text(column), cell.SQL, texts})
}

func (o *Order) conditionsOnPins(reader keyexpr.Reader, table *config.Table, person *Person) []string {
	textOf := func(name string) string {
		column, _ := o.site.Sources.Of(table).Column(name)
		return reader.SQL.Render("text", keyexpr.CellOf(column))
	}
	var ofKeys []string
	for _, key := range o.ID.Keys {
		if texts := person.texts(key, forgotten.Forgotten); texts != nil {
			ofKeys = append(ofKeys, reader.SQL.Render("is pin of values", struct {
				KeyCell, Key string
				Spellings    []string
				Texts        []string
			}{textOf("key"), key.Name, slices.Compact([]string{textOf("value"), reader.Normalized(textOf("value"), key.Normalize)}), texts}))
		}
	}
	if ofKeys == nil {
		return nil
	}
	return []string{reader.SQL.Render("any of", ofKeys)}
}

var aliasOrQuoted = regexp.MustCompile(`('[^']*'|"[^"]*")|([^\w.])source\.`)

// withoutAlias takes the row's name off the columns, since a server's DELETE can't give its table one. It leaves quoted texts and names alone.
func withoutAlias(statement string) string {
	head, conditions, _ := strings.Cut(statement, "\n")
	return head + "\n" + aliasOrQuoted.ReplaceAllString(conditions, "$1$2")
}
