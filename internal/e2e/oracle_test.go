package e2e

import (
	"cmp"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
)

// value is a key value.
type value struct {
	key  *key
	text string
}

type sighting struct {
	first, last *int64
	tables      map[int]bool
}

func (s *sighting) add(other sighting) {
	if other.first != nil && (s.first == nil || *other.first < *s.first) {
		s.first = other.first
	}
	if other.last != nil && (s.last == nil || *other.last > *s.last) {
		s.last = other.last
	}
	if s.tables == nil {
		s.tables = map[int]bool{}
	}
	maps.Copy(s.tables, other.tables)
}

type link struct{ follower, leader value }

// solution is an id as the documentation defines it, worked out with a plain union-find.
type solution struct {
	*identity
	blocked map[value]int
	seen    map[value]*sighting
	links   map[link]bool
	groups  map[value][]value // by leader
	owner   map[value]value
	lentTo  map[value]value // a leader of a row
	// isStable is as it was for this solution. Issued and stableIDs are set by keepIDs.
	isStable  bool
	issued    map[string]issuedID
	stableIDs map[value]string
	// heirless are the ids of people who are being erased.
	heirless map[string]bool
}

func (s *solution) number(v value) int { return slices.Index(s.keys(), v.key) + 1 }

func (s *solution) byRank(a, b value) int {
	return cmp.Or(s.number(a)-s.number(b), cmp.Compare(a.text, b.text))
}

// texts returns what a row's key column holds after its steps, and the texts that are invalid there.
func (t *table) texts(r row, column int) (texts, invalid []string) {
	k := *t.keys[column]
	k.normalize = k.normalize && t.forms[column] != unnormalized
	return t.textsBy(&k, r, column)
}

// textsBy reads a column by the steps and the placeholders of any key.
func (t *table) textsBy(k *key, r row, column int) (texts, invalid []string) {
	f, cell, steps := t.forms[column], r.cells[column], k.steps
	if cell == nil {
		return nil, nil
	}
	read := func(text string) string {
		if k.ignoresPlaceholders && strings.EqualFold(strings.TrimSpace(text), "null") {
			return ""
		}
		return steps(text)
	}
	texts = []string{*cell}
	switch f {
	case withNote:
		parts := each([]string{*cell, *cmp.Or(r.cells[len(t.keys)], new(""))}, read)
		if slices.Contains(parts, "") {
			return nil, nil
		}
		return []string{strings.Join(each(parts, strings.NewReplacer(`\`, `\\`, "|", `\|`).Replace), "|")}, k.invalid
	case firstThree:
		texts[0] = string([]rune(*cell)[:min(3, len([]rune(*cell)))])
	case inJSON, inJSONArray:
		texts = textsInJSON(*cell)
	}
	return each(texts, read), append(each(k.invalid, steps), k.invalid...)
}

func textsInJSON(cell string) []string {
	var document struct{ At any }
	if json.Unmarshal([]byte(cell), &document) != nil {
		return nil
	}
	items, isArray := document.At.([]any)
	if !isArray {
		items = []any{document.At}
	}
	var texts []string
	for _, item := range items {
		found := item.(map[string]any)["an id"]
		if _, isText := found.(string); isText || found == 12.0 {
			texts = append(texts, fmt.Sprint(found))
		}
	}
	return texts
}

// rowValues returns a row's key values, the leader first.
func (s *solution) rowValues(t *table, r row) []value {
	return slices.DeleteFunc(s.validValues(t, r), func(v value) bool { return s.blocked[v] > 0 })
}

// validValues include those that are blocked.
func (s *solution) validValues(t *table, r row) []value {
	var values []value
	for i, k := range t.keys {
		texts, invalid := t.texts(r, i)
		for _, text := range texts {
			v := value{k, text}
			if text != "" && s.number(v) > 0 && !slices.Contains(invalid, text) && patterns[k.pattern].valid(text) {
				values = append(values, v)
			}
		}
	}
	slices.SortFunc(values, s.byRank)
	return slices.Compact(values)
}

func (s *solution) idOf(leader value) string { return cmp.Or(s.stableIDs[leader], s.hashedID(leader)) }

func (id *identity) hashedID(leader value) string {
	if id.salt != "" {
		leader.text = id.salt + "\n" + leader.text
	}
	hash, mask := sha256.Sum256([]byte(leader.text)), sha256.Sum256([]byte("world:"+leader.key.name))
	for i := range 8 {
		mask[i] ^= hash[i]
	}
	return base64.URLEncoding.EncodeToString(mask[:9])
}

func (w *world) solve() map[*identity]*solution {
	solved := map[*identity]*solution{}
	for _, id := range w.ids {
		s := &solution{identity: id, isStable: id.isStable, seen: map[value]*sighting{}, links: map[link]bool{}, groups: map[value][]value{}, owner: map[value]value{}}
		s.block(w)
		for _, t := range id.tables(w) {
			for _, r := range t.counted() {
				values := s.rowValues(t, r)
				for _, v := range values {
					s.link(v, values[0], sighting{r.time, r.time, map[int]bool{slices.Index(w.tables, t) + 1: true}})
				}
			}
		}
		for _, parent := range id.parents {
			for leader, members := range solved[parent].groups {
				for _, v := range members {
					s.link(v, leader, *solved[parent].seen[v])
				}
			}
		}
		s.group()
		s.applyPins(w)
		s.lend(w)
		solved[id] = s
	}
	return solved
}

func (s *solution) link(follower, leader value, seen sighting) {
	if s.seen[follower] == nil {
		s.seen[follower] = &sighting{}
	}
	s.seen[follower].add(seen)
	s.links[link{follower, leader}] = true
}

func (s *solution) block(w *world) {
	counts, counted := map[value]int{}, map[link]bool{}
	for _, t := range s.tables(w) {
		for _, r := range t.counted() {
			for _, a := range s.rowValues(t, r) {
				for _, b := range s.rowValues(t, r) {
					if a != b && !counted[link{a, b}] {
						counted[link{a, b}] = true
						counts[a]++
					}
				}
			}
		}
	}
	passesLimit := func(v value, of *key) bool {
		return count(slices.Collect(maps.Keys(counted)), func(l link) bool { return l.follower == v && l.leader.key == of }) > v.key.maxLinks
	}
	maps.DeleteFunc(counts, func(v value, count int) bool {
		if v.key.limitedBy != nil {
			return !slices.ContainsFunc(v.key.limitedBy, func(of *key) bool { return passesLimit(v, of) })
		}
		return v.key.maxLinks == 0 || count <= v.key.maxLinks
	})
	s.blocked = counts
}

func (s *solution) group() {
	claims := map[value][]value{}
	for l := range s.links {
		if s.doNotMerge && s.number(l.follower) == 1 {
			claims[l.follower] = []value{l.follower}
		} else if s.doNotMerge && s.number(l.leader) == 1 {
			claims[l.follower] = append(claims[l.follower], l.leader)
		}
	}
	for v, claimers := range claims {
		s.owner[v] = slices.MinFunc(claimers, s.byRank)
		for _, claimer := range claimers {
			s.groups[claimer] = append(s.groups[claimer], v)
		}
	}
	parent := map[value]value{}
	find := func(v value) value {
		for parent[v] != (value{}) {
			v = parent[v]
		}
		return v
	}
	for l := range s.links {
		if a, b := find(l.follower), find(l.leader); a != b && claims[l.follower] == nil && claims[l.leader] == nil {
			parent[a] = b
		}
	}
	components, owners := map[value][]value{}, map[value][]value{}
	for v := range s.seen {
		if claims[v] == nil {
			components[find(v)] = append(components[find(v)], v)
		}
	}
	for l := range s.links {
		for here, there := range map[value]value{l.follower: l.leader, l.leader: l.follower} {
			if claims[here] == nil && claims[there] != nil {
				owners[find(here)] = append(owners[find(here)], s.owner[there])
			}
		}
	}
	for root, members := range components {
		leader := slices.MinFunc(members, s.byLead)
		if owners[root] != nil {
			leader = slices.MinFunc(owners[root], s.byRank)
		}
		s.groups[leader] = append(s.groups[leader], members...)
		for _, v := range members {
			s.owner[v] = leader
		}
	}
}

func (s *solution) byLead(a, b value) int {
	if !s.persistent {
		return s.byRank(a, b)
	}
	position := func(v value) int { return min(s.number(v), max(s.timeAt, 0)+1) }
	first := func(v value) int64 { return *cmp.Or(s.seen[v].first, new(int64(math.MaxInt64))) }
	return cmp.Or(position(a)-position(b), cmp.Compare(first(a), first(b)), s.byRank(a, b))
}

// rowID is the id that a row is enriched with, or nil.
func (s *solution) rowID(t *table, r row) *string {
	if values := s.rowValues(t, r); len(values) > 0 {
		return new(s.idOf(s.owner[values[0]]))
	}
	for _, v := range s.validValues(t, r) {
		if user, isLent := s.lentTo[v]; isLent {
			return new(s.idOf(s.owner[user]))
		}
	}
	return nil
}
