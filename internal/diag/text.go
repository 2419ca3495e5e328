package diag

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"github.com/agnivade/levenshtein"
)

// Printable spells out the characters that a terminal would act on or hide.
func Printable(text string) string {
	var out strings.Builder
	for _, r := range text {
		if unicode.IsGraphic(r) {
			out.WriteRune(r)
		} else {
			out.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return out.String()
}

// Fold lowers ASCII letters only, which is how all names are matched.
func Fold(name string) string {
	return strings.Map(func(r rune) rune {
		if 'A' <= r && r <= 'Z' {
			return r - 'A' + 'a'
		}
		return r
	}, name)
}

// Closest returns the choice that a misspelt word most likely means.
func Closest(word string, choices []string) (string, bool) {
	const longestWord = 200
	best, bestDistance := "", max(2, len(word)/3)+1
	for _, choice := range choices {
		if len(word) > longestWord || len(choice) > longestWord {
			continue
		}
		if d := levenshtein.ComputeDistance(Fold(word), Fold(choice)); d < bestDistance && d < len(choice) {
			best, bestDistance = choice, d
		}
	}
	return best, best != ""
}

// Suggest words the fix for a word that is none of the choices.
func Suggest(word string, choices []string) string {
	const listed = 12
	if best, ok := Closest(word, choices); ok {
		return fmt.Sprintf("did you mean %q?", best)
	}
	switch {
	case len(choices) == 0:
		return "there are none to choose from"
	case len(choices) > listed:
		return "choose from " + strings.Join(choices[:listed], ", ") + ", ..."
	}
	return "choose from " + strings.Join(choices, ", ")
}

// Shortened cuts a value that is too long for a message.
func Shortened(value string) string {
	const longest = 200
	if runes := []rune(value); len(runes) > longest {
		return string(runes[:longest]) + "..."
	}
	return value
}

// Masked hides the middle of a value that may be a person's: all but a quarter at each end, and four characters there at most.
func Masked(value string) string {
	const longestEnd = 4
	runes := []rune(value)
	end := min(len(runes)/4, longestEnd)
	return string(runes[:end]) + "***" + string(runes[len(runes)-end:])
}
