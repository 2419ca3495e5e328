package draft

import (
	"cmp"
	"slices"
	"strings"

	"github.com/idunify/idunify/internal/normalize"
	"github.com/idunify/idunify/internal/query"
)

func (k *key) stepsOf(f *field) []normalize.Step {
	if f.steps != nil {
		return f.steps
	}
	return k.steps
}

// chooseSteps gives an id the steps that its spellings need, and sets the values of any key to what a run would see.
func (k *key) chooseSteps() {
	if k.role != email && k.role != phone {
		k.steps = k.stepsOfID()
	}
	for _, f := range k.fields {
		f.compareBy(applying(k.stepsOf(f)))
	}
}

func (k *key) stepsOfID() []normalize.Step {
	var texts []string
	for _, f := range k.fields {
		for text := range f.texts {
			if !isJunk(text) {
				texts = append(texts, tailOf(text, f.tail))
			}
		}
	}
	needed := steps("trim")
	if slices.ContainsFunc(texts, func(text string) bool { return isNumber(strings.TrimSpace(text)) && strings.ContainsAny(text, "'.") }) {
		needed, k.notes = steps("trim", "integer"), append(k.notes, "Some numbers are written like 1001.0 or '1001.")
	}
	// Among short values, dropping punctuation would make 1 of -1.
	isShort := func(text string) bool { return len(text) < 5 }
	for _, option := range []struct{ step, note string }{
		{"lower", "Some values differ only in letter case."},
		{"alphanumeric", "Some values differ only in spaces or punctuation."},
	} {
		more := append(slices.Clone(needed), steps(option.step)...)
		if distinctAfter(more, texts) < distinctAfter(needed, texts) && (option.step == "lower" || shareOf(texts, isShort) == 0) {
			needed, k.notes = more, append(k.notes, option.note)
		}
	}
	return needed
}

func distinctAfter(steps []normalize.Step, texts []string) int {
	left := map[string]bool{}
	for _, text := range texts {
		left[normalize.Apply(steps, text)] = true
	}
	return len(left)
}

var roleNames = map[role]string{account: "customer_id", email: "email", phone: "phone", card: "card", device: "device_id", session: "session_id"}

// nameKeys calls each key what its first field is called.
func (fi *finder) nameKeys() {
	isTaken := map[string]bool{"time": true}
	for _, k := range fi.keys {
		name := roleNames[k.role] + k.suffix
		if k.role != email && k.role != phone {
			named := append(where(k.fields, func(f *field) bool { return !f.name.isBare }), k.fields[0])[0]
			name = named.suggestedKey()
		}
		if isTaken[name] {
			name = identifier(k.fields[0].table.name, "other") + "_" + name
		}
		k.name = query.Unique(identifier(name, "key"), isTaken)
	}
}

// suggestedKey is a name for a key that has only this field.
func (f *field) suggestedKey() string {
	if f.role == email || f.role == phone {
		return roleNames[f.role]
	}
	words := f.name.own
	if f.name.isBare {
		words = []string{strings.TrimSuffix(f.name.subject, "s"), "id"}
	}
	name := identifier(strings.Join(words, "_"), "id")
	if isIDWord(name) {
		return cmp.Or(roleNames[f.role], "other_id")
	}
	return name
}
