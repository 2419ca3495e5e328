package draft

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/idunify/idunify/internal/normalize"
)

var (
	international = regexp.MustCompile(`^'?\(?(\+|00)`)
	// callingCode matches the country's part of an international number. No code starts another.
	callingCode   = regexp.MustCompile(`^([17]|2[07]|3[0-469]|4[013-9]|5[1-8]|6[0-6]|8[1246]|9[0-58]|[2-9]\d\d)`)
	northAmerican = regexp.MustCompile(`^1?[2-9]\d{9}$`)
)

// choosePhoneSteps finds the home country from the numbers that are written both with and without it.
func choosePhoneSteps(k *key, fields []*field) {
	abroad, atHome := map[string]bool{}, map[string]bool{}
	for _, f := range fields {
		for text := range f.texts {
			text = strings.ReplaceAll(strings.TrimSpace(text), "(0)", "")
			switch {
			case isJunk(text) || !couldBePhone(text):
			case international.MatchString(text):
				abroad[strings.TrimLeft(digitsOf(text), "0")] = true
			default:
				atHome[digitsOf(text)] = true
			}
		}
	}
	code, why := homeCode(abroad, atHome)
	step := normalize.Step{Name: normalize.Phone, Number: code}
	if code == 0 || slices.ContainsFunc(k.fields, func(f *field) bool { return f.losesMostTo(step) }) {
		k.steps, k.pattern = steps("integer", "digits"), "^[0-9]{7,15}$"
		k.notes = append(k.notes, `The numbers don't show their country. In place of these steps and the pattern, write {phone: "44"} with your calling code.`)
		return
	}
	k.steps, k.notes = []normalize.Step{step}, append(k.notes, fmt.Sprintf("The calling code is %d: %s.", code, why))
	for _, f := range fields {
		if f.lacksPlus(code) {
			k.steps, f.steps = append(k.steps[:1], steps("digits")...), steps("integer", "digits")
		}
	}
}

func (f *field) losesMostTo(step normalize.Step) bool {
	return shareOf(f.examples, func(text string) bool { return step.Apply(text) == "" }) > 0.5
}

// lacksPlus reports whether the field's numbers start with the calling code alone, as in 447700900123.
func (f *field) lacksPlus(code int) bool {
	return code != 1 && shareOf(f.examples, func(text string) bool { return len(text) > 10 && strings.HasPrefix(text, strconv.Itoa(code)) }) >= 0.8
}

// homeCode is 0 if nothing shows it.
func homeCode(abroad, atHome map[string]bool) (code int, why string) {
	paired, seen := map[string]int{}, map[string]int{}
	for number := range abroad {
		seen[callingCode.FindString(number)]++
	}
	for _, numbers := range []map[string]bool{abroad, atHome} {
		for number := range numbers {
			code := callingCode.FindString(number)
			if rest := number[len(code):]; code != "" && (atHome[rest] || atHome["0"+rest]) {
				paired[code]++
			}
		}
	}
	if code, count := commonest(paired); count > 0 {
		return code, fmt.Sprintf("%d numbers are written both with it and without", count)
	}
	if code, count := commonest(seen); count > 0 {
		return code, fmt.Sprintf("%d of %d international numbers have it", count, len(abroad))
	}
	if shareOf(slices.Collect(maps.Keys(atHome)), northAmerican.MatchString) >= 0.9 {
		return 1, "a guess, since the numbers have ten digits and no leading 0"
	}
	return 0, ""
}

func commonest(counts map[string]int) (code, count int) {
	for _, text := range slices.Sorted(maps.Keys(counts)) {
		if number, err := strconv.Atoi(text); err == nil && counts[text] > count {
			code, count = number, counts[text]
		}
	}
	return code, count
}

// findUnnamedPhones finds the fields that only their overlap shows to hold phone numbers.
func (fi *finder) findUnnamedPhones() {
	known := fi.withRole(phone)
	for _, f := range where(fi.withRole(account, unnamed), func(f *field) bool { return shareOf(f.examples, couldBePhone) >= 0.8 }) {
		trial := *f
		trial.compareBy(phoneForm)
		if shared := trial.valuesIn(known); shared >= 2 && share(shared, len(trial.rowsOf)) >= 0.1 {
			*f = trial
			f.role, f.isSure = phone, true
		}
	}
}
