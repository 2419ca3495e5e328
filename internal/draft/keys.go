package draft

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/idunify/idunify/internal/normalize"
)

// What a config may hold.
const (
	maxKeys       = 64
	maxKeyColumns = 32
)

// key is a set of fields that hold the same kind of value.
type key struct {
	name   string
	role   role
	fields []*field
	// evidence says of each field why it holds the key.
	evidence map[*field]string
	// isTentative says that no name vouches for the key.
	isTentative bool
	// suffix names the hash, if the values are hashes of emails or phones.
	suffix  string
	steps   []normalize.Step
	pattern string
	notes   []string
	junk    []junk
	limits  []limit
}

func (k *key) add(f *field, evidence string) {
	if k.evidence == nil {
		k.evidence = map[*field]string{}
	}
	k.fields, k.evidence[f] = append(k.fields, f), evidence
}

func (k *key) fieldsIn(t *table) []*field {
	return where(k.fields, func(f *field) bool { return f.table == t })
}

func (k *key) tables() (tables []*table) {
	for _, f := range k.fields {
		if !slices.Contains(tables, f.table) {
			tables = append(tables, f.table)
		}
	}
	return tables
}

// rowsOf counts the rows of each value.
func (k *key) rowsOf() map[string]int {
	all := map[string]int{}
	for _, f := range k.fields {
		for value, rows := range f.rowsOf {
			all[value] += rows
		}
	}
	return all
}

// overlapWith words how many of a field's values the key has.
func (k *key) overlapWith(f *field) string {
	others := where(k.fields, func(other *field) bool { return other != f })
	if len(others) == 0 || f.valuesIn(others) == 0 {
		return ""
	}
	closest := slices.MaxFunc(others, func(a, b *field) int { return f.valuesIn([]*field{a}) - f.valuesIn([]*field{b}) })
	return fmt.Sprintf("%d of %d sampled values are in %s too", f.valuesIn([]*field{closest}), len(f.rowsOf), closest)
}

// use is an entry of a table's key_columns.
type use struct {
	field *field
	key   *key
}

func isUsed(f *field, uses []use) bool {
	return slices.ContainsFunc(uses, func(u use) bool { return u.field == f })
}

func (t *table) uses(keys []*key) (uses []use) {
	for _, k := range keys {
		for _, f := range k.fieldsIn(t) {
			uses = append(uses, use{f, k})
		}
	}
	return uses
}

// finder turns claims into keys.
type finder struct {
	fields []*field
	keys   []*key
	// names is a witness like any key, and never becomes one.
	names *key
}

// findKeys returns the keys, best first. Emails and phones come first, since their shape proves them and they can then vouch for the rest.
func findKeys(tables []*table) []*key {
	fi := &finder{names: &key{role: firstName}}
	for _, t := range tables {
		fi.fields = append(fi.fields, t.fields...)
	}
	fi.names.fields = where(fi.withRole(firstName), func(f *field) bool { return !f.isOfOtherParty() })
	fi.findUnnamedPhones()
	emails, phones := fi.mainContacts(email), fi.mainContacts(phone)
	choosePhoneSteps(phones, fi.withRole(phone))
	emails.steps = steps("email")
	fi.meetHashes(emails, steps("trim", "lower"), steps("email"), steps("trim"))
	fi.meetHashes(phones, phones.steps, append(slices.Clone(phones.steps), steps("digits")...))
	fi.meetMD5(emails)
	fi.placeIDs()
	fi.dropUnproven()
	fi.findDisguisedDevices(emails)
	fi.furtherContacts(emails)
	fi.furtherContacts(phones)
	fi.explainLookalikes()
	fi.rank(tables)
	fi.nameKeys()
	for _, k := range fi.keys {
		k.chooseSteps()
	}
	for _, k := range fi.keys {
		k.findJunk(fi.keys)
	}
	for _, k := range fi.keys {
		fi.chooseLimits(k)
	}
	return fi.keys
}

func (fi *finder) withRole(roles ...role) []*field {
	return where(fi.fields, func(f *field) bool { return slices.Contains(roles, f.role) })
}

func (fi *finder) isPlaced(f *field) bool {
	return slices.ContainsFunc(fi.keys, func(k *key) bool { return slices.Contains(k.fields, f) })
}

func (fi *finder) witnesses() []*key {
	return append(where(fi.keys, func(k *key) bool { return k.role.isPersonal() && !k.isTentative }), fi.names)
}

// rank orders the keys, and keeps to what a config may hold.
func (fi *finder) rank(tables []*table) {
	slices.SortStableFunc(fi.keys, func(a, b *key) int {
		return cmp.Or(cmp.Compare(a.role, b.role), len(b.tables())-len(a.tables()))
	})
	for _, t := range tables {
		uses := t.uses(fi.keys)
		for _, surplus := range uses[min(len(uses), maxKeyColumns):] {
			surplus.field.doubt = fmt.Sprintf("a table may have only %d key columns", maxKeyColumns)
			surplus.key.fields = where(surplus.key.fields, func(f *field) bool { return f != surplus.field })
		}
	}
	fi.keys = where(fi.keys, func(k *key) bool { return len(k.fields) > 0 })
	for len(fi.keys) > maxKeys {
		least := slices.MinFunc(fi.keys, func(a, b *key) int { return len(a.tables()) - len(b.tables()) })
		fi.drop(least, fmt.Sprintf("a config may have only %d keys", maxKeys))
	}
}

func (fi *finder) drop(k *key, why string) {
	fi.keys = where(fi.keys, func(other *key) bool { return other != k })
	for _, f := range k.fields {
		f.doubt = why
	}
}

// explainLookalikes bars the numbers of things that overlap a key.
func (fi *finder) explainLookalikes() {
	for _, f := range fi.withRole(numbered) {
		for _, k := range fi.keys {
			if share(f.valuesIn(k.fields), len(f.rowsOf)) >= 0.2 {
				f.bar(fmt.Sprintf("%s, but by its name it numbers something else than people", k.overlapWith(f)))
				break
			}
		}
	}
}
