package draft

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/idunify/idunify/internal/diag"
	"github.com/idunify/idunify/internal/normalize"
)

// role is what a field is taken for. Those from account to session are in the order in which keys rank.
type role int

const (
	unrelated role = iota
	account
	email
	phone
	card
	device
	session
	// unnamed is shaped like an id, and only its values can say of what.
	unnamed
	// firstName is never a key, but tells two people apart.
	firstName
	// numbered is an order number or the like.
	numbered
)

// isPersonal reports whether a value stands for one person.
func (r role) isPersonal() bool { return account <= r && r <= card }

func steps(names ...string) (all []normalize.Step) {
	for _, name := range names {
		all = append(all, normalize.Step{Name: name})
	}
	return all
}

func applying(steps []normalize.Step) func(string) string {
	return func(text string) string { return normalize.Apply(steps, text) }
}

// looseForm is the same for all the ways in which systems write one id.
var looseForm = applying(steps("trim", "integer", "lower", "alphanumeric"))

// phoneForm is the same with and without a country's code.
func phoneForm(text string) string {
	const kept = 8
	written, _, _ := strings.Cut(strings.ToLower(text), "x")
	digits := digitsOf(normalize.Apply(steps("integer"), written))
	return digits[max(0, len(digits)-kept):]
}

// makeClaim gives a field the role that its name and its shape suggest, and its values.
func (f *field) makeClaim() {
	f.role, f.isSure = f.claim()
	switch f.role {
	case unrelated:
	case email:
		f.compareBy(applying(steps("email")))
	case phone:
		f.compareBy(phoneForm)
	case firstName:
		f.compareBy(firstNameForm)
	default:
		if texts := f.examples; shareOf(texts, analytics.MatchString) >= 0.9 && shareOf(texts, func(text string) bool { return text[0] == 'G' }) > 0 {
			f.tail = analyticsTail
		}
		f.compareBy(looseForm)
	}
	const manyRows = 10
	switch {
	case f.shape == ipAddresses, ipWords.hasAny(f.name.own):
		f.bar("many people share an IP address")
	case countryWords.hasAny(f.name.own) && f.role == unrelated:
		f.bar("many people share a country")
	case f.role == unrelated && f.name.isID && f.name.topic == person && len(f.examples) > 1 && (f.shape == amounts || f.shape == prose):
		f.doubt = fmt.Sprintf("it is named like a customer number, but holds values such as %q", diag.Shortened(f.examples[0]))
	case f.role != unrelated && f.role != firstName && len(f.rowsOf) < 2 && len(f.values) >= manyRows:
		f.role = unrelated
	}
}

// mixesInEmails reports whether a field of ids holds an email where that is known, as some trackers' do.
func (f *field) mixesInEmails() bool {
	return f.role != email && f.isSure && shareOf(f.examples, isEmail) >= 0.05
}

// asEmails is a second field for the same place, which has only its emails.
func (f *field) asEmails() *field {
	only := &field{table: f.table, column: f.column, path: f.path, label: f.label, name: f.name, shape: emails, role: email, isSure: true}
	only.cells = where(f.cells, func(c cell) bool { return strings.Contains(c.text, "@") })
	only.survey()
	only.compareBy(applying(steps("email")))
	return only
}

func (f *field) bar(why string) { f.role, f.doubt, f.isBarred = unrelated, why, true }

func (f *field) claim() (_ role, isSure bool) {
	n := f.name
	texts := f.examples
	isCalled := func(v vocabulary) bool {
		return v.hasAny(n.own) || v.has(n.subject) || f.label.text != "" && v.hasAny(n.all)
	}
	switch {
	case slices.Contains(n.own, "fax"), f.shape == ipAddresses, f.shape == times:
		return unrelated, false
	case f.shape == emails && (n.topic != thing || !n.isID), isCalled(emailWords) && shareOf(texts, isEmail) >= 0.2:
		return email, true
	case f.shape == phones, isCalled(phoneWords) && n.topic != tracker && shareOf(texts, couldBePhone) >= 0.6:
		return phone, true
	case f.holdsFirstNames(texts):
		return firstName, false
	case !f.shape.couldIdentify(), traitWords.has(n.subject) && n.topic == unknown, countryWords.hasAny(n.own):
		return unrelated, false
	case isCalled(emailWords) && f.shape == hashes, isCalled(phoneWords) && f.shape == hashes:
		return account, true
	case f.shape == words && !n.isID && n.subject != "username" && n.subject != "login" && n.topic != tracker, f.countsOrFlags():
		return unrelated, false
	}
	return f.claimByTopic()
}

// countsOrFlags reports whether a field of small numbers is one like guests, num_users or is_member.
func (f *field) countsOrFlags() bool {
	isSmall := func(text string) bool { return len(text) <= 2 }
	if f.shape != serials || shareOf(f.examples, isSmall) < 1 || slices.Contains(f.name.own, "id") {
		return false
	}
	return len(f.examples) < 3 || len(f.examples) <= 20 && len(f.cells) >= 8*len(f.examples) || !f.name.isID && strings.HasSuffix(f.name.subject, "s")
}

func (f *field) claimByTopic() (_ role, isSure bool) {
	switch n := f.name; {
	case n.topic == thing, n.topic == organisation:
		return numbered, false
	// Analytics calls a browser a client.
	case n.subject == "client" && !n.isBare && f.shape == tokens && topicOfTable(f.table.name) != person:
		return device, true
	case n.topic == person, n.topic == someone:
		return account, true
	case n.topic == loyalty:
		return card, true
	case n.topic == holder && accountWords.has(n.subject):
		return account, false
	case n.topic == holder:
		return card, false
	case n.topic == tracker && (n.isID || f.shape.isRandom() || n.subject == "cookie"):
		return device, true
	case n.topic == visit:
		return session, true
	}
	return unnamed, false
}

var (
	firstNameColumn = regexp.MustCompile(`(first|given|fore|vor)(name)$|^(fname|prenom|nombre|nome|voornaam|etunimi)$`)
	fullNameColumn  = regexp.MustCompile(`^(full|customer|contact|member|guest)name$`)
	isFullName      = regexp.MustCompile(`^\pL[\pL.'’-]*,?( \pL[\pL.'’-]*){1,3}$`).MatchString
	title           = regexp.MustCompile(`^(mrs?|ms|miss|dr|herr|frau|mme|sra?)\.? `)
)

func (f *field) holdsFirstNames(texts []string) bool {
	return !f.fansOut() && (firstNameColumn.MatchString(strings.Join(f.name.own, "")) || f.holdsFullNames(texts))
}

func (f *field) holdsFullNames(texts []string) bool {
	own := strings.Join(f.name.own, "")
	topic := topicOfTable(f.table.name)
	isOfPeople := topic == person || topic == someone
	if f.path != nil {
		isOfPeople = personWords.hasAny(f.name.all) || someoneWords.hasAny(f.name.all)
	}
	return (fullNameColumn.MatchString(own) || own == "name" && isOfPeople) && shareOf(texts, isFullName) >= 0.8
}

// firstNameForm is "ann" for "Dr Ann Lee" and for "LEE, Ann".
func firstNameForm(text string) string {
	text = normalize.Apply(steps("unaccent", "lower"), text[strings.Index(text, ",")+1:])
	first, _, _ := strings.Cut(title.ReplaceAllString(strings.TrimSpace(text), ""), " ")
	return first
}
