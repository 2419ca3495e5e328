package profile

import (
	"fmt"
	"io"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/dustin/go-humanize/english"

	"github.com/idunify/idunify/internal/diag"
)

// WriteText writes the profile for a terminal. No value is cut short.
func (p *Profile) WriteText(w io.Writer) error {
	out := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	line := func(cells ...string) {
		for i, cell := range cells {
			cells[i] = diag.Printable(cell)
		}
		fmt.Fprintln(out, strings.Join(cells, "\t"))
	}
	heading := func(text string) {
		line()
		line(text)
	}
	line(p.IDName + " " + p.ID)
	heading("Key values")
	line("", "KEY", "VALUE", "FIRST SEEN", "LAST SEEN", "TABLES")
	for _, value := range p.Values {
		line("", value.Key, value.Value, when(value.FirstSeenAt), when(value.LastSeenAt), strings.Join(value.Tables, ", "))
	}
	if len(p.Lent) > 0 {
		heading("Shared values that this person used last")
	}
	for _, value := range p.Lent {
		line("", value.Key, value.Value)
	}
	for _, master := range p.Masters {
		heading("Master table " + master.Name)
		for _, cell := range master.Row.Cells {
			if cell.Name != p.IDName {
				line("", cell.Name, shown(cell))
			}
		}
	}
	if len(p.MergedIDs) > 0 {
		heading("Ids merged into this one")
	}
	for _, id := range p.MergedIDs {
		line("", id)
	}
	for _, table := range p.Rows {
		heading(fmt.Sprintf("%s of %s", english.Plural(len(table.Rows), "row", ""), table.Name))
		table.writeRows(line)
	}
	return out.Flush()
}

func (t Table) writeRows(line func(...string)) {
	for i, row := range t.Rows {
		names, texts := []string{""}, []string{""}
		for _, cell := range row.Cells {
			names, texts = append(names, cell.Name), append(texts, shown(cell))
		}
		if i == 0 {
			line(names...)
		}
		line(texts...)
	}
}

func shown(cell Cell) string {
	if cell.IsNull() {
		return "-"
	}
	return cell.Text()
}

func when(seconds *int64) string {
	if seconds == nil {
		return "-"
	}
	return time.Unix(*seconds, 0).UTC().Format(time.RFC3339)
}
