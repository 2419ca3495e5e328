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
	return slices.Contains(normalize.Placeholders, text) || hashesOfNothing[text] || noValue.MatchString(text) || noAddress.MatchString(text)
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
		isOdd := typedAtRandom.MatchString(value) && k.role != email || areNumbered && !hasDigit(value)
		if _, isListed := found[value]; isOdd && !isListed && rows >= max(10, 4*usualRows) {
			found[value] = junk{value, fmt.Sprintf("looks made up, and is in %d rows where %d is usual", rows, usualRows), rows}
		}
	}
	k.junk = slices.SortedFunc(maps.Values(found), func(a, b junk) int { return cmp.Or(b.rows-a.rows, cmp.Compare(a.value, b.value)) })
	k.junk = k.junk[:min(len(k.junk), maxJunk)]
	for _, f := range k.fields {
		f.compareBy(func(text string) string {
			value := normalize.Apply(k.stepsOf(f), text)
			if _, isListed := found[value]; isListed {
				return ""
			}
			return value
		})
	}
}

// writtenJunk finds the cells that stand for no value, and that neither ignore_placeholders nor the steps drop.
func (k *key) writtenJunk() map[string]junk {
	found := map[string]junk{}
	for _, f := range k.fields {
		texts := f.texts()
		for _, text := range slices.Sorted(maps.Keys(texts)) {
			value := normalize.Apply(k.stepsOf(f), tailOf(text, f.tail))
			isNoAddress := k.role == email && f.shape != hashes && !strings.Contains(text, "@")
			if value == "" || normalize.IsPlaceholder(text) || !isJunk(text) && !isNoAddress {
				continue
			}
			rows := found[value].rows + texts[text]
			found[value] = junk{value, fmt.Sprintf("%q stands for no value, in %s", strings.TrimSpace(text), english.Plural(rows, "row", "")), rows}
		}
	}
	return found
}

// crowds gives the reason for each value that is linked to far more values of some key than is usual.
func (k *key) crowds(keys []*key) map[string]string {
	reasons := map[string]string{}
	for _, other := range slices.Backward(keys) {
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
