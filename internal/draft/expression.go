package draft

import (
	"slices"

	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/keyexpr"
)

// entry reads the field by its column and path where that will do, and else by an expression.
func (f *field) entry(reader keyexpr.Reader, key, why string) columnEntry {
	entry := columnEntry{Key: key, Why: why, Steps: f.steps}
	if f.label.text == "" && f.tail == "" && !f.takesMD5 && (f.path != nil || f.column.Type.IsKey()) {
		entry.Column, entry.Path = f.column.Name, pathOf(f.path).Text
		return entry
	}
	entry.Expression = f.textSQL(reader)
	if f.tail == "" && !f.takesMD5 {
		return entry
	}
	if f.fansOut() {
		entry.Expression = reader.SQL.Render("each element", struct{ Array, Body string }{entry.Expression, f.rewritten(reader, "element")})
	} else {
		entry.Expression = f.rewritten(reader, entry.Expression)
	}
	return entry
}

// textSQL is the field's text, or an array of its texts.
func (f *field) textSQL(reader keyexpr.Reader) string {
	switch {
	case f.label.text != "":
		labelPath := append(slices.Clone(f.path[:slices.Index(f.path, config.EveryElement)+1]), f.label.field)
		return reader.Labelled(f.column, pathOf(f.path), pathOf(labelPath), f.label.text)
	case f.path != nil:
		return reader.AtPathBriefly(f.column, pathOf(f.path))
	case !f.column.Type.IsKey():
		return reader.SQL.Render("integer of double", keyexpr.InSource(f.column.Name))
	}
	return reader.SQL.Render("text", keyexpr.CellOf(f.column))
}

func (f *field) rewritten(reader keyexpr.Reader, text string) string {
	if f.takesMD5 {
		return reader.SQL.Render("md5 of address", text)
	}
	return reader.SQL.Render("part of text", struct{ Text, Pattern string }{text, f.tail})
}
