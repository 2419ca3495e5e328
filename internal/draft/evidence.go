package draft

import (
	"fmt"
	"maps"
	"slices"
)

// links holds, for each value, the values that share a row with it.
type links map[string]map[string]bool

// linksOf pairs the values of some fields with those of others in the same rows.
func linksOf(from, to []*field) links {
	all := links{}
	for _, f := range from {
		for _, other := range where(to, func(other *field) bool { return other.table == f.table && other != f }) {
			for row, values := range f.values {
				all.add(values, other.values[row])
			}
		}
	}
	return all
}

func (l links) add(values, neighbours []string) {
	for _, value := range values {
		for _, neighbour := range neighbours {
			if l[value] == nil {
				l[value] = map[string]bool{}
			}
			l[value][neighbour] = true
		}
	}
}

// counts has the number of neighbours of each value.
func (l links) counts() (counts []int) {
	for _, neighbours := range l {
		counts = append(counts, len(neighbours))
	}
	return counts
}

func (l links) neighbours() map[string]bool {
	all := map[string]bool{}
	for _, neighbours := range l {
		maps.Copy(all, neighbours)
	}
	return all
}

func intersect(some, others map[string]bool) bool {
	for value := range some {
		if others[value] {
			return true
		}
	}
	return false
}

// witnesses are the fields of the same table that are known to stand for the row's person.
func (f *field) witnesses() []*field {
	return f.neighbours(func(other *field) bool { return other.role.isPersonal() && other.isSure && !other.isOfOtherParty() })
}

// crowding says how the field's values are each shared by several people, or is "" if they are not.
// A field whose name doesn't vouch for it is held to more: where its values recur, they must mostly recur with one person.
func (f *field) crowding() string {
	for _, witness := range append(f.witnesses(), f.neighbours(func(other *field) bool { return other.role == device })...) {
		found := linksOf([]*field{f}, []*field{witness})
		counts := found.counts()
		if typical := percentile(counts, 50); typical >= f.crowdOf(witness) && len(f.rowsOf) < len(witness.rowsOf) {
			return fmt.Sprintf("a typical value is seen with %d values of %s, so people share it", typical, witness.place())
		}
		shared := len(where(counts, func(count int) bool { return count > 1 }))
		if !f.isSure && witness.role != device && shared >= 2 && share(shared, len(found)) > 0.1 && share(shared, f.recurringWith(witness)) > 0.6 {
			return fmt.Sprintf("%d of %d values are seen with several values of %s, so people share it", shared, len(found), witness.place())
		}
	}
	return ""
}

// crowdOf is how many of a witness's values are too many for a typical person. An email gets a new number with each guest checkout.
func (f *field) crowdOf(witness *field) int {
	switch {
	case witness.role == device:
		return 15
	case witness.role == account && (f.role == email || f.role == phone):
		return 8
	}
	return 3
}

// recurringWith counts the values that are in two or more of the witness's rows.
func (f *field) recurringWith(witness *field) (recurring int) {
	rows := map[string]int{}
	for row := range witness.values {
		for _, value := range f.values[row] {
			rows[value]++
			if rows[value] == 2 {
				recurring++
			}
		}
	}
	return recurring
}

// twin is a witness whose values pair off with the field's, or nil.
func (f *field) twin() *field {
	const fewestPairs = 5
	for _, witness := range f.witnesses() {
		there, back := linksOf([]*field{f}, []*field{witness}), linksOf([]*field{witness}, []*field{f})
		if len(there) >= fewestPairs && percentile(there.counts(), 75) == 1 && percentile(back.counts(), 75) == 1 {
			return witness
		}
	}
	return nil
}

// agreement says whether a value is the same person's in a field and in a key, going by another key in the same rows.
type agreement struct {
	agreed, compared int
	by               string
}

const fewestCompared = 3

func (a agreement) reaches(least float64) bool {
	return a.compared >= fewestCompared && share(a.agreed, a.compared) >= least
}

func (a agreement) staysBelow(least float64) bool {
	return a.compared >= fewestCompared && !a.reaches(least)
}

func (a agreement) String() string {
	return fmt.Sprintf("%s agrees for %d of %d", a.by, a.agreed, a.compared)
}

// agreementOf asks each witness, and returns the most favourable answer: a person may well have two emails.
// A person has one account, so an account also disagrees where the witness is known under another.
func agreementOf(f *field, k *key, witnesses []*key) (best agreement) {
	for _, witness := range witnesses {
		if witness == k || len(witness.fieldsIn(f.table)) == 0 {
			continue
		}
		known := linksOf(k.fields, witness.fields)
		knownWitnesses := known.neighbours()
		found := agreement{by: witness.fieldsIn(f.table)[0].place()}
		for value, own := range linksOf([]*field{f}, witness.fields) {
			if known[value] != nil || k.role == account && witness.role != firstName && intersect(own, knownWitnesses) {
				found.compared++
			}
			if intersect(own, known[value]) {
				found.agreed++
			}
		}
		if found.compared >= fewestCompared && (best.compared == 0 || share(found.agreed, found.compared) > share(best.agreed, best.compared)) {
			best = found
		}
	}
	return best
}

// pointsAtOtherRows reports whether a field, where it differs from the first of its kind, mostly holds what that has in other rows.
func (f *field) pointsAtOtherRows(first *field) bool {
	differing, elsewhere := 0, 0
	for row, values := range f.values {
		for _, value := range values {
			if first.values[row] != nil && !slices.Contains(first.values[row], value) {
				differing++
				elsewhere += min(first.rowsOf[value], 1)
			}
		}
	}
	return elsewhere >= 2 && share(elsewhere, differing) >= 0.3
}
