package forget

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/idunify/idunify/dialect"
	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/group"
	"github.com/idunify/idunify/internal/keyexpr"
	"github.com/idunify/idunify/internal/source"
	"github.com/idunify/idunify/templates"
)

// textsOfColumn is the data of the conditions on one key column.
type textsOfColumn struct {
	Text, Array string
	Texts       []string
}

// Deletions are the statements that would delete the people's rows from the sources.
func (o Order) Deletions(sql templates.Set, sources source.Tables, people []*Person) []string {
	byTime := map[int64][]*Person{}
	for _, person := range people {
		byTime[person.Until] = append(byTime[person.Until], person)
	}
	var statements []string
	for _, table := range o.Config.Tables {
		for _, until := range slices.Sorted(maps.Keys(byTime)) {
			statements = append(statements, o.deleteRows(keyexpr.Reader{SQL: sql}, table, sources.Of(table), byTime[until])...)
		}
	}
	return slices.Compact(statements)
}

func (o Order) deleteRows(reader keyexpr.Reader, table *config.Table, found source.Table, people []*Person) []string {
	textsOf := func(key *config.Key, values func(*Person) []group.Value) (texts []string) {
		for _, person := range people {
			for _, value := range values(person) {
				if o.ID.Keys[value.Key-1] == key {
					texts = append(texts, value.Text)
				}
			}
		}
		return texts
	}
	condition := func(column keyexpr.Column, scalar, array string, texts []string) string {
		if !column.IsArray {
			return reader.SQL.Render(scalar, textsOfColumn{Text: reader.Text(column), Texts: texts})
		}
		cell := column.Parts[0].Cell
		column.Parts = []keyexpr.Part{{Cell: cell.With("element"), Steps: column.Parts[0].Steps}}
		return reader.SQL.Render(array, textsOfColumn{reader.Text(column), cell.SQL, texts})
	}
	var conditions, lent, noOther []string
	for _, column := range reader.Columns(o.ID, table, found) {
		if texts := textsOf(column.Key, func(p *Person) []group.Value { return p.Values }); texts != nil {
			conditions = append(conditions, condition(column, "is listed", "has listed element", texts))
		}
		if texts := textsOf(column.Key, func(p *Person) []group.Value { return p.Lent }); texts != nil {
			lent = append(lent, condition(column, "is listed", "has listed element", texts))
		}
		harmless := textsOf(column.Key, func(p *Person) []group.Value { return slices.Concat(p.Lent, p.Beside) })
		noOther = append(noOther, condition(column, "is empty or listed", "has only listed elements", slices.Concat([]string{""}, harmless, column.Filter.InvalidTexts)))
	}
	if lent != nil {
		conditions = append(conditions, reader.SQL.Render("is lent alone", struct {
			Holds  string
			Others []string
		}{reader.SQL.Render("any of", lent), noOther}))
	}
	if conditions == nil {
		return nil
	}
	data := struct {
		Table, Time string
		Until       int64
		Conditions  []string
	}{Table: dialect.Identifier(table.Catalog, table.Database, table.Name), Until: people[0].Until, Conditions: conditions}
	if time := reader.TimeOf(table, found); time.Exists() {
		data.Time = reader.SQL.Render("seconds", time)
	}
	return []string{withoutAlias(reader.SQL.Render("delete from source", data))}
}

var aliasOrQuoted = regexp.MustCompile(`('[^']*'|"[^"]*")|([^\w.])source\.`)

// withoutAlias takes the row's name off the columns, since a server's DELETE can't give its table one. It leaves quoted texts and names alone.
func withoutAlias(statement string) string {
	head, conditions, _ := strings.Cut(statement, "\n")
	return head + "\n" + aliasOrQuoted.ReplaceAllString(conditions, "$1$2")
}
