// Package forget finds out what erasing some people takes. No error or warning of it holds a key value.
package forget

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/diag"
	"github.com/idunify/idunify/internal/normalize"
)

// Request names one person.
type Request struct {
	// Place says where the request stands, such as "argument 2".
	Place string
	key   *config.Key // nil if the text is a value of the id
	text  string
}

// Parse reads KEY=VALUE, or the id's name and one of its values.
func Parse(id *config.ID, place, written string) (Request, error) {
	name, text, _ := strings.Cut(written, "=")
	name = diag.Fold(strings.TrimSpace(name))
	names := []string{id.Name}
	for _, key := range id.Keys {
		names = append(names, key.Name)
	}
	switch position := slices.Index(names, name); {
	case position < 0:
		return Request{}, diag.Errorf("%s must be KEY=VALUE, where KEY is one of %s. Nobody was erased", place, strings.Join(names, ", "))
	case strings.TrimSpace(text) == "" || !utf8.ValidString(text) || strings.ContainsRune(text, 0):
		return Request{}, diag.Errorf("the value in %s is empty, or no UTF-8 text. Nobody was erased", place)
	case position == 0:
		return Request{Place: place, text: strings.TrimSpace(text)}, nil
	default:
		return Request{Place: place, key: id.Keys[position-1], text: text}, nil
	}
}

// spellings are the key values that a request may mean, likeliest first: as it is written, and after the steps of its key or of a column.
func (r Request) spellings(u *config.Unification) []string {
	ways := [][]normalize.Step{nil, r.key.Normalize}
	for _, table := range u.Tables {
		for _, column := range table.KeyColumns {
			if column.Key == r.key && !column.IsComposite() {
				ways = append(ways, column.Parts[0].Steps)
			}
		}
	}
	var texts []string
	for _, written := range []string{r.text, strings.TrimSpace(r.text)} {
		for _, steps := range ways {
			if text := normalize.Apply(steps, written); text != "" && !slices.Contains(texts, text) {
				texts = append(texts, text)
			}
		}
	}
	return texts
}

// Redactor hides the values of the requests, and those of the people if they are known, in a text that an engine may have worded.
func Redactor(u *config.Unification, requests []Request, people []*Person) *strings.Replacer {
	// A shorter text would match a message's own words and numbers.
	const shortest = 4
	var texts []string
	for _, request := range requests {
		if request.key != nil {
			texts = append(texts, request.spellings(u)...)
		}
	}
	for _, person := range people {
		for _, value := range person.Values {
			texts = append(texts, value.Text)
		}
	}
	slices.SortFunc(texts, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	var pairs []string
	for _, text := range texts {
		if len(text) >= shortest {
			pairs = append(pairs, text, "[a forgotten value]")
		} else {
			pairs = append(pairs, `"`+text+`"`, "[a forgotten value]", "'"+text+"'", "[a forgotten value]")
		}
	}
	return strings.NewReplacer(pairs...)
}
