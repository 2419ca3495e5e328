package sourcefile

import (
	"context"
	"encoding/csv"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/diag"
	"github.com/idunify/idunify/internal/engine"
)

// Entry is a file or a folder that a config could name as a table.
type Entry struct {
	Name     string // without a file's extension
	IsFolder bool
}

// List returns a folder's entries, each name once, and the files that are of no known format.
func List(dir string) (entries []Entry, others []string, err error) {
	all, err := os.ReadDir(dir)
	isTaken := map[string]bool{}
	for _, e := range all {
		info, statErr := os.Stat(filepath.Join(dir, e.Name()))
		if statErr != nil || strings.ContainsAny(e.Name()[:1], "._") {
			continue
		}
		found := Entry{e.Name(), info.IsDir()}
		if !found.IsFolder {
			found.Name = e.Name()[:len(e.Name())-len(extensionOf(e.Name()))]
		}
		switch {
		case !found.IsFolder && (found.Name == e.Name() || !info.Mode().IsRegular()):
			others = append(others, e.Name())
		case !isTaken[diag.Fold(found.Name)]:
			entries, isTaken[diag.Fold(found.Name)] = append(entries, found), true
		}
	}
	return entries, others, err
}

// OpenWithoutConfig is like Open, for a table whose columns no config names yet. All of a CSV file's columns stay text.
func OpenWithoutConfig(ctx context.Context, duckDB *engine.Engine, dir string, table *config.Table) (*View, error) {
	r := newReader(duckDB, &config.Unification{}, table)
	files, err := r.find(dir)
	if files == nil || err != nil {
		return nil, err
	}
	for _, f := range files {
		if f.family() != csvFamily || r.wanted != nil {
			break
		}
		head, _ := f.head() // reading the rows reports a bad file, with its name
		r.wanted = likelyColumns(lineEnds.Replace(head))
	}
	if len(r.wanted) == 0 {
		r.wanted = []string{"column_1"} // the view of an empty file has the wanted columns, and needs one
	}
	return r.view(ctx, files)
}

// likelyColumns returns the unrepeated names in the first row that is as wide as most rows, and mostly filled.
func likelyColumns(head string) []string {
	var header []string
	bestScore := 0
	for _, delimiter := range ",;\t|" {
		rows := firstRows(head, delimiter)
		width, count := commonWidth(rows)
		at := slices.IndexFunc(rows, func(row []string) bool { return len(row) == width && 2*len(filledCells(row)) > width })
		score := count * width
		if width == 1 {
			score = 1
		}
		if at >= 0 && score > bestScore {
			header, bestScore = filledCells(rows[at]), score
		}
	}
	uses := map[string]int{}
	for _, name := range header {
		uses[nameKey(name)]++
	}
	return slices.DeleteFunc(header, func(name string) bool { return uses[nameKey(name)] > 1 })
}

func firstRows(head string, delimiter rune) (rows [][]string) {
	reader := csv.NewReader(strings.NewReader(head))
	reader.Comma, reader.FieldsPerRecord, reader.LazyQuotes, reader.TrimLeadingSpace = delimiter, -1, true, delimiter != '\t'
	for range maxTitleRows {
		row, err := reader.Read()
		if err != nil {
			break
		}
		rows = append(rows, row)
	}
	return rows
}

// commonWidth is the number of cells that most rows have, and how many rows that is. The wider wins a tie.
func commonWidth(rows [][]string) (width, count int) {
	counts := map[int]int{}
	for _, row := range rows {
		counts[len(row)]++
		if n := counts[len(row)]; n > count || n == count && len(row) > width {
			width, count = len(row), n
		}
	}
	return width, count
}

func filledCells(row []string) (cells []string) {
	for _, cell := range row {
		if name := tidyName(cell); name != "" {
			cells = append(cells, name)
		}
	}
	return cells
}
