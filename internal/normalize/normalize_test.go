package normalize_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/nyaruka/phonenumbers"

	"github.com/idunify/idunify/internal/normalize"
)

func TestSteps(t *testing.T) {
	britain, america, italy := normalize.Step{Name: "phone", Number: 44}, normalize.Step{Name: "phone", Number: 1}, normalize.Step{Name: "phone", Number: 39}
	for step, texts := range map[normalize.Step]map[string]string{
		{Name: "no_spaces"}:        {"a\u00a0b\u200b\n": "ab"},
		{Name: "alphanumeric"}:     {"é-1_٣ ": "é1٣"},
		{Name: "unaccent"}:         {"Mu\u0308ller Éø が": "Muller Eø が"},
		{Name: "integer"}:          {"1001.0": "1001", "'-007.": "-007", "1.5": "1.5", "1\n": "1\n"},
		{Name: "first", Number: 2}: {"😀éa": "😀é", "a": "a"},
		{Name: "sha256"}:           {"": "", "abc": "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"},
		{Name: "email"}:            {" A.b+c@GoogleMail.com": "ab@gmail.com", "a.b+c@x.io": "a.b+c@x.io", "+a@gmail.com": "", "a@b@c": "", "a": "", "a@": ""},
		britain:                    {"020 7946 0000 x12": "+442079460000", "+44 (0)20 7946 0000": "+442079460000", "001 202 555 0123": "+12025550123", "999": ""},
		america:                    {"(202) 555-0123": "+12025550123", "1-202-555-0123": "+12025550123", "011 44 20 7946 0000": "+442079460000", "555-0123": ""},
		italy:                      {"02 1234 5678": "+390212345678"},
	} {
		for text, want := range texts {
			if got := step.Apply(text); got != want {
				t.Errorf("%s makes %q of %q, and should make %q", step, got, text, want)
			}
		}
	}
}

// The lists are those of docs/keys.md.
func TestPhoneAgreesWithAPhoneNumberLibrary(t *testing.T) {
	differing := map[phonenumbers.PhoneNumberFormat][]string{}
	for _, region := range slices.Sorted(maps.Keys(phonenumbers.GetSupportedRegions())) {
		step := normalize.Step{Name: "phone", Number: phonenumbers.GetCountryCodeForRegion(region)}
		for _, kind := range []phonenumbers.PhoneNumberType{phonenumbers.FIXED_LINE, phonenumbers.MOBILE} {
			number := phonenumbers.GetExampleNumberForType(region, kind)
			for _, format := range []phonenumbers.PhoneNumberFormat{phonenumbers.INTERNATIONAL, phonenumbers.NATIONAL} {
				if number != nil && step.Apply(phonenumbers.Format(number, format)) != phonenumbers.Format(number, phonenumbers.E164) {
					differing[format] = append(differing[format], region)
				}
			}
		}
	}
	for format, want := range map[phonenumbers.PhoneNumberFormat]string{
		phonenumbers.INTERNATIONAL: "NU TA TK",
		phonenumbers.NATIONAL:      "AR BJ BY CG CI GA HU KZ NU RU SM TA TK TM",
	} {
		if got := strings.Join(slices.Compact(differing[format]), " "); got != want {
			t.Errorf("it differs in: %s", got)
		}
	}
}
