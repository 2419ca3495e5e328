package draft

import (
	"cmp"
	"fmt"
	"slices"
)

// placeIDs puts each customer number, card and cookie into a key that has its values already, or into a new one.
func (fi *finder) placeIDs() {
	candidates := where(fi.withRole(account, card, device, session, unnamed), func(f *field) bool { return len(f.rowsOf) > 0 })
	slices.SortStableFunc(candidates, func(a, b *field) int { return cmp.Or(a.turn()-b.turn(), len(b.rowsOf)-len(a.rowsOf)) })
	doubtCrowded(candidates)
	var unplaced []*field
	for _, f := range candidates {
		if f.doubt == "" && !fi.join(f) && !fi.found(f) {
			unplaced = append(unplaced, f)
		}
	}
	// A key may have come after a field that holds it.
	for _, f := range unplaced {
		if fi.join(f) {
			f.doubt = ""
		}
	}
}

// doubtCrowded doubts the fields that people share. One that no name vouches for also takes the doubt of its like in another table.
func doubtCrowded(fields []*field) {
	for _, f := range fields {
		f.doubt = f.crowding()
	}
	crowded := where(fields, func(f *field) bool { return f.doubt != "" })
	for _, f := range where(fields, func(f *field) bool { return f.doubt == "" && !f.isSure }) {
		for _, other := range crowded {
			if share(f.valuesIn([]*field{other}), len(f.rowsOf)) >= 0.3 && (f.shape != serials || f.name.hasSubjectOf(other.name)) {
				f.doubt = fmt.Sprintf("it has the values of %s, which people share", other)
			}
		}
	}
}

// turn lets the tables that issue an id go before those that refer to it, and fields that can be checked before those that can't.
func (f *field) turn() int {
	switch {
	case f.isOfOtherParty():
		return 5
	case f.issuesIDs() && f.isSure:
		return 0
	case f.issuesIDs() && f.name.isID:
		return 1
	case f.role == unnamed:
		return 4
	case len(f.witnesses()) > 0:
		return 2
	}
	return 3
}

func (f *field) issuesIDs() bool { return f.isUnique() && f.table.listsPeople() }

// match is the evidence that a field holds a key.
type match struct {
	key *key
	// strength is 0 for no match.
	strength float64
	evidence string
}

// The strengths of a match, to which the share of common values is added.
const (
	byRange = iota + 1
	byName
	byValues
	byWitness
)

// join adds a field to the key that it matches best. A field of random ids may mix several keys' values, and joins each.
func (fi *finder) join(f *field) bool {
	var matches []match
	for _, k := range fi.keys {
		if m := fi.match(f, k); m.strength > 0 {
			matches = append(matches, m)
		}
	}
	if len(matches) == 0 {
		return fi.joinByNumber(f)
	}
	// Some trackers write the user's id where they wrote the device's. Such a field must not count as a customer number.
	if ofDevices := where(matches, func(m match) bool { return m.key.role == device }); f.role == device && len(ofDevices) > 0 {
		matches = ofDevices
	}
	distance := func(m match) int {
		return len(m.key.fields) - len(where(m.key.fields, func(other *field) bool { return other.table.database == f.table.database }))
	}
	slices.SortStableFunc(matches, func(a, b match) int { return cmp.Or(cmp.Compare(b.strength, a.strength), distance(a)-distance(b)) })
	for i, m := range matches {
		if i == 0 || m.strength >= byValues && f.shape.isRandom() && m.key.role == matches[0].key.role {
			m.key.add(f, m.evidence)
			m.key.isTentative = m.key.isTentative && !f.isSure
		}
	}
	return true
}

func (fi *finder) match(f *field, k *key) match {
	if k.role == email || k.role == phone || len(k.fields) == 0 {
		return match{}
	}
	shared := f.valuesIn(k.fields)
	isNamesake := slices.ContainsFunc(k.fields, func(other *field) bool {
		return f.name.hasSubjectOf(other.name) && f.name.topic == other.name.topic && f.shape == other.shape && f.table != other.table
	})
	if shared == 0 && !isNamesake {
		return match{}
	}
	overlap := share(shared, min(len(f.rowsOf), len(k.rowsOf())))
	agreed, before := agreementOf(f, k, fi.witnesses()), k.fieldsIn(f.table)
	isRandom := f.shape.isRandom() && (shared >= 2 || overlap >= 0.2)
	switch {
	case f.isOfOtherParty() && !agreed.reaches(0.95):
	case len(before) > 0 && k.role.isPersonal() && f.pointsAtOtherRows(before[0]):
	case agreed.reaches(0.6):
		return match{k, byWitness + overlap, agreed.String()}
	case agreed.staysBelow(0.2) && (k.role.isPersonal() || !isRandom):
	case isRandom, f.shape != serials && overlap >= 0.3:
		return match{k, byValues + overlap, ""}
	case len(before) > 0:
	case isNamesake && (f.isSure || !f.isUnique() && f.liesWithin(k, shared)):
		return match{k, byName + overlap, "their names agree"}
	case f.refersTo(k, shared):
		return match{k, byRange + overlap, "only its name and the overlap say so, so check it"}
	}
	return match{}
}

// refersTo reports whether a field of serial numbers that is named for people lies within a key of another name.
// Two tables that each issue numbers overlap by chance, and so do the few numbers of a shop's staff.
func (f *field) refersTo(k *key, shared int) bool {
	first := k.fields[0]
	return f.role == k.role && k.role.isPersonal() && (!f.issuesIDs() || !first.issuesIDs()) &&
		f.liesWithin(k, shared) && (len(f.rowsOf) >= 30 || share(len(f.rowsOf), len(first.rowsOf)) >= 0.15)
}

// liesWithin reports whether most of the field's values are the key's, allowing for the rows that were not sampled.
// If its name vouches for it, or no table issues the key, it may also hold most of the key's.
func (f *field) liesWithin(k *key, shared int) bool {
	first, values := k.fields[0], len(f.rowsOf)
	if !first.isUnique() || f.isSure {
		values = min(values, len(first.rowsOf))
	}
	return share(shared, values) >= 0.6*share(first.table.sampled, first.table.counted)
}

// joinByNumber tries a field against the keys without prefixes and leading zeros, as in C-0042 and 42. It takes a witness or a common name.
func (fi *finder) joinByNumber(f *field) bool {
	if !f.role.isPersonal() || f.shape == tokens || f.shape == hashes {
		return false
	}
	for _, k := range where(fi.keys, func(k *key) bool { return k.role == f.role && len(k.fieldsIn(f.table)) == 0 }) {
		own, trial := f.byNumber(), &key{role: k.role}
		for _, other := range k.fields {
			trial.fields = append(trial.fields, other.byNumber())
		}
		shared := own.valuesIn(trial.fields)
		agreed := agreementOf(own, trial, where(fi.witnesses(), func(witness *key) bool { return witness != k }))
		isNamesake := agreed.compared == 0 && f.name.hasSubjectOf(k.fields[0].name) && !f.issuesIDs() && share(shared, len(own.rowsOf)) >= 0.8
		if shared <= f.valuesIn(k.fields) || f.isOfOtherParty() || !agreed.reaches(0.6) && !isNamesake {
			continue
		}
		for i, other := range k.fields {
			*other = *trial.fields[i]
		}
		*f = *own
		k.add(f, "without prefixes and leading zeros")
		return true
	}
	return false
}

// byNumber is the field with only the number that ends each cell, if it has more than that.
func (f *field) byNumber() *field {
	trial := *f
	differs := func(text string) bool {
		return tailOf(text, numberTail) != "" && tailOf(text, numberTail) != looseForm(text)
	}
	if f.shape != tokens && shareOf(f.examples, differs) >= 0.3 {
		trial.tail = numberTail
		trial.compareBy(looseForm)
	}
	return &trial
}

// found makes a new key of a field that matches none, if its name or its values give a reason to.
func (fi *finder) found(f *field) bool {
	k, evidence := &key{role: f.role, isTentative: !f.isSure}, ""
	twin := f.twin()
	switch {
	case f.isOfOtherParty():
		f.doubt = "by its name, it may be another person's"
		return false
	case fi.isSecondOfItsKind(f):
		f.doubt = "it holds the ids of other rows, so it may be another person's"
		return false
	case f.role == session && (f.shape == serials || f.shape == longNumbers) && !f.isUnique():
		f.doubt = "such session numbers may repeat between people"
		return false
	case f.role != unnamed:
	case twin != nil && f.shape != words:
		k.role, evidence = account, "its values pair off with those of "+twin.place()
	case f.shape == tokens || f.shape == hashes:
		k.role = device
	default:
		f.doubt = "nothing shows that it stands for a person"
		return false
	}
	k.add(f, evidence)
	fi.keys = append(fi.keys, k)
	return true
}

func (fi *finder) isSecondOfItsKind(f *field) bool {
	return slices.ContainsFunc(f.table.uses(fi.keys), func(u use) bool {
		return u.key.role == account && f.pointsAtOtherRows(u.field) && (f.shape != serials || f.name.hasSubjectOf(u.field.name))
	})
}

// dropUnproven drops the keys that no name vouches for, unless they join rows and a witness shows that those are one person's.
// It drops sessions too where a cookie does their work.
func (fi *finder) dropUnproven() {
	for _, k := range slices.Clone(fi.keys) {
		joinsRows := len(k.tables()) > 1 || slices.ContainsFunc(k.fields, func(f *field) bool { return !f.isUnique() })
		isWitnessed := slices.ContainsFunc(k.fields, func(f *field) bool { return len(linksOf([]*field{f}, f.witnesses())) >= fewestCompared })
		switch {
		case k.role == session && (!joinsRows || !slices.ContainsFunc(k.tables(), fi.lacksDevice)):
			fi.drop(k, "a session adds nothing to the other keys of its rows")
		case !k.isTentative:
		case !joinsRows:
			fi.drop(k, "")
		case !isWitnessed && k.fields[0].role == unnamed:
			fi.drop(k, "no email or customer number in its rows shows that it stands for one person")
		default:
			k.notes = append(k.notes, fmt.Sprintf("The name %s doesn't say that this is a person's, so check it.", k.fields[0].place()))
		}
	}
	for _, f := range fi.withRole(unnamed) {
		looksLikeKey := (f.name.isID || f.shape.isRandom()) && (!f.isUnique() || f.table.listsPeople())
		if !looksLikeKey && (!f.isOfOtherParty() || f.shape != serials) {
			f.doubt = ""
		}
	}
}

func (fi *finder) lacksDevice(t *table) bool {
	return !slices.ContainsFunc(t.uses(fi.keys), func(u use) bool { return u.key.role == device })
}

// findDisguisedDevices finds the keys that are named for users, and that a user has several of.
func (fi *finder) findDisguisedDevices(emails *key) {
	for _, k := range where(fi.keys, func(k *key) bool { return k.role == account }) {
		counts := linksOf(emails.fields, k.fields).counts()
		several := len(where(counts, func(count int) bool { return count > 1 }))
		if first := k.fields[0]; first.shape.isRandom() && !first.issuesIDs() && several >= fewestCompared && share(several, len(counts)) >= 0.2 {
			k.role, k.notes = device, append(k.notes, fmt.Sprintf("%d of %d emails have several, so it is no customer number.", several, len(counts)))
		}
	}
}
