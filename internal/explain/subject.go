package explain

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/diag"
	"github.com/idunify/idunify/internal/group"
	"github.com/idunify/idunify/internal/javaregexp"
	"github.com/idunify/idunify/internal/keyexpr"
	"github.com/idunify/idunify/internal/published"
	"github.com/idunify/idunify/internal/sqltype"
)

// Question is a value as the user typed it, before it is normalized.
type Question struct {
	key  *config.Key
	text string
}

// ParseQuestion reads KEY=VALUE.
func ParseQuestion(id *config.ID, argument string) (Question, error) {
	name, text, ok := strings.Cut(argument, "=")
	switch {
	case !ok:
		return Question{}, diag.Errorf("%q names no key; write KEY=VALUE, such as %s=...", argument, id.Keys[0].Name)
	case !utf8.ValidString(text):
		return Question{}, diag.Errorf("%q is not UTF-8", argument)
	}
	var names []string
	for _, key := range id.Keys {
		if key.Name == diag.Fold(name) {
			return Question{key, text}, nil
		}
		names = append(names, key.Name)
	}
	return Question{}, diag.Errorf("%s has no key %q; %s", id.Name, name, diag.Suggest(name, names))
}

// subject is a value with its groups, its owner's first, or with why it has none.
type subject struct {
	value          group.Value
	groups         []published.Heading
	status, reason string
}

// lookUp lets the engine normalize and match the text, so that it means what it meant in the run.
func lookUp(ctx context.Context, result *published.Result, question Question) (subject, error) {
	type checked struct {
		text    string
		matches bool
	}
	key, reader := question.key, keyexpr.Reader{SQL: result.Engine.SQL}
	typed := keyexpr.Cell{SQL: result.Engine.Target.Literal(question.text), Type: sqltype.Varchar}
	answers, err := published.Ask(ctx, result, "normalized value", struct {
		Text    string
		Pattern *javaregexp.Pattern
	}{reader.Normalized(typed, key), key.Pattern}, func(c *checked) []any { return []any{&c.text, &c.matches} })
	if err != nil {
		return subject{}, err
	}
	s := subject{value: group.Value{Key: result.KeyNumber(key), Text: answers[0].text}, status: "found"}
	data := struct {
		*published.Result
		Value group.Value
	}{result, s.value}
	if s.groups, err = published.Ask(ctx, result, "groups of value", data, (*published.Heading).Fields); err != nil || s.groups != nil {
		return s, err
	}
	var links []int64
	if result.Has(result.Output(config.BlockedKeys)) {
		links, err = published.Ask(ctx, result, "links of blocked value", data, func(n *int64) []any { return []any{n} })
	}
	switch {
	case links != nil:
		s.status, s.reason = "blocked", fmt.Sprintf("it shares rows with %d other key values, more than the max_links of key %s (%s)", links[0], key.Name, key.At)
	case s.value.Text == "":
		s.status, s.reason = "invalid", "the empty text is never a key value"
	case slices.Contains(key.InvalidTexts, s.value.Text):
		s.status, s.reason = "invalid", fmt.Sprintf("it is in the invalid_texts of key %s (%s)", key.Name, key.At)
	case !answers[0].matches:
		s.status, s.reason = "invalid", fmt.Sprintf("it does not match the valid_regexp of key %s (%s)", key.Name, key.At)
	default:
		s.status, s.reason = "never seen", "no row of the last run held it"
	}
	return s, err
}
