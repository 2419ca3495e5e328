// Package sqltype sorts the engines' column types into the few kinds that idunify tells apart.
package sqltype

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// Type is a column type as an engine spells it. The empty Type is unknown.
type Type string

// The types that every engine spells alike.
const (
	Varchar Type = "VARCHAR"
	Bigint  Type = "BIGINT"
	Double  Type = "DOUBLE"
)

// Kind is a family of types.
type Kind int

// The families.
const (
	Unknown Kind = iota
	Text
	Char
	Integer
	Decimal
	Float
	Boolean
	UUID
	Date
	Timestamp
	ZonedTimestamp
	Binary
	Nested
	Other
)

// These patterns match lower-case type names, here and in the checks of a compiled script.
const (
	TextPattern    = `^varchar(\([0-9]+\))?$`
	IntegerPattern = `^u?(tinyint|smallint|integer|bigint|hugeint)$`
	NumberPattern  = `^(u?(tinyint|smallint|integer|bigint|hugeint)|real|float|double|decimal\([0-9, ]+\))$`
	// SummablePattern matches the types that can be summed without a cast.
	SummablePattern = `^(u?(tinyint|smallint|integer)|bigint|double|decimal\([0-9, ]+\))$`
	// PlainPattern matches the types whose text is their cast to varchar.
	PlainPattern = `^(varchar|u?[a-z]*int(eger)?|real|float|double|decimal|boolean|date|timestamp|uuid)[^\]]*$`
	TimePattern  = `^(date|timestamp[a-z0-9_() ]*)$`
)

var kinds = []struct {
	kind    Kind
	pattern *regexp.Regexp
}{
	{Unknown, regexp.MustCompile(`^$`)},
	{Nested, regexp.MustCompile(`^(array|map|row|struct|union)\(|\]$|^json$`)},
	{Text, regexp.MustCompile(TextPattern + `|^enum\(`)},
	{Char, regexp.MustCompile(`^char\(`)},
	{Integer, regexp.MustCompile(IntegerPattern)},
	{Decimal, regexp.MustCompile(`^decimal`)},
	{Float, regexp.MustCompile(NumberPattern)},
	{Boolean, regexp.MustCompile(`^boolean$`)},
	{UUID, regexp.MustCompile(`^uuid$`)},
	{Date, regexp.MustCompile(`^date$`)},
	{ZonedTimestamp, regexp.MustCompile(`^timestamp.* with time zone$`)},
	{Timestamp, regexp.MustCompile(TimePattern)},
	{Binary, regexp.MustCompile(`^(varbinary|blob)$`)},
}

// Kind returns the type's family.
func (t Type) Kind() Kind {
	name := t.Lower()
	for _, k := range kinds {
		if k.pattern.MatchString(name) {
			return k.kind
		}
	}
	return Other
}

// Lower is the type's name in lower case.
func (t Type) Lower() string { return strings.ToLower(string(t)) }

var lastParameter = regexp.MustCompile(`(\d+)\)`)

// Digits is a decimal's scale or a timestamp's precision, and false if the type's name doesn't give one.
func (t Type) Digits() (int, bool) {
	match := lastParameter.FindStringSubmatch(string(t))
	if match == nil {
		return 0, false
	}
	digits, err := strconv.Atoi(match[1])
	return digits, err == nil
}

// IsKey reports whether the type's text is the same on every engine, so that it may hold a key.
func (t Type) IsKey() bool {
	switch t.Kind() {
	case Text, Char, Integer, UUID:
		return true
	case Decimal:
		scale, _ := t.Digits()
		return scale == 0
	}
	return false
}

// IsTime reports whether the type is a date or a timestamp.
func (t Type) IsTime() bool {
	kind := t.Kind()
	return kind == Date || kind == Timestamp || kind == ZonedTimestamp
}

// IsExact reports whether the type is an integer or a decimal.
func (t Type) IsExact() bool { return t.Kind() == Integer || t.Kind() == Decimal }

// MaxDigits is the precision of the widest decimal.
const MaxDigits = 38

// WideDecimal is the widest decimal of a scale.
func WideDecimal(scale int) Type { return Type(fmt.Sprintf("DECIMAL(%d, %d)", MaxDigits, scale)) }

// Order is how a column's values compare.
type Order string

// The ways to compare.
const (
	AsText   Order = "text"
	AsNumber Order = "numbers"
	AsTime   Order = "times"
	AsAny    Order = "empty" // a file's column that holds no value
)

// Column is a column of a table or a file.
type Column struct {
	Name string
	Type Type
	// TextOrder is set for a file's text column whose values are all numbers or all dates.
	TextOrder Order
	// HasFraction says that some of those numbers are not whole.
	HasFraction bool
	// Holds is set for a file's text column that a sum, min or max reads, if it has only numbers: the type that holds each exactly.
	Holds Type
}

// NumberType is the type in which the column's values are numbers, or "" if they aren't.
func (c Column) NumberType() Type {
	if c.Type.IsExact() || c.Type.Kind() == Float {
		return c.Type
	}
	return c.Holds
}

// Order returns how the column compares, or "" if it can't be compared.
func (c Column) Order() Order {
	switch kind := c.Type.Kind(); {
	case c.TextOrder != "":
		return c.TextOrder
	case kind == Text || kind == Char || kind == UUID:
		return AsText
	case kind == Integer || kind == Decimal || kind == Float || kind == Boolean:
		return AsNumber
	case c.Type.IsTime():
		return AsTime
	}
	return ""
}

// Find returns the column of that name, whatever its letter case.
func Find(columns []Column, name string) (Column, bool) {
	found := -1
	for i, column := range columns {
		if column.Name == name || found < 0 && strings.EqualFold(column.Name, name) {
			found = i
		}
	}
	if found < 0 {
		return Column{}, false
	}
	return columns[found], true
}

// Names returns the columns' names.
func Names(columns []Column) []string {
	names := make([]string, len(columns))
	for i, column := range columns {
		names[i] = column.Name
	}
	return names
}

// CommentPrefix starts what Column.Comment gives.
const CommentPrefix = "idunify: compares as "

const holdsInComment = "; holds "

var heldType = regexp.MustCompile(`^(BIGINT|DECIMAL\(38, \d\d?\))$`)

// Comment carries a text column's order, and the type that it holds, from a file into a table. It is "" for other columns.
func (c Column) Comment() string {
	switch {
	case c.Holds != "":
		order := Column{TextOrder: cmp.Or(c.TextOrder, AsText), HasFraction: c.HasFraction}
		return order.Comment() + holdsInComment + string(c.Holds)
	case c.TextOrder == "":
		return ""
	case c.HasFraction:
		return CommentPrefix + "fractions"
	}
	return CommentPrefix + string(c.TextOrder)
}

// WithComment reads what Comment wrote.
func (c Column) WithComment(comment string) Column {
	comment, held, _ := strings.Cut(comment, holdsInComment)
	if strings.HasPrefix(comment, CommentPrefix) && heldType.MatchString(held) && c.Type.Kind() == Text {
		c.Holds = Type(held)
	}
	for _, order := range []Column{{TextOrder: AsNumber}, {TextOrder: AsNumber, HasFraction: true}, {TextOrder: AsTime}, {TextOrder: AsAny}} {
		if comment == order.Comment() && c.Type.Kind() == Text {
			c.TextOrder, c.HasFraction = order.TextOrder, order.HasFraction
		}
	}
	return c
}
