package sourcefile

import (
	"context"
	"database/sql"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/idunify/idunify/internal/diag"
	"github.com/idunify/idunify/internal/engine"
	"github.com/idunify/idunify/internal/sqltype"
)

// A Parquet part of more than sampledAboveBytes is not read whole for its keys' sake.
const (
	sampledAboveBytes = 1 << 20
	sampleRows        = 2048
)

// surveyed is the data of files/survey.
type surveyed struct {
	Rows string
	// Whole has every cell read. Limit, unless 0, is the number of rows to look at.
	Whole   bool
	Limit   int
	Times   []timeColumn
	Keys    []surveyedKey
	Orders  []string
	Amounts []string
}

type surveyedKey struct {
	Name        string
	Respellings []respelling
}

// AnyPattern matches the cells that some respelling does.
func (k surveyedKey) AnyPattern() string {
	var patterns []string
	for _, kind := range k.Respellings {
		patterns = append(patterns, kind.Pattern)
	}
	return strings.Join(patterns, "|")
}

// findings are what the surveys of a table's parts add up to.
type findings struct {
	hasRows      map[string]bool // by path
	hasFractions bool
	orders       map[string]orderFinding  // by folded name
	amounts      map[string]amountFinding // by folded name
}

// orderFinding is what is known of an order_by column of text.
type orderFinding struct {
	sqltype.Column
	// seemsOrdered says that some cell looks like a number or a date.
	seemsOrdered bool
	// stray is a cell that is neither, and sample any cell.
	stray, sample fileValue
}

func (r *reader) questions(p *part) surveyed {
	asked := surveyed{Whole: p.family() != parquetFamily, Times: r.textTimes(p.columns)}
	for _, column := range p.columns {
		if column.Type != sqltype.Varchar {
			continue
		}
		if r.isWholeKey(column.Name) {
			asked.Keys = append(asked.Keys, surveyedKey{column.Name, r.respellings(column.Name, sqltype.Names(p.columns))})
		}
		if hasName(r.amounts, column.Name) {
			asked.Amounts = append(asked.Amounts, column.Name)
		}
		if hasName(r.orders, column.Name) && (asked.Whole || p.isPartition(column.Name)) {
			asked.Orders = append(asked.Orders, column.Name)
		}
	}
	var size int64
	for _, f := range p.files {
		size += f.info.Size()
	}
	if !asked.Whole && asked.Times == nil && asked.Orders == nil && asked.Amounts == nil && size > sampledAboveBytes {
		asked.Limit = sampleRows
	}
	return asked
}

// survey reads a part once. It refuses a time that can't be read, warns of cells that may not mean what they seem to, and adds to the findings.
func (r *reader) survey(ctx context.Context, p *part, found *findings) error {
	asked, files := r.questions(p), p.files
	if asked.Limit > 0 {
		files = files[:1]
	}
	var rows [][]sql.NullString
	err := tryFiles(ctx, files, func(files []file) error {
		asked.Rows = r.rows(p, files)
		return r.engine.Each(ctx, engine.SQL(r.engine.SQL.Render("files/survey", asked)), func(row engine.Row) error {
			cells, err := engine.Texts(row)
			rows = append(rows, cells)
			return err
		})
	})
	if err != nil {
		return err
	}
	for _, cells := range rows {
		if err := r.review(asked, cells, found); err != nil {
			return err
		}
	}
	return nil
}

// review reads the survey's row for one file.
func (r *reader) review(asked surveyed, cells []sql.NullString, found *findings) error {
	next := func() (cell string) {
		cell, cells = cells[0].String, cells[1:]
		return cell
	}
	path := filepath.Clean(next())
	found.hasRows[path] = true
	for _, time := range asked.Times {
		unreadable, fraction := next(), next()
		if unreadable != "" {
			return fmt.Errorf("%s: %q in column %q is not a time that can be read in only one way; write Unix time or ISO 8601 "+
				"(2024-04-03 or 2024-04-03T09:30:00Z), or set time_column to another column or to null", path, diag.Shortened(unreadable), time.Name)
		}
		found.hasFractions = found.hasFractions || fraction != "" && r.table.Time.Is(time.Name)
	}
	for _, key := range asked.Keys {
		for _, kind := range key.Respellings {
			r.warnOfRespelling(path, key.Name, next(), kind)
		}
	}
	for _, name := range asked.Orders {
		order := found.orders[diag.Fold(name)]
		verdict, ordered, stray, sample := next(), next(), next(), next()
		order.Column, order.seemsOrdered = widen(order.Column, verdict), order.seemsOrdered || ordered != ""
		if order.stray.value == "" {
			order.stray = fileValue{path, stray}
		}
		if order.sample.value == "" {
			order.sample = fileValue{path, sample}
		}
		found.orders[diag.Fold(name)] = order
	}
	for _, name := range asked.Amounts {
		decimals, stray := next(), next()
		found.amounts[diag.Fold(name)] = found.amounts[diag.Fold(name)].with(decimals, fileValue{path, stray})
	}
	return nil
}

// warnOfEmptyFiles names the first text file without rows.
func (r *reader) warnOfEmptyFiles(files []file, found *findings) {
	empty := slices.DeleteFunc(slices.Clone(files), func(f file) bool { return found.hasRows[f.path] || f.family() == parquetFamily })
	switch {
	case len(empty) == 1:
		r.warn("%s has no rows", empty[0].path)
	case len(empty) > 1:
		r.warn("%s has no rows, like %d more of the table's files", empty[0].path, len(empty)-1)
	}
}

// withOrder tells a text column how it compares.
func (r *reader) withOrder(column sqltype.Column, order orderFinding) sqltype.Column {
	switch {
	case column.Type.Kind() != sqltype.Text:
	case order.TextOrder != sqltype.AsText:
		column.TextOrder, column.HasFraction = order.TextOrder, order.HasFraction
	case order.seemsOrdered:
		culprit := order.sample
		if order.stray.value != "" {
			culprit = order.stray
		}
		r.warn("%s: order_by column %q holds %q, so it compares as text; to compare numbers or dates, "+
			"write every cell like 1234.5, or every cell like 2024-04-03", culprit.path, column.Name, diag.Shortened(culprit.value))
	}
	return column
}

// widen adds one file's verdict on a column to that of the files before it.
func widen(known sqltype.Column, verdict string) sqltype.Column {
	order := sqltype.Order(verdict)
	if verdict == "fractions" {
		order, known.HasFraction = sqltype.AsNumber, true
	}
	switch {
	case order == "":
		known.TextOrder = sqltype.AsText
	case known.TextOrder == "" || known.TextOrder == sqltype.AsAny:
		known.TextOrder = order
	case order != sqltype.AsAny && order != known.TextOrder:
		known.TextOrder = sqltype.AsText
	}
	return known
}
