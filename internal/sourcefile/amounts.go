package sourcefile

import (
	"strconv"

	"github.com/idunify/idunify/internal/diag"
	"github.com/idunify/idunify/internal/sqltype"
)

// amountFinding is what is known of a text column that a sum, min or max reads.
type amountFinding struct {
	hasNumbers, needsDecimal bool
	scale                    int
	// stray is a cell that is no number.
	stray fileValue
}

// with adds one file's answer. Its decimals are negative if all its numbers are bigints, and "" if it has none.
func (f amountFinding) with(decimals string, stray fileValue) amountFinding {
	if scale, err := strconv.Atoi(decimals); err == nil {
		f.hasNumbers, f.needsDecimal, f.scale = true, f.needsDecimal || scale >= 0, max(f.scale, scale)
	}
	if f.stray.value == "" {
		f.stray = stray
	}
	return f
}

// withHeldType tells a text column that has only numbers which type holds them.
func (r *reader) withHeldType(column sqltype.Column, found amountFinding) sqltype.Column {
	switch {
	case column.Type.Kind() != sqltype.Text || !hasName(r.amounts, column.Name):
	case found.stray.value != "":
		if found.hasNumbers {
			r.warn("%s: column %q holds %q, so an aggregate takes it as text; for numbers, write every cell like 1234.5",
				found.stray.path, column.Name, diag.Shortened(found.stray.value))
		}
	case found.scale > sqltype.MaxDigits:
		r.warn("column %q has a number with more than %d decimal places, so an aggregate takes it as text", column.Name, sqltype.MaxDigits)
	case found.needsDecimal:
		column.Holds = sqltype.WideDecimal(found.scale)
	default:
		column.Holds = sqltype.Bigint
	}
	return column
}
