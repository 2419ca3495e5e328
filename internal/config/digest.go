package config

import (
	"crypto/sha256"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/idunify/idunify/internal/diag"
)

// The digests are kept in the state, so a change to what one covers makes every user's next run redo its stage.

// IDsDigest changes when the config changes in a way that can change groups, ids or enriched rows.
func (u *Unification) IDsDigest() string { return digest(u.describeIDs) }

// Digest changes when the master's definition does.
func (m *Master) Digest() string { return digest(m.describe) }

func digest(describe func(io.Writer)) string {
	hash := sha256.New()
	describe(hash)
	return fmt.Sprintf("%x", hash.Sum(nil)[:16])
}

func (u *Unification) describeIDs(w io.Writer) {
	for _, table := range u.Tables {
		table.describe(w)
	}
	for _, id := range u.IDs {
		id.describe(w)
	}
}

func (t *Table) describe(w io.Writer) {
	names := []string{t.Catalog, t.Database, t.Name, t.Alias, t.Time.Name}
	for _, column := range t.KeyColumns {
		names = append(names, column.describe(), column.Key.Name)
	}
	fmt.Fprintln(w, diag.Fold(fmt.Sprintf("table %d %q %d %t", t.Number, names, t.TicksPerSecond, t.MarkedByTime())))
	// What the first release lacked is described only where it is used, so that other configs keep their digests.
	if t.Marked() && !t.MarkedByTime() {
		fmt.Fprintln(w, "mark", diag.Fold(t.IncrementalColumns[0].Name))
	}
	if t.Where.SQL != "" {
		fmt.Fprintln(w, "where", t.Where.SQL)
	}
	for i, column := range t.KeyColumns {
		for _, part := range column.Parts {
			if !part.IsWholeColumn() || !slices.Equal(part.Steps, column.Key.Normalize) || column.Filter != &column.Key.Filter || column.Key.IgnorePlaceholders {
				fmt.Fprintf(w, "part of %d %q %q %q %t\n", i, part.Path.Text, part.Expression.SQL, part.Steps, column.Key.IgnorePlaceholders)
			}
		}
	}
}

func (c KeyColumn) describe() string {
	var names []string
	for _, part := range c.Parts {
		names = append(names, part.Column.Name)
	}
	return strings.Join(names, "\x00")
}

func (id *ID) describe(w io.Writer) {
	fmt.Fprintf(w, "%s %s %x %d %t\n", id.Kind(), id.Name, id.Masks, id.KeysBeforeTime, id.DoNotMerge)
	for _, key := range id.Keys {
		fmt.Fprintf(w, "key %s %q %s %s\n", key.Name, key.Normalize, key.MaxLinks(), key.describe())
		if key.Lends {
			fmt.Fprintln(w, "lends")
		}
	}
	if id.Salt != "" {
		fmt.Fprintf(w, "salt %q\n", id.Salt)
	}
	if id.Stable {
		fmt.Fprintln(w, "stable")
	}
	if id.Pins != nil {
		fmt.Fprintln(w, "pinned")
	}
	for _, parent := range id.Parents {
		fmt.Fprintf(w, "parent %s\n", parent.Name)
	}
	for _, table := range id.Tables {
		fmt.Fprintf(w, "reads %d\n", table.Number)
	}
}

func (m *Master) describe(w io.Writer) {
	fmt.Fprintf(w, "master %s %s\n", m.Name, m.ID.Name)
	if m.HasChangedAt {
		fmt.Fprintln(w, ChangedAtColumn)
	}
	for _, attribute := range m.Attributes {
		fmt.Fprintf(w, "attribute %s %d %s\n", attribute.Name, attribute.ArrayElements, attribute.describe())
		if attribute.Aggregate != "" || attribute.Distinct || attribute.Prefer != nil {
			fmt.Fprintf(w, "as %q %t %q\n", attribute.Aggregate, attribute.Distinct, attribute.Prefer)
		}
		if attribute.SourceID != nil {
			fmt.Fprintf(w, "from %s\n", attribute.SourceID.Name)
		}
		for _, s := range attribute.Sources {
			fmt.Fprintf(w, "from %d %q %d %t %q\n", s.Table.Number, diag.Fold(s.Column.Name), s.Priority, s.First, diag.Fold(s.OrderBy.Name))
			if s.Path.IsSet() {
				fmt.Fprintf(w, "at %q\n", s.Path.Text)
			}
			if s.Where.SQL != "" {
				fmt.Fprintln(w, "where", s.Where.SQL)
			}
		}
	}
}

func (f Filter) describe() string {
	if f.Pattern == nil {
		return fmt.Sprintf("%q", f.InvalidTexts)
	}
	return fmt.Sprintf("%q %q", f.InvalidTexts, f.Pattern.Source)
}
