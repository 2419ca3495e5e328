package keyexpr

import (
	"fmt"
	"slices"

	"github.com/idunify/idunify/dialect"
	"github.com/idunify/idunify/internal/config"
)

// Stored is the data of the "key value" template, which makes a key value from two columns of an output table.
type Stored struct {
	KeyColumn, TextColumn string
	Keys                  []Renumbering
}

// Renumbering maps a stored key number, or a quoted key name, to a key number.
type Renumbering struct {
	From string
	To   int
}

// Renumbered reads columns that one id numbered as key values of another. Keys that the other lacks give NULL.
func Renumbered(keyColumn, textColumn string, from, to *config.ID) Stored {
	stored := Stored{KeyColumn: keyColumn, TextColumn: textColumn}
	for i, key := range from.Keys {
		if to.KeyNumber(key) > 0 {
			stored.Keys = append(stored.Keys, Renumbering{fmt.Sprint(i + 1), to.KeyNumber(key)})
		}
	}
	if stored.Keys == nil {
		// A CASE needs a branch, and no key has the number 0.
		stored.Keys = []Renumbering{{From: "0"}}
	}
	return stored
}

// Only leaves out all but some key numbers.
func (s Stored) Only(numbers []int) Stored {
	s.Keys = slices.DeleteFunc(slices.Clone(s.Keys), func(key Renumbering) bool { return !slices.Contains(numbers, key.To) })
	return s
}

// ByKeyName reads a lookup's id, joined to its key's name, as a key value of an id.
func ByKeyName(target dialect.Target, id *config.ID) Stored {
	stored := Stored{KeyColumn: "lower(key_name)", TextColumn: "id"}
	for i, key := range id.Keys {
		stored.Keys = append(stored.Keys, Renumbering{target.Literal(key.Name), i + 1})
	}
	return stored
}

// Join makes a key value as the SQL holds it.
func Join(keyNumber int, text string) string { return fmt.Sprintf("%02d%s", keyNumber, text) }

// Split is the reverse of Join.
func Split(keyValue string) (keyNumber int, text string) {
	return int(keyValue[0]-'0')*10 + int(keyValue[1]-'0'), keyValue[2:]
}
