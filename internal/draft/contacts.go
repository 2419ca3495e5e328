package draft

import (
	"fmt"
	"slices"
)

// mainContacts makes the key for emails or for phones, of each table's fullest such field that is about the row's own person.
func (fi *finder) mainContacts(r role) *key {
	k := &key{role: r}
	candidates := fi.withRole(r)
	slices.SortStableFunc(candidates, func(a, b *field) int { return len(b.values) - len(a.values) })
	for _, f := range candidates {
		f.doubt = f.crowding()
		if topicOfTable(f.table.name) == organisation && !personWords.hasAny(f.name.all) && f.table.listsOnce(f) {
			f.doubt = "by its name, the table lists organisations"
		}
		if f.doubt == "" && !f.isOfOtherParty() && len(k.fieldsIn(f.table)) == 0 {
			k.add(f, "")
		}
	}
	fi.keys = append(fi.keys, k)
	return k
}

// listsOnce reports whether nearly every row has a value of its own in the field.
func (t *table) listsOnce(f *field) bool { return share(len(f.rowsOf), t.sampled) >= 0.9 }

// furtherContacts adds the remaining fields of the key's kind, unless they are somebody else's.
func (fi *finder) furtherContacts(k *key) {
	const nearlyAlways = 0.95
	candidates := where(fi.withRole(k.role), func(f *field) bool { return f.doubt == "" && !fi.isPlaced(f) })
	slices.SortStableFunc(candidates, func(a, b *field) int { return len(b.rowsOf) - len(a.rowsOf) })
	for _, f := range candidates {
		agreed, before := agreementOf(f, k, fi.witnesses()), k.fieldsIn(f.table)
		switch {
		case len(before) > 0 && f.pointsAtOtherRows(before[0]) && !agreed.reaches(1):
			f.doubt = fmt.Sprintf("it holds what %s has in other rows, so it may be another person's", before[0].place())
		case agreed.staysBelow(nearlyAlways):
			f.doubt = fmt.Sprintf("it may be another person's: %s", agreed)
		case !f.isOfOtherParty():
			k.add(f, "")
		case agreed.reaches(nearlyAlways) && share(agreed.compared, len(f.rowsOf)) >= 0.3:
			k.add(f, agreed.String())
		case len(f.table.uses(fi.keys)) == 0 && !organisationWords.hasAny(f.name.all):
			k.add(f, "the table names nobody else")
		default:
			f.doubt = "by its name, it may be another person's"
		}
	}
}
