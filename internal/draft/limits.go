package draft

import (
	"fmt"
	"maps"
	"slices"
)

// limit is an entry of max_links.
type limit struct {
	of   *key
	most int
	why  string
}

// usualLimits is how many values of another personal key a value may have, unless the data says otherwise.
var usualLimits = map[role]int{account: 5, email: 3, phone: 2, card: 2, device: 2, session: 2}

// chooseLimits guards against the shared values that the sample missed, and those of a family, which are too small to list.
func (fi *finder) chooseLimits(k *key) {
	for _, other := range fi.keys {
		if other == k || !other.role.isPersonal() && (k.role != device || other.role != device) {
			continue
		}
		found := linksOf(k.fields, other.fields)
		if len(found) == 0 {
			continue
		}
		counts := found.counts()
		most, why := max(20, 5*percentile(counts, 90)), ""
		if other.role.isPersonal() {
			most, why = fi.limitOf(k, other, found)
		}
		blocked := len(where(counts, func(count int) bool { return count > most }))
		why = fmt.Sprintf("%d of %d sampled values have more; the most is %d%s", blocked, len(found), slices.Max(counts), why)
		k.limits = append(k.limits, limit{other, most, why})
	}
}

// limitOf looks at the values that have several neighbours, and asks whether those are one person's.
func (fi *finder) limitOf(k, other *key, found links) (most int, why string) {
	most = usualLimits[k.role]
	if !k.role.isPersonal() && other.role == account {
		most = 1
	}
	judge := fi.judgeOf(k, other)
	// These count the values by their number of neighbours.
	all, ofOne, ofSeveral := map[int]int{}, map[int]int{}, map[int]int{}
	for _, neighbours := range found {
		if len(neighbours) < 2 {
			continue
		}
		all[len(neighbours)]++
		switch judge.verdict(slices.Sorted(maps.Keys(neighbours))) {
		case onePerson:
			ofOne[len(neighbours)]++
		case severalPeople:
			ofSeveral[len(neighbours)]++
		}
	}
	if several := ofSeveral[2] + ofSeveral[3]; k.role != account && several >= 2 && several > ofOne[2]+ofOne[3] {
		return 1, fmt.Sprintf(", and %d with two or three are shared by different people", several)
	}
	for ofOne[most+1] > ofSeveral[most+1] && share(ofOne[most+1], all[most+1]) >= 0.3 {
		most++
		why = ", and those with up to this many are one person's"
	}
	if usual := percentile(found.counts(), 75); k.role.isPersonal() && usual > 1 {
		return max(most, 3*usual), why
	}
	return max(most, percentile(found.counts(), 50)), why
}

type verdict int

const (
	undecided verdict = iota
	onePerson
	severalPeople
)

// judge tells whether values of a key are one person's, by what else is known of each.
type judge []testimony

type testimony struct {
	links
	// canPart says that values with nothing in common here are different people's.
	canPart bool
}

// judgeOf asks first names first, and then the third keys. Two accounts behind one device are two people,
// but behind one email or phone they are as likely one person's duplicates.
func (fi *finder) judgeOf(k, other *key) judge {
	all := judge{{linksOf(other.fields, fi.names.fields), true}}
	for _, third := range fi.keys {
		if third != k && third != other && third.role.isPersonal() {
			all = append(all, testimony{linksOf(other.fields, third.fields), third.role == account && !k.role.isPersonal()})
		}
	}
	return all
}

func (j judge) verdict(values []string) verdict {
	found := undecided
	for _, t := range j {
		known := where(values, func(value string) bool { return t.links[value] != nil })
		alike := where(known, func(value string) bool { return intersect(t.links[value], t.links[known[0]]) })
		switch {
		case len(alike) == len(values):
			return onePerson
		case t.canPart && len(alike) < len(known):
			found = severalPeople
		}
	}
	return found
}
