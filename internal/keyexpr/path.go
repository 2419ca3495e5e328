package keyexpr

import (
	"fmt"

	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/source"
	"github.com/idunify/idunify/internal/sqltype"
)

// MaxElements is how many values one cell may hold.
const MaxElements = 10_000

// cellOf is a part's cell in the row that is called "source". If it is an array, that holds texts and no NULL.
func (r Reader) cellOf(table *config.Table, found source.Table, part config.Part) (cell Cell, isArray bool) {
	column, _ := found.Column(part.Column.Name)
	switch {
	case part.IsWholeColumn():
		return CellOf(column), false
	case part.Path.IsSet():
		cell, isArray = r.AtPath(column, part.Path), part.Path.FansOut()
	default:
		cell = Cell{SQL: part.Expression.Bracketed(), Type: found.ExpressionTypes[part.Expression.SQL]}
		if shape, parts := cell.Type.Parts(); shape == sqltype.Array {
			cell = Cell{SQL: r.eachElement(cell.SQL, r.SQL.Render("text", Cell{SQL: "element", Type: parts[0].Type})), Type: sqltype.Varchar}
			isArray = true
		}
	}
	if isArray {
		cell.SQL = r.SQL.Render("bounded array", struct {
			Array, Message string
			Most           int
		}{cell.SQL, fmt.Sprintf("table %s has a row with more than %d values in %s", table.Alias, MaxElements, part), MaxElements})
	}
	return cell, isArray
}

func (r Reader) eachElement(array, body string) string {
	return r.SQL.Render("each element", struct{ Array, Body string }{array, body})
}

// AtPath is the text that a path finds in a column, or NULL. For a path that fans out it is an array of those.
func (r Reader) AtPath(column sqltype.Column, path config.Path) Cell {
	text := func(found Cell, isJSON bool) string {
		switch {
		case isJSON:
			return r.SQL.Render("text of json", found.SQL)
		case found.Type.IsKey():
			return r.SQL.Render("text", found)
		}
		return r.SQL.Render("cast", Cell{SQL: "NULL", Type: sqltype.Varchar})
	}
	route, _ := source.RouteOf(column.Type, path) // the sources have been checked
	return Cell{SQL: r.follow(CellOf(column).SQL, route, text), Type: sqltype.Varchar}
}

// IsUnusable is the condition that a column is broken JSON, or that a path finds something in it that is no key's text.
func (r Reader) IsUnusable(column sqltype.Column, path config.Path) string {
	route, _ := source.RouteOf(column.Type, path) // the sources have been checked
	isOther := r.follow(CellOf(column).SQL, route, func(found Cell, isJSON bool) string {
		switch {
		case isJSON:
			return r.SQL.Render("is other json", found.SQL)
		case found.Type.IsKey():
			return "false"
		}
		return r.SQL.Render("is set", found.SQL)
	})
	data := struct {
		IsOther, Text     string
		FansOut, IsParsed bool
	}{isOther, CellOf(column).SQL, path.FansOut(), route.Hops[0].Kind == source.ParseJSON}
	return r.SQL.Render("is unusable", data)
}

// follow takes a value along a route, and has atEnd make something of what it finds.
func (r Reader) follow(value string, route source.Route, atEnd func(found Cell, isJSON bool) string) string {
	for i, hop := range route.Hops {
		data := struct {
			Value string
			Names []string
		}{value, hop.Names}
		if hop.Kind != source.Elements && hop.Kind != source.JSONElements {
			value = r.SQL.Render(string(hop.Kind), data)
			continue
		}
		route.Hops = route.Hops[i+1:]
		return r.eachElement(r.SQL.Render(string(hop.Kind), data), r.follow("element", route, atEnd))
	}
	return atEnd(Cell{SQL: value, Type: route.End}, route.EndsInJSON)
}
