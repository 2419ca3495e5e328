package draft

import (
	"maps"
	"regexp"
	"slices"
	"strings"
)

// attribute is a column of the master table.
type attribute struct {
	Name, Pattern string
	InvalidTexts  []string
	Sources       []attributeSource
}

type attributeSource struct{ Table, Column, Path string }

// traits are the attributes that are found by a field's name, whose words are joined without spaces.
var traits = []struct {
	name   string
	fields *regexp.Regexp
}{
	{"first_name", firstNameColumn},
	{"last_name", regexp.MustCompile(`(last|family|sur|nach)name$|^(lname|nom|apellidos?|cognome|achternaam|sukunimi)$`)},
	{"birth_date", regexp.MustCompile(`^(birth(date|day)|dateofbirth|dob|geburtsdatum|datenaissance|fechanacimiento)$`)},
	{"city", regexp.MustCompile(`city$|^(town|stadt|ort|ville|ciudad|citta|plaats)$`)},
	{"postcode", regexp.MustCompile(`(post|postal|zip)code$|^(zip|plz|codepostal|codigopostal)$`)},
	{"country", regexp.MustCompile(`country(code)?$|^(land|pays|pais)$`)},
}

// attributesOf gives each personal key an attribute, and then names and places.
func attributesOf(tables []*table, keys []*key) (attributes []attribute) {
	var all []*field
	for _, t := range tables {
		all = append(all, where(t.fields, func(f *field) bool { return !f.isOfOtherParty() && !organisationWords.hasAny(f.name.all) })...)
	}
	add := func(name, pattern string, fields []*field, junk []junk) {
		a := attributeOf(name, fields, junk)
		a.Pattern = pattern
		if a.Sources != nil && !slices.ContainsFunc(attributes, func(other attribute) bool { return other.Name == name }) {
			attributes = append(attributes, a)
		}
	}
	for _, k := range where(keys, func(k *key) bool { return k.role.isPersonal() }) {
		plain := where(k.fields, func(f *field) bool { return f.shape != hashes })
		switch k.role {
		case email:
			add("email", "@", plain, k.junk)
		case phone:
			add("phone", "[1-9]", plain, k.junk)
		default:
			add(k.name, "", plain, k.junk)
		}
	}
	add("name", "", where(all, (*field).namesThePerson), nil)
	for _, trait := range traits {
		add(trait.name, "", where(all, func(f *field) bool { return trait.fields.MatchString(strings.Join(f.name.own, "")) }), nil)
	}
	return attributes
}

// namesThePerson reports whether a field holds full names. One that is called just "name" must keep to one value for each person.
func (f *field) namesThePerson() bool {
	texts := f.examples
	if f.holdsFullNames(texts) {
		return true
	}
	if f.path != nil || !slices.Equal(f.name.own, []string{"name"}) || shareOf(texts, isFullName) < 0.8 {
		return false
	}
	names := *f
	names.compareBy(looseForm)
	return names.twin() != nil
}

// attributeOf takes the first few fields, those in tables of people first, and lists their junk.
func attributeOf(name string, fields []*field, listed []junk) attribute {
	const mostSources, mostTexts = 4, 20
	fields = where(fields, func(f *field) bool { return !f.fansOut() && f.table.alias != "" })
	ofPeople := where(fields, func(f *field) bool { return f.table.listsPeople() })
	fields = append(ofPeople, where(fields, func(f *field) bool { return !slices.Contains(ofPeople, f) })...)
	a, invalid := attribute{Name: name}, map[string]bool{}
	for _, f := range fields[:min(len(fields), mostSources)] {
		a.Sources = append(a.Sources, attributeSource{f.table.alias, f.column.Name, pathOf(f.path).Text})
		for text := range f.texts {
			isListed := slices.ContainsFunc(listed, func(j junk) bool { return strings.EqualFold(j.value, text) })
			if isWritable(text) && (isListed || isJunk(text)) {
				invalid[text] = true
			}
		}
	}
	a.InvalidTexts = slices.Sorted(maps.Keys(invalid))[:min(len(invalid), mostTexts)]
	return a
}
