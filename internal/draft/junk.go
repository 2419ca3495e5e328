package draft

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/idunify/idunify/internal/normalize"
)

const maxJunk = 100

// junk is an entry of invalid_texts.
type junk struct {
	value, why string
	rows       int
}

var (
	noValue = regexp.MustCompile(`^(-\d{1,3}|[^\pL1-9]*|x{3,}|[(<#\[]?(n\.?/?a\.?|null|nil|none|empty|blank|missing|deleted|redacted|unknown|default|test|tbd|` +
		`not[ _-]?(set|available|provided|given|applicable)|walk[ _-]?in|anon)[)>\]]?)$`)
	noAddress = regexp.MustCompile(`^(no[._-]?(reply|e?mail|ne|body|one)|do[._-]?not[._-]?reply|null|n/?a|unknown|anonymous|guest|test|dummy|fake|` +
		`deleted|redacted|placeholder|x{3,}|keine?|mailer-daemon)@`)
	typedAtRandom = regexp.MustCompile(`0{6}$|1{6}$|5{6}$|9{5}$|123456`)
	// hashesOfNothing are what a system sends that hashes before it checks.
	hashesOfNothing = func() map[string]bool {
		all := map[string]bool{"e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855": true, "d41d8cd98f00b204e9800998ecf8427e": true}
		for _, text := range normalize.Placeholders {
			all[normalize.Step{Name: "sha256"}.Apply(text)] = true
		}
		return all
	}()
)

// isJunk reports whether a cell stands for no value, whatever the data around it.
func isJunk(text string) bool {
	text = strings.ToLower(strings.TrimSpace(text))
	if strings.Contains(text, "@") {
		return noAddress.MatchString(text)
	}
	// Most ids have a digit from 1 to 9, and need no pattern.
	mayBeWord := !strings.ContainsAny(text, "123456789") || strings.HasPrefix(text, "-")
	return hashesOfNothing[text] || mayBeWord && (slices.Contains(normalize.Placeholders, text) || noValue.MatchString(text))
}

// findJunk lists the values that stand for nobody or for a crowd, and takes them out of the fields.
func (k *key) findJunk(keys []*key) {
	found := k.writtenJunk()
	rowsOf := k.rowsOf()
	for value, why := range k.crowds(keys) {
		found[value] = junk{value, why, rowsOf[value]}
	}
	usualRows := percentile(slices.Collect(maps.Values(rowsOf)), 75)
	areNumbered := shareOf(slices.Collect(maps.Keys(rowsOf)), hasDigit) >= 0.9 && k.role != email
	for value, rows := range rowsOf {
		if rows < max(10, 4*usualRows) || found[value].rows > 0 {
			continue
		}
		if typedAtRandom.MatchString(value) && k.role != email || areNumbered && !hasDigit(value) {
			found[value] = junk{value, fmt.Sprintf("looks made up, and is in %d rows where %d is usual", rows, usualRows), rows}
		}
	}
	k.junk = slices.SortedFunc(maps.Values(found), func(a, b junk) int { return cmp.Or(b.rows-a.rows, cmp.Compare(a.value, b.value)) })
	k.junk = k.junk[:min(len(k.junk), maxJunk)]
	for _, f := range k.fields {
		for row, values := range f.values {
			f.values[row] = slices.DeleteFunc(values, func(value string) bool { return found[value].rows > 0 })
		}
		maps.DeleteFunc(f.rowsOf, func(value string, _ int) bool { return found[value].rows > 0 })
	}
}

// writtenJunk finds the cells that stand for no value, and that neither ignore_placeholders nor the steps drop.
func (k *key) writtenJunk() map[string]junk {
	found := map[string]junk{}
	for _, f := range k.fields {
		texts := where(slices.Collect(maps.Keys(f.texts)), func(text string) bool {
			return isJunk(text) || k.role == email && f.shape != hashes && !strings.Contains(text, "@")
		})
		for _, text := range slices.Sorted(slices.Values(texts)) {
			value := normalize.Apply(k.stepsOf(f), tailOf(text, f.tail))
			if value == "" || normalize.IsPlaceholder(text) {
				continue
			}
			rows := found[value].rows + f.texts[text]
			found[value] = junk{value, fmt.Sprintf("%q stands for no value, in %s", strings.TrimSpace(text), english.Plural(rows, "row", "")), rows}
		}
	}
	return found
}

// crowds gives the reason for each value that is linked to far more values of some key than is usual.
func (k *key) crowds(keys []*key) map[string]string {
	reasons := map[string]string{}
	for _, other := range slices.Backward(keys) {
		if other == k {
			continue
		}
		found := linksOf(k.fields, other.fields)
		usual := percentile(found.counts(), 75)
		most := max(5, 3*usual)
		if !other.role.isPersonal() {
			// One person may have many cookies, but not a good part of all.
			most = max(20, 10*usual, len(found.neighbours())/20)
		}
		for value, neighbours := range found {
			if len(neighbours) > most && other.role != session {
				reasons[value] = fmt.Sprintf("seen with %d values of %s, where %d is usual", len(neighbours), other.name, usual)
			}
		}
	}
	return reasons
}
