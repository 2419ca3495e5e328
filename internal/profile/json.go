package profile

import (
	"encoding/json"
)

// Master is a person's row of a master table.
type Master struct {
	Name string
	Row  Row
}

// Masters are in declared order. As JSON they are an object with a row for each name.
type Masters []Master

// Tables are in declared order. As JSON they are an object with a list of rows for each name.
type Tables []Table

// MarshalJSON implements json.Marshaler.
func (masters Masters) MarshalJSON() ([]byte, error) {
	fields := make([]Cell, len(masters))
	for i, master := range masters {
		fields[i] = Cell{master.Name, object(master.Row.Cells)}
	}
	return object(fields), nil
}

// MarshalJSON implements json.Marshaler.
func (tables Tables) MarshalJSON() ([]byte, error) {
	fields := make([]Cell, len(tables))
	for i, table := range tables {
		list := []byte{'['}
		for j, row := range table.Rows {
			if j > 0 {
				list = append(list, ',')
			}
			list = append(list, object(row.Cells)...)
		}
		fields[i] = Cell{table.Name, append(list, ']')}
	}
	return object(fields), nil
}

// object keeps its fields in order, which a map would not.
func object(fields []Cell) json.RawMessage {
	text := []byte{'{'}
	for i, field := range fields {
		if i > 0 {
			text = append(text, ',')
		}
		name, _ := json.Marshal(field.Name) // a string can't fail
		text = append(append(append(text, name...), ':'), field.JSON...)
	}
	return append(text, '}')
}
