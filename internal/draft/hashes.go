package draft

import (
	"crypto/md5"
	"fmt"
	"slices"
	"strings"

	"github.com/idunify/idunify/internal/normalize"
)

// meetHashes looks for fields that hold the SHA-256 of the key's values after one of the recipes. If there are some, the whole key is hashed.
func (fi *finder) meetHashes(k *key, recipes ...[]normalize.Step) {
	hashed := where(fi.withRole(account, unnamed, device), func(f *field) bool { return f.shape == hashes && !f.isOfOtherParty() })
	if len(hashed) == 0 {
		return
	}
	var best []*field
	var bestRecipe []normalize.Step
	most := 0
	for _, recipe := range recipes {
		recipe = append(slices.Clone(recipe), steps("sha256")...)
		matching, matches := meeting(hashed, k.fields, recipe)
		if matches > most {
			best, bestRecipe, most = matching, recipe, matches
		}
	}
	if most == 0 {
		return
	}
	k.steps, k.suffix, k.pattern = bestRecipe, "_sha256", ""
	k.notes = append(k.notes, fmt.Sprintf("%s has only hashes, so every value is hashed to meet it.", best[0]))
	for _, f := range fi.withRole(k.role) {
		if f.steps != nil {
			f.steps = append(f.steps, steps("sha256")...)
		}
		f.compareBy(applying(k.stepsOf(f)))
	}
	for _, f := range best {
		f.role, f.isSure, f.steps = k.role, true, steps("trim", "lower")
		k.add(f, "")
	}
}

// meeting returns the hashed fields that hold some of the plain fields' cells after the steps, and how many they hold.
func meeting(hashed, plain []*field, recipe []normalize.Step) (matching []*field, matches int) {
	made := &field{}
	for _, f := range plain {
		made.cells = append(made.cells, f.cells...)
	}
	made.survey()
	made.compareBy(applying(recipe))
	for _, f := range hashed {
		if found := f.valuesIn([]*field{made}); found > 0 {
			matching, matches = append(matching, f), matches+found
		}
	}
	return matching, matches
}

// meetMD5 looks for fields that hold the MD5 of an email. No step makes one, so they become a key of their own,
// which each plain field also gives through an expression.
func (fi *finder) meetMD5(emails *key) {
	isMD5 := func(text string) bool { return len(text) == 2*md5.Size }
	candidates := where(fi.withRole(account, unnamed, device), func(f *field) bool { return shareOf(f.examples, isMD5) >= 0.8 && !f.isOfOtherParty() })
	if len(candidates) == 0 {
		return
	}
	var digests []*field
	for _, f := range where(emails.fields, func(f *field) bool { return f.shape != hashes }) {
		digests = append(digests, f.md5())
	}
	k := &key{role: email, suffix: "_md5", steps: steps("trim", "lower")}
	for _, f := range where(candidates, func(f *field) bool { return f.valuesIn(digests) > 0 }) {
		f.role, f.isSure, f.shape = email, true, hashes
		k.add(f, "")
	}
	if len(k.fields) == 0 {
		return
	}
	k.notes = []string{fmt.Sprintf("%s has only MD5 hashes, so each address is hashed to meet it.", k.fields[0])}
	for _, f := range digests {
		k.add(f, "")
	}
	fi.keys = append(fi.keys, k)
}

// md5 is a field that holds the hashes of this one's addresses.
func (f *field) md5() *field {
	digest := &field{table: f.table, column: f.column, path: f.path, label: f.label, name: f.name, shape: hashes, role: email, takesMD5: true}
	for _, c := range where(f.cells, func(c cell) bool { return strings.Contains(c.text, "@") }) {
		digest.cells = append(digest.cells, cell{c.row, fmt.Sprintf("%x", md5.Sum([]byte(normalize.Apply(steps("trim", "lower"), c.text))))})
	}
	digest.survey()
	digest.compareBy(looseForm)
	return digest
}
