package sourcefile

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/idunify/idunify/dialect"
	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/diag"
)

// reportNonKeys warns of each kind of cell in a key column that is neither a string nor an integer.
// It refuses them if a path reads the column too, since the view can't both hide them and show them.
func (r *reader) reportNonKeys(ctx context.Context, column *jsonColumn, objects string) error {
	cells, err := r.fileValues(ctx, r.engine.SQL.Render("json non-keys", struct {
		*jsonColumn
		Objects string
	}{column, objects}))
	hasPath := slices.ContainsFunc(r.keyParts(), func(part config.Part) bool { return part.Column.Is(column.Name) && part.Path.IsSet() })
	for _, cell := range cells {
		shown := cell.value
		if !slices.Contains([]string{"true", "false", "NaN", "[]", "{}"}, shown) { // any other may be somebody's value, or hold one
			shown = diag.Masked(shown)
		}
		found := fmt.Sprintf("%s: key column %q holds %s", cell.path, column.Name, shown)
		if hasPath {
			return fmt.Errorf("%s, and is read both whole and with a path; remove the entry without a path", found)
		}
		r.warn("%s, which is read as NULL, since only a JSON string or integer is a key value; %s", found, nonKeyFix(column.Name, cell.value))
	}
	return err
}

var exactWholeNumber = regexp.MustCompile(`^-?[0-9]{1,15}\.0$`)

func nonKeyFix(column, cell string) string {
	switch {
	case strings.HasPrefix(cell, "[{"):
		return `to read a field of each element, add path: "[*].NAME"`
	case strings.HasPrefix(cell, "["):
		return `to read an array's elements, add path: "[*]"`
	case strings.HasPrefix(cell, "{"):
		return "to read a field of an object, add path: NAME"
	case exactWholeNumber.MatchString(cell):
		return fmt.Sprintf("if all are whole numbers, write expression: 'CAST(%s AS VARCHAR)' in place of column, with `normalize: [integer]`", dialect.Identifier(column))
	}
	return "write it in quotes if it is one, and null if it is none"
}
