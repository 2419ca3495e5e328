package draft

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/normalize"
)

// topic is what a name says that a column numbers, or that a table lists.
type topic int

const (
	unknown topic = iota
	person
	someone
	holder
	loyalty
	tracker
	visit
	thing
	organisation
)

// name is what a field is called.
type name struct {
	// own are the words of its last part that says anything, and all those of the parts around it too.
	own, all []string
	// subject is the word for what it numbers: "customer" in customer_id, in customer.id, and in the id of a table of customers.
	subject string
	topic   topic
	// isID says that it is called an id or a number, and isBare that it is called nothing else.
	isID, isBare bool
}

var (
	wordPattern = regexp.MustCompile(`\p{Lu}+s\b|\p{Lu}?\p{Ll}+|\p{Lu}+|[\p{Lo}\p{Lm}\pM]+`)
	capitals    = regexp.MustCompile(`(\p{Lu})(\p{Lu}\p{Ll}{2})`)
	idSuffix    = regexp.MustCompile(`^(.{2,}?)(ids?|uuid|nr|no|num|number|nummer|code|key|番号|コード|编号)$`)
)

// wordsOf splits a name at separators, digits and capitals, and before an ending such as that of "userid".
func wordsOf(text string) (words []string) {
	text = capitals.ReplaceAllString(normalize.Step{Name: "unaccent"}.Apply(text), "$1 $2")
	for _, word := range wordPattern.FindAllString(text, -1) {
		word = strings.ToLower(word)
		parts := idSuffix.FindStringSubmatch(word)
		if parts != nil && (topicOf(parts[1]) != unknown || len(parts[1]) >= 5 && !phoneWords.has(word) && !traitWords.has(word)) {
			words = append(words, parts[1:]...)
		} else {
			words = append(words, word)
		}
	}
	return words
}

// topicWords are in the order in which they decide a compound: a Kundenauftrag is an order.
var topicWords = []struct {
	topic topic
	words vocabulary
}{
	{loyalty, loyaltyWords}, {visit, sessionWords}, {tracker, deviceWords}, {thing, thingWords}, {organisation, organisationWords},
	{person, personWords}, {someone, someoneWords}, {holder, accountWords}, {holder, cardWords},
}

// topicOf prefers a whole word to a part of one, so that a requester is no request.
func topicOf(word string) topic {
	for _, has := range []func(vocabulary, string) bool{vocabulary.hasWhole, vocabulary.has} {
		for _, entry := range topicWords {
			if has(entry.words, word) {
				return entry.topic
			}
		}
	}
	return unknown
}

func isIDWord(word string) bool { return slices.Contains(idWords, word) }

func withoutFillers(words []string) []string {
	return where(words, func(word string) bool { return !slices.Contains(fillerWords, word) })
}

// subjectOf is the last word that is no id word, or the first if the name starts with one, as in numero_commande_client.
func subjectOf(words []string) string {
	rest := slices.DeleteFunc(slices.Clone(words), isIDWord)
	switch {
	case len(rest) == 0:
		return ""
	case isIDWord(words[0]):
		return rest[0]
	}
	return rest[len(rest)-1]
}

func subjectOfTable(table string) string { return subjectOf(withoutFillers(wordsOf(table))) }

// topicOfTable is what a table lists. A column called login names a user, but a table of logins lists events.
func topicOfTable(table string) topic {
	subject := subjectOfTable(table)
	if strings.Contains(subject, "login") {
		return thing
	}
	return topicOf(subject)
}

func nameOf(f *field) name {
	parts := slices.Insert(slices.Clone(f.path), 0, f.column.Name)
	if at := slices.Index(parts, config.EveryElement); at >= 0 {
		parts[at] = f.label.text
	}
	var n name
	for _, part := range slices.Backward(parts) {
		words := withoutFillers(wordsOf(part))
		if n.own == nil && len(words) > 0 {
			n.own = words
		}
		n.all, n.subject = append(n.all, words...), cmp.Or(n.subject, subjectOf(words))
	}
	n.isID, n.isBare = slices.ContainsFunc(n.own, isIDWord), subjectOf(n.own) == ""
	n.topic = topicOf(n.subject)
	if n.subject == "" && n.isID {
		n.subject, n.topic = subjectOfTable(f.table.name), topicOfTable(f.table.name)
	}
	switch isOfPerson := n.topic == person || n.topic == someone; {
	case isOfPerson && trackerWords.hasAny(n.own):
		n.topic = tracker
	case n.topic == holder && (loyaltyWords.hasAny(n.all) || personWords.hasAny(n.own)):
		n.topic = loyalty
	}
	return n
}

// hasSubjectOf reports whether two names number the same thing, as in "customers" and "customer".
func (n name) hasSubjectOf(other name) bool {
	short, long := min(n.subject, other.subject), max(n.subject, other.subject)
	return short != "" && strings.HasPrefix(long, short) && len(long)-len(short) <= 2
}

// isOfOtherParty reports whether the field is about an agent, a shop or a gift's recipient.
func (f *field) isOfOtherParty() bool {
	words := append(slices.Clone(f.name.all), f.name.subject)
	isContact := f.role == email || f.role == phone
	return otherPartyWords.hasAny(words) || isContact && organisationWords.hasAny(words)
}

var notInIdentifier = regexp.MustCompile(`[^a-z0-9]+`)

// identifier makes a name that a config may declare. The fallback stands in for a text without Latin letters.
func identifier(text, fallback string) string {
	const longest = 60
	text = strings.ToLower(normalize.Step{Name: "unaccent"}.Apply(text))
	text = strings.Trim(notInIdentifier.ReplaceAllString(text, "_"), "_")
	switch {
	case text == "":
		return fallback
	case text[0] <= '9':
		text = fallback + "_" + text
	}
	return text[:min(len(text), longest)]
}

// isWritable reports whether a config and its SQL can hold a name.
func isWritable(name string) bool {
	return utf8.ValidString(name) && !strings.ContainsFunc(name, func(r rune) bool { return unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp) })
}
