package dialect

import (
	"fmt"
	"strings"
	"text/template"

	"github.com/idunify/idunify/internal/javaregexp"
	"github.com/idunify/idunify/internal/sqltype"
)

// spelling holds the expressions that differ between engines. Strings are formats over SQL expressions.
type spelling struct {
	trim, digits   string // text
	divide         string // integer, integer; rounds towards zero
	seconds        string // timestamp, read as UTC; floored
	zonedSeconds   string // timestamp with a zone; floored
	micros         string // date or any timestamp
	isoTime        string // a file's time, to the spelling that the engine parses
	parseTime      string // isoTime's result, to microseconds
	clock          string
	sha256         string // text, to hex
	idValue        string // leader's text, mask in hex
	bit            string // position from 0, to a bigint
	bitAnd         string // bigint, bigint
	bitOr          string // aggregate of a bigint
	lambda         string // parameter, body
	filter         string // array, lambda
	sumOf          string // array, lambda
	joinSorted     string // aggregate of a text, separator, order
	json           string // any value, to JSON text
	hex            string // binary
	fail           string // message
	tableComments  string // relation of catalog_name, schema_name, table_name, comment
	currentCatalog string

	escapedLiteral func(text string) string
	least          func(list string) string // passes over NULLs
	matches        func(t Target, text string, pattern *javaregexp.Pattern) string
}

// Funcs returns the functions through which SQL templates spell what differs between targets.
// The set serves package templates, and changes with it.
func (t Target) Funcs() template.FuncMap {
	s := t.spelling
	funcs := template.FuncMap{
		"can":      func() Features { return t.Can },
		"name":     Name,
		"literal":  t.Literal,
		"buckets":  t.buckets,
		"least":    s.least,
		"matches":  func(text string, pattern *javaregexp.Pattern) string { return s.matches(t, text, pattern) },
		"text":     t.text,
		"seconds":  t.seconds,
		"floor":    t.floor,
		"stored":   t.stored,
		"portable": portable,
		"fromText": t.fromText,
	}
	for name, format := range map[string]string{
		"trim": s.trim, "digits": s.digits, "micros": s.micros, "isoTime": s.isoTime, "parseTime": s.parseTime, "clock": s.clock,
		"sha256": s.sha256, "idValue": s.idValue, "bit": s.bit, "bitAnd": s.bitAnd, "bitOr": s.bitOr,
		"lambda": s.lambda, "filter": s.filter, "sumOf": s.sumOf, "joinSorted": s.joinSorted, "fail": s.fail,
		"tableComments": s.tableComments, "currentCatalog": s.currentCatalog,
	} {
		funcs[name] = func(operands ...any) string { return fmt.Sprintf(format, operands...) }
	}
	return funcs
}

// text is a value's text.
func (t Target) text(value string, typ sqltype.Type) string {
	switch kind := typ.Kind(); {
	case typ.Lower() == "varchar":
		return value
	case kind == sqltype.Char:
		return fmt.Sprintf("rtrim(CAST(%s AS VARCHAR), ' ')", value)
	case kind == sqltype.Nested:
		return fmt.Sprintf(t.spelling.json, value)
	case kind == sqltype.Binary:
		return fmt.Sprintf(t.spelling.hex, value)
	}
	return fmt.Sprintf("CAST(%s AS VARCHAR)", value)
}

// seconds is a time as Unix seconds, floored. An unknown type counts as an integer.
func (t Target) seconds(value string, typ sqltype.Type, ticksPerSecond int64) string {
	switch {
	case typ.Kind() == sqltype.ZonedTimestamp:
		return fmt.Sprintf(t.spelling.zonedSeconds, value)
	case typ.Kind() == sqltype.Date:
		return fmt.Sprintf(t.spelling.seconds, fmt.Sprintf("CAST(%s AS TIMESTAMP)", value))
	case typ.IsTime():
		return fmt.Sprintf(t.spelling.seconds, value)
	case typ.Lower() != "bigint":
		value = fmt.Sprintf("CAST(%s AS BIGINT)", value)
	}
	return t.floor(value, ticksPerSecond)
}

// floor divides a bigint, rounding down.
func (t Target) floor(value string, divisor int64) string {
	if divisor == 1 {
		return value
	}
	return fmt.Sprintf(t.spelling.divide, fmt.Sprintf("(%[1]s - IF(%[1]s < 0, %d, 0))", value, divisor-1), divisor)
}

// StoredType is the type under which the connector stores a column, which is mostly the column's own.
func (t Target) StoredType(typeName string) string {
	typ := sqltype.Type(typeName)
	kind, hive := typ.Kind(), t.Connector == "hive" || t.Connector == "td"
	digits, explicit := typ.Digits()
	switch {
	case t.TimestampDigits == 0:
	case kind == sqltype.ZonedTimestamp && hive, kind == sqltype.Timestamp && explicit && digits != t.TimestampDigits:
		if t.Dialect == "presto" {
			return "timestamp"
		}
		return fmt.Sprintf("timestamp(%d)", t.TimestampDigits)
	case kind == sqltype.ZonedTimestamp && explicit && digits != t.TimestampDigits:
		return fmt.Sprintf("timestamp(%d) with time zone", t.TimestampDigits)
	case kind == sqltype.UUID && hive, kind == sqltype.Char && !hive, kind == sqltype.Other, typ.Lower() == "json":
		return "varchar"
	case !hive && (typ.Lower() == "tinyint" || typ.Lower() == "smallint"):
		return "integer"
	}
	return typeName
}

// stored casts a value to its StoredType.
func (t Target) stored(value string, typ sqltype.Type) string {
	storedType := t.StoredType(string(typ))
	switch {
	case storedType == string(typ):
		return value
	case storedType == "varchar":
		return t.text(value, typ)
	case typ.Kind() == sqltype.ZonedTimestamp:
		value += " AT TIME ZONE 'UTC'"
	}
	// A cast rounds, and could carry a time into the next second.
	if digits, _ := typ.Digits(); typ.IsTime() && digits > t.TimestampDigits && t.TimestampDigits == 3 {
		value = fmt.Sprintf("date_trunc('millisecond', %s)", value)
	}
	return fmt.Sprintf("CAST(%s AS %s)", value, strings.ToUpper(storedType))
}
