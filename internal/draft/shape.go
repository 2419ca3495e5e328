package draft

import (
	"net/netip"
	"regexp"
	"strconv"
	"strings"

	"github.com/idunify/idunify/internal/normalize"
	"github.com/idunify/idunify/internal/sqltype"
)

// shape is what most of a field's values look like. Its value is how a comment says so.
type shape string

const (
	prose       shape = "texts"
	words       shape = "words"
	emails      shape = "email addresses"
	phones      shape = "phone numbers"
	ipAddresses shape = "IP addresses"
	times       shape = "times"
	amounts     shape = "amounts"
	hashes      shape = "hashes"
	tokens      shape = "random ids"
	// serials lie so close together that two unrelated series overlap. Long numbers don't.
	serials     shape = "serial numbers"
	longNumbers shape = "long numbers"
	codes       shape = "codes"
)

var (
	isEmail    = regexp.MustCompile(`^[^@\s,;<>]+@[^@\s,;<>/]+$`).MatchString
	isPhone    = regexp.MustCompile(`^'?[-+(). /0-9]{7,24}( ?(x|ext\.?|#) ?\d+)?$`).MatchString
	isNumber   = regexp.MustCompile(`^'?\d+(\.0)?$`).MatchString
	isAmount   = regexp.MustCompile(`^-?(\d+[.,]\d{1,2}|\d{1,3}[.,]\d+)$|^\p{Sc}|\p{Sc}$`).MatchString
	isDate     = regexp.MustCompile(`^(\d{4}[-/]\d\d?[-/]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4})([T ]|$)|^\d\d?:\d\d(:\d\d)?$`).MatchString
	isHash     = regexp.MustCompile(`^[0-9a-fA-F]{64}$`).MatchString
	isCode     = regexp.MustCompile(`^([^\s/]\S{0,127}|[A-Z]{0,4}[ \d-]{4,30})$`).MatchString
	isLink     = regexp.MustCompile(`^https?://`).MatchString
	mixedRun   = regexp.MustCompile(`\d[A-Za-z]+\d|[A-Za-z]\d+[A-Za-z]|\d{6}\.\d{6}|(\w\w:){5}`)
	lastNumber = regexp.MustCompile(numberTail)
	analytics  = regexp.MustCompile(analyticsTail)
)

// The tails by which differently written values meet.
const (
	// numberTail is the number that ends a text, without leading zeros.
	numberTail = `(?:^|[^0-9-]|.-)0*([1-9][0-9]*) *$`
	// analyticsTail is the client id in a Google Analytics cookie.
	analyticsTail = `^(?:GA[0-9]\.[0-9]\.)?([0-9]+\.[0-9]+)$`
)

// tailOf is the part of a text that a tail's group matches.
func tailOf(text, tail string) string {
	if tail == "" {
		return text
	}
	pattern := lastNumber
	if tail == analyticsTail {
		pattern = analytics
	}
	return append(pattern.FindStringSubmatch(text), "", "")[1]
}

func isIPAddress(text string) bool {
	_, err := netip.ParseAddr(text)
	return err == nil
}

func hasDigit(text string) bool { return strings.ContainsAny(text, "0123456789") }

func digitsOf(text string) string { return normalize.Step{Name: "digits"}.Apply(text) }

func couldBePhone(text string) bool {
	digits := len(digitsOf(text))
	return isPhone(text) && digits >= 7 && digits <= 18
}

func shareOf(texts []string, passes func(string) bool) float64 {
	return share(len(where(texts, passes)), len(texts))
}

func shapeOf(f *field) shape {
	texts := f.examples
	most := func(passes func(string) bool) bool { return shareOf(texts, passes) >= 0.8 }
	switch kind := f.column.Type.Kind(); {
	case f.column.Type.IsTime(), most(isDate):
		return times
	case len(texts) == 0, kind == sqltype.Boolean, most(isLink):
		return prose
	case shareOf(texts, isEmail) >= 0.5:
		return emails
	case most(isIPAddress):
		return ipAddresses
	case most(isHash):
		return hashes
	case most(couldBePhone) && shareOf(texts, func(text string) bool { return text[0] == '+' || text[0] == '(' }) >= 0.3:
		return phones
	case shareOf(texts, func(text string) bool { return isAmount(text) && !isNumber(text) }) >= 0.3:
		return amounts
	case most(isNumber) && areDense(texts):
		return serials
	case most(isNumber):
		return longNumbers
	case !most(isCode):
		return prose
	case shareOf(texts, func(text string) bool { return len(text) >= 8 && mixedRun.MatchString(text) }) >= 0.5:
		return tokens
	case shareOf(texts, hasDigit) >= 0.5:
		return codes
	}
	return words
}

// areDense reports whether numbers are small, or typically within a thousand of each other.
func areDense(texts []string) bool {
	var numbers []float64
	for _, text := range texts {
		if number, err := strconv.ParseFloat(strings.TrimPrefix(text, "'"), 64); err == nil {
			numbers = append(numbers, number)
		}
	}
	low, high := percentile(numbers, 10), percentile(numbers, 90)
	return high < 1e7 || (high-low)/float64(len(numbers)) < 1000
}

// couldIdentify reports whether an id may look like this.
func (s shape) couldIdentify() bool {
	return s == hashes || s == tokens || s == serials || s == longNumbers || s == codes || s == words
}

// isRandom reports whether two fields can't share such values by chance.
func (s shape) isRandom() bool { return s == hashes || s == tokens || s == longNumbers }
