package forget

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/diag"
	"github.com/idunify/idunify/internal/javaregexp"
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

// spellings are the key values that a request may mean, likeliest first: as it is written, and after the steps of its key, of a column, or some others.
func (r Request) spellings(u *config.Unification, others [][]normalize.Step) []string {
	ways := [][]normalize.Step{nil, r.key.Normalize}
	for _, table := range u.Tables {
		for _, column := range table.KeyColumns {
			if column.Key == r.key && !column.IsComposite() {
				ways = append(ways, column.Parts[0].Steps)
			}
		}
	}
	ways = append(ways, others...)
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

// NamesValue reports whether the request is for a key's value, and not for an id.
func (r Request) NamesValue() bool { return r.key != nil }

// isIgnored reports whether the key's filters drop the value, as they do junk that many people's rows hold.
func (r Request) isIgnored(u *config.Unification) bool {
	texts := r.spellings(u, nil)
	isListed := func(text string) bool {
		return slices.ContainsFunc(r.key.InvalidTexts, func(invalid string) bool { return invalid == text || normalize.Apply(r.key.Normalize, invalid) == text })
	}
	if slices.ContainsFunc(texts, isListed) || r.key.IgnorePlaceholders && normalize.IsPlaceholder(r.text) {
		return true
	}
	if r.key.Pattern == nil {
		return false
	}
	matcher, err := javaregexp.NewMatcher(r.key.Pattern.Backtracking)
	return err == nil && !slices.ContainsFunc(texts, func(text string) bool {
		isValid, _ := matcher.Find(text) // a text that takes too long is no valid one
		return isValid
	})
}

// Redact hides the values of the requests, and those of the people once they are known, in a text that an engine may have worded.
func (o *Order) Redact(message string) string {
	var quoted []string
	note := func(text string) {
		if strings.Contains(message, text) {
			quoted = append(quoted, text)
		}
	}
	for _, request := range o.Requests {
		if request.NamesValue() {
			for _, text := range request.spellings(o.Config, nil) {
				note(text)
			}
		}
	}
	for _, person := range o.people {
		for _, value := range person.Values {
			note(value.Text)
		}
	}
	slices.SortFunc(quoted, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	// A shorter text would match a message's own words and numbers.
	const shortest, hidden = 4, "[a forgotten value]"
	var pairs []string
	for _, text := range quoted {
		if len(text) >= shortest {
			pairs = append(pairs, text, hidden)
		} else {
			pairs = append(pairs, `"`+text+`"`, hidden, "'"+text+"'", hidden)
		}
	}
	return strings.NewReplacer(pairs...).Replace(message)
}
