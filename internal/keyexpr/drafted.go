package keyexpr

import (
	"slices"

	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/source"
	"github.com/idunify/idunify/internal/sqltype"
)

// Labelled is the array of texts that a path finds in those elements where labelPath finds the label.
// Both paths fit the column, and fan out at the same array.
func (r Reader) Labelled(column sqltype.Column, path, labelPath config.Path, label string) string {
	route, _ := source.RouteOf(column.Type, path)
	labelRoute, _ := source.RouteOf(column.Type, labelPath)
	fanOut := slices.IndexFunc(labelRoute.Hops, func(hop source.Hop) bool { return hop.Kind == source.Elements || hop.Kind == source.JSONElements })
	labelRoute.Hops = labelRoute.Hops[fanOut+1:]
	return r.follow(CellOf(column).SQL, route, func(found Cell, isJSON bool) string {
		return r.SQL.Render("text with label", struct{ LabelText, Label, Text string }{r.follow("element", labelRoute, r.anyScalar), label, r.anyScalar(found, isJSON)})
	})
}

// AtPathBriefly is like AtPath, in SQL that is short enough for a config. It takes JSON's fractions and booleans for texts too.
func (r Reader) AtPathBriefly(column sqltype.Column, path config.Path) string {
	route, _ := source.RouteOf(column.Type, path)
	return r.follow(CellOf(column).SQL, route, r.anyScalar)
}

func (r Reader) anyScalar(found Cell, isJSON bool) string {
	if isJSON {
		return r.SQL.Render("scalar of json", found.SQL)
	}
	return r.SQL.Render("text", found)
}
