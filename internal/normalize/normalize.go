// Package normalize has the steps that turn a cell's text into a key's. Runs apply them in SQL, from templates/parts/steps.sql.
// They are here too for the few texts that a config or a command line gives.
package normalize

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Step is an entry of `normalize`.
type Step struct {
	Name string `json:"name"`
	// Number is how many code points First keeps, or the calling code of Phone's home country.
	Number int `json:"number,omitempty"`
}

// The steps that take a number.
const (
	First = "first"
	Phone = "phone"
)

// PlainSteps are the names of the other steps.
var PlainSteps = []string{"trim", "lower", "digits", "no_spaces", "alphanumeric", "unaccent", "integer", "email", "sha256"}

// String is the step as a config spells it.
func (s Step) String() string {
	if s.Name == First || s.Name == Phone {
		return fmt.Sprintf("{%s: %d}", s.Name, s.Number)
	}
	return s.Name
}

// Apply applies steps in order.
func Apply(steps []Step, text string) string {
	for _, step := range steps {
		text = step.Apply(text)
	}
	return text
}

var wholeNumber = regexp.MustCompile(`^'?(-?[0-9]+)(?:\.0*)?$`)

// Apply applies the step.
func (s Step) Apply(text string) string {
	switch s.Name {
	case "trim":
		return strings.Trim(text, " \t\r\n")
	case "lower":
		return strings.Map(unicode.ToLower, text)
	case "digits":
		return keep(text, func(r rune) bool { return '0' <= r && r <= '9' })
	case "no_spaces":
		return keep(text, func(r rune) bool { return !unicode.In(r, unicode.Z, unicode.Cc, unicode.Cf) })
	case "alphanumeric":
		return keep(text, func(r rune) bool { return unicode.In(r, unicode.L, unicode.M, unicode.N) })
	case "unaccent":
		return norm.NFC.String(keep(norm.NFD.String(text), func(r rune) bool { return r < 0x300 || r > 0x36f }))
	case "integer":
		return wholeNumber.ReplaceAllString(text, "$1")
	case "email":
		return email(Apply([]Step{{Name: "no_spaces"}, {Name: "lower"}}, text))
	case First:
		runes := []rune(text)
		return string(runes[:min(len(runes), s.Number)])
	case Phone:
		return s.phone(text)
	}
	if text == "" {
		return ""
	}
	return fmt.Sprintf("%x", sha256.Sum256([]byte(text)))
}

func keep(text string, kept func(rune) bool) string {
	return string(slices.DeleteFunc([]rune(text), func(r rune) bool { return !kept(r) }))
}

func email(address string) string {
	mailbox, domain, _ := strings.Cut(address, "@")
	if domain == "gmail.com" || domain == "googlemail.com" {
		mailbox, _, _ = strings.Cut(mailbox, "+")
		mailbox, domain = strings.ReplaceAll(mailbox, ".", ""), "gmail.com"
	}
	if mailbox == "" || domain == "" || strings.Contains(domain, "@") {
		return ""
	}
	return mailbox + "@" + domain
}

var (
	extension   = regexp.MustCompile(`(?s)[xX#].*`)
	plusFirst   = regexp.MustCompile(`^[^0-9]*\+`)
	validNumber = regexp.MustCompile(`^(1[2-9][0-9]{9}|[2-9][0-9]{7,14})$`)
)

// IsNorthAmerican reports whether a Phone step's home is the plan of calling code 1.
func (s Step) IsNorthAmerican() bool { return s.Number == 1 }

// ExitCode is what is dialled at a Phone step's home before another country's code.
func (s Step) ExitCode() string {
	if s.IsNorthAmerican() {
		return "011"
	}
	return "00"
}

// DropsZero reports whether the home's national numbers start with a 0 that is not dialled from abroad. Italy's keep theirs.
func (s Step) DropsZero() bool { return s.Number != 1 && s.Number != 39 }

func (s Step) phone(text string) string {
	written := strings.ReplaceAll(extension.ReplaceAllString(text, ""), "(0)", "")
	number := Step{Name: "digits"}.Apply(written)
	switch {
	case plusFirst.MatchString(written), s.IsNorthAmerican() && len(number) == 11 && number[0] == '1':
	case strings.HasPrefix(number, s.ExitCode()):
		number = strings.TrimPrefix(number, s.ExitCode())
	case s.DropsZero():
		number = fmt.Sprint(s.Number) + strings.TrimPrefix(number, "0")
	default:
		number = fmt.Sprint(s.Number) + number
	}
	if !validNumber.MatchString(number) {
		return ""
	}
	return "+" + number
}

// Placeholders are what programs and people write for no value.
var Placeholders = []string{
	"null", "nil", "none", "nan", "na", "n/a", "undefined", "unknown", "anonymous", "guest", "true", "false", "0", "-", `\n`, "[]", "{}",
	"[object object]", "(not set)", "00000000-0000-0000-0000-000000000000",
}

// IsPlaceholder reports whether a cell is one of the Placeholders, whatever its case and the spaces around it.
func IsPlaceholder(cell string) bool {
	return slices.Contains(Placeholders, Apply([]Step{{Name: "trim"}, {Name: "lower"}}, cell))
}
