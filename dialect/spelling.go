package dialect

import (
	"fmt"
	"regexp"
	"text/template"

	"github.com/idunify/idunify/internal/javaregexp"
	"github.com/idunify/idunify/internal/sqltype"
)

// spelling holds the SQL that differs between engines. Each string is a format, and its comment lists the operands.
type spelling struct {
	trim, digits string // text
	remove       string // text, a pattern that means the same on every engine; removes each match
	unaccent     string // text
	let          string // value, lambda; lets the lambda's body use the value several times
	transform    string // array, lambda
	arraySize    string // array
	arrayMin     string // array without NULLs
	mapEntry     string // map, key; NULL if it has none
	parseJSON    string // text; NULL if it is broken
	jsonElements string // JSON, to an array of JSON; NULL or empty unless it is an array
	jsonText     string // JSON, as it is written
	jsonScalar   string // a JSON string or number, to its text
	jsonField    string // a name within a JSON path
	divide       string // integer, integer; rounds towards zero
	seconds      string // timestamp, read as UTC; floored
	zonedSeconds string // timestamp with a zone; floored
	micros       string // date or any timestamp
	isoTime      string // a time as people write it, to the spelling that the engine parses
	parseTime    string // isoTime's result, to microseconds
	clock        string
	sha256       string // text, to hex
	md5          string // text, to hex
	idValue      string // leader's text, mask in hex
	bit          string // position from 0, to a bigint
	bitAnd       string // bigint, bigint
	bitOr        string // aggregate of a bigint
	lambda       string // parameter, body
	filter       string // array, lambda
	eachOf       string // relation, array, name; after FROM: the relation's rows, once for each element, which has that name
	sumOf        string // array, lambda
	sumOfAny     string // aggregate of a number of unknown type, added in order; that of integers is a bigint
	isNaN        string // float
	joinSorted   string // aggregate of a text, separator, order
	json         string // any value, to JSON text
	hex          string // binary
	finds        string // text, a pattern that means the same on every engine
	fail         string // message
	sortKey      string // pairs of a value and its quoted direction; needs Features.SortKeys
	firstText    string // aggregate of a sort key, and a text that breaks its ties: the first text; needs Features.SortKeys

	currentCatalog string
	tableComments  string // relation of catalog_name, schema_name, table_name, comment; needs Features.ListComments
	columnComment  string // the column of information_schema.columns
	foldedName     string // a name that the catalog lists, in lower case
	renameTo       string // the new name with its schema, and without
	invokersRights string // what lets others read a view with their own rights
	// jsonTakesAnyType is unset where a uuid or a zoned time must be text before it can go into JSON.
	jsonTakesAnyType bool
	// unsizedTimestamp is set where the one timestamp type takes no precision.
	unsizedTimestamp bool

	escapedLiteral func(text string) string
	// zip is a SELECT of some columns, with a row for each position in some arrays, whose elements take their names.
	zip             func(relation string, columns, arrays []string) string
	least, greatest func(list string) string // pass over NULLs
	// hashable is a value in a form that sumOfHashes takes, which differs whenever the value does.
	hashable func(t Target, value string, typ sqltype.Type) string
	// sumOfHashes is an aggregate: the exact sum of a 64-bit hash of each row, as a DECIMAL(38, 0).
	sumOfHashes func(hashables []string) string
	matches     func(t Target, text string, pattern *javaregexp.Pattern) string
	// informationSchema is a view of a catalog's information_schema. Without a catalog it is the session's.
	informationSchema func(t Target, catalog, view string) string
}

// Funcs returns the functions through which SQL templates spell what differs between targets.
//
// Deprecated: it serves idunify's own templates, and its set of functions changes with them.
func (t Target) Funcs() template.FuncMap {
	s := t.spelling
	funcs := template.FuncMap{
		"can":               func() Features { return t.Can },
		"name":              Identifier,
		"literal":           t.Literal,
		"buckets":           t.buckets,
		"zip":               s.zip,
		"jsonPath":          t.jsonPath,
		"least":             s.least,
		"greatest":          s.greatest,
		"matches":           func(text string, pattern *javaregexp.Pattern) string { return s.matches(t, text, pattern) },
		"informationSchema": func(catalog, view string) string { return s.informationSchema(t, catalog, view) },
		"sumOfHashes":       s.sumOfHashes,
		"hashable":          func(value string, typ sqltype.Type) string { return s.hashable(t, value, typ) },
		"text":              t.text,
		"seconds":           t.seconds,
		"floor":             t.floor,
		"stored":            t.stored,
		"portable":          portable,
		"fromText":          t.fromText,
	}
	for name, format := range map[string]string{
		"remove": s.remove, "unaccent": s.unaccent, "let": s.let, "transform": s.transform, "arraySize": s.arraySize, "arrayMin": s.arrayMin,
		"mapEntry": s.mapEntry, "parseJSON": s.parseJSON, "jsonElements": s.jsonElements, "jsonText": s.jsonText, "jsonScalar": s.jsonScalar,
		"trim": s.trim, "digits": s.digits, "micros": s.micros, "isoTime": s.isoTime, "parseTime": s.parseTime, "clock": s.clock,
		"sha256": s.sha256, "idValue": s.idValue, "bit": s.bit, "bitAnd": s.bitAnd, "bitOr": s.bitOr,
		"lambda": s.lambda, "filter": s.filter, "eachOf": s.eachOf, "sumOf": s.sumOf, "joinSorted": s.joinSorted, "finds": s.finds, "fail": s.fail, "sortKey": s.sortKey,
		"firstText": s.firstText, "sumOfAny": s.sumOfAny, "isNaN": s.isNaN,
		"md5":           s.md5,
		"tableComments": s.tableComments, "currentCatalog": s.currentCatalog, "columnComment": s.columnComment, "foldedName": s.foldedName,
		"renameTo": s.renameTo, "invokersRights": s.invokersRights,
	} {
		funcs[name] = func(operands ...any) string { return fmt.Sprintf(format, operands...) }
	}
	return funcs
}

// jsonPath is the literal that leads through some names, which hold no quote and no backslash.
func (t Target) jsonPath(names []string) string {
	path := "$"
	for _, name := range names {
		if bareJSONName.MatchString(name) {
			path += "." + name
		} else {
			path += fmt.Sprintf(t.spelling.jsonField, name)
		}
	}
	return t.Literal(path)
}

var bareJSONName = regexp.MustCompile(`^[A-Za-z_]\w*$`)

// text is a value's text.
func (t Target) text(value string, typ sqltype.Type) string {
	switch kind := typ.Kind(); {
	case typ.Lower() == "varchar":
		return value
	case kind == sqltype.Char:
		return fmt.Sprintf("rtrim(CAST(%s AS VARCHAR), ' ')", value)
	case kind == sqltype.Nested:
		if plain := typ.WithPlainParts(fitForJSON); plain != typ && !t.spelling.jsonTakesAnyType {
			value = fmt.Sprintf("CAST(%s AS %s)", value, plain)
		}
		return fmt.Sprintf(t.spelling.json, value)
	case kind == sqltype.Binary:
		return fmt.Sprintf(t.spelling.hex, value)
	}
	return fmt.Sprintf("CAST(%s AS VARCHAR)", value)
}

func fitForJSON(typ sqltype.Type) sqltype.Type {
	if kind := typ.Kind(); kind == sqltype.UUID || kind == sqltype.ZonedTimestamp || kind == sqltype.Char || kind == sqltype.Other {
		return "varchar"
	}
	return typ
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
