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
	"github.com/idunify/idunify/internal/normalize"
	"github.com/idunify/idunify/internal/published"
)

// Question is a value as the user typed it, before it is normalized.
type Question struct {
	key  *config.Key // nil if the text is a value of the id
	text string
}

// ParseQuestion reads KEY=VALUE, or the id's name and one of its values.
func ParseQuestion(id *config.ID, argument string) (Question, error) {
	name, text, ok := strings.Cut(argument, "=")
	switch {
	case !ok:
		return Question{}, diag.Errorf("%q names no key; write KEY=VALUE, such as %s=...", argument, id.Keys[0].Name)
	case text == "" && id.Name == diag.Fold(name):
		return Question{}, diag.Errorf("%q names no id", argument)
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
	if id.Name == diag.Fold(name) {
		return Question{text: text}, nil
	}
	return Question{}, diag.Errorf("%s has no key %q; %s", id.Name, name, diag.Suggest(name, append(names, id.Name)))
}

// subject is a value with its groups, its owner's first, or with why it has none.
type subject struct {
	value          group.Value
	groups         []published.Heading
	status, reason string
	// typed is the text that was asked about, and way what each step made of it. A text that is in the graph as it is takes no step.
	typed string
	way   []stepResult
	// askedID is set if an id was asked about. The value is then its group's leader, if it has a group.
	askedID string
	lentTo  string
}

type stepResult struct {
	Step string `json:"step"`
	Text string `json:"value"`
}

// waysOf are the lists of steps that a typed text may have gone through: none, its key's, and those of single columns.
func waysOf(id *config.ID, key *config.Key) [][]normalize.Step {
	ways := [][]normalize.Step{nil, key.Normalize}
	for _, table := range id.AllTables {
		for _, column := range table.KeyColumns {
			if column.Key == key && !column.IsComposite() {
				ways = append(ways, column.Parts[0].Steps)
			}
		}
	}
	return ways
}

func (q Question) after(result *published.Result, steps []normalize.Step) subject {
	s := subject{value: group.Value{Key: result.KeyNumber(q.key), Text: q.text}, typed: q.text, status: "found"}
	for _, step := range steps {
		s.value.Text = step.Apply(s.value.Text)
		s.way = append(s.way, stepResult{step.String(), s.value.Text})
	}
	return s
}

// ofValue is the data of the templates that ask about one value.
type ofValue struct {
	*published.Result
	Value group.Value
}

func lookUp(ctx context.Context, result *published.Result, question Question) (subject, error) {
	if question.key == nil {
		return lookUpID(ctx, result, question.text)
	}
	tried := map[string]bool{}
	for _, steps := range waysOf(result.ID, question.key) {
		s := question.after(result, steps)
		if tried[s.value.Text] {
			continue
		}
		tried[s.value.Text] = true
		groups, err := published.Ask(ctx, result, "groups of value", ofValue{result, s.value}, (*published.Heading).Fields)
		if err != nil || groups != nil {
			s.groups = groups
			return s, err
		}
	}
	s := question.after(result, question.key.Normalize)
	return s, s.findWhyNot(ctx, result, question.key)
}

// findWhyNot says why a value is in no group.
func (s *subject) findWhyNot(ctx context.Context, result *published.Result, key *config.Key) (err error) {
	var links []int64
	if result.Has(result.Output(config.BlockedKeys)) {
		links, err = published.Ask(ctx, result, "links of blocked value", ofValue{result, s.value}, func(n *int64) []any { return []any{n, &s.lentTo} })
	}
	matches := []bool{true}
	if key.Pattern != nil && err == nil {
		matches, err = published.Ask(ctx, result, "value matches", struct {
			Text    string
			Pattern *javaregexp.Pattern
		}{result.Engine.Target.Literal(s.value.Text), key.Pattern}, func(found *bool) []any { return []any{found} })
	}
	if err != nil {
		return err
	}
	isListed := func(entry string) bool {
		return entry == s.value.Text || normalize.Apply(key.Normalize, entry) == s.value.Text
	}
	s.status = "invalid"
	switch {
	case links != nil:
		s.status, s.reason = "blocked", fmt.Sprintf("it shares rows with %d other key values, more than the max_links of key %s (%s), %s", links[0], key.Name, key.At, key.MaxLinks())
		if s.lentTo != "" {
			s.reason += ". It is lent to " + s.lentTo + ", who used it last"
		}
	case key.IgnorePlaceholders && normalize.IsPlaceholder(s.typed):
		s.way, s.value.Text = nil, s.typed
		s.reason = fmt.Sprintf("it is a placeholder, and key %s (%s) has ignore_placeholders", key.Name, key.At)
	case s.value.Text == "":
		s.reason = "the empty text is never a key value"
	case slices.ContainsFunc(key.InvalidTexts, isListed):
		s.reason = fmt.Sprintf("it is in the invalid_texts of key %s (%s)", key.Name, key.At)
	case !matches[0]:
		s.reason = fmt.Sprintf("it does not match the valid_regexp of key %s (%s)", key.Name, key.At)
	default:
		s.status, s.reason = "never seen", "no row of the last run held it"
	}
	return nil
}
