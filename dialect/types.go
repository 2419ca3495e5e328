package dialect

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/idunify/idunify/internal/sqltype"
)

// StoredType is the type under which the connector stores a column, which is mostly the column's own.
//
// Deprecated: it serves idunify's own planner.
func (t Target) StoredType(typeName string) string {
	if t.TimestampDigits == 0 {
		return typeName
	}
	return string(sqltype.Type(typeName).WithPlainParts(t.storedPlainType))
}

func (t Target) storedPlainType(typ sqltype.Type) sqltype.Type {
	kind, has := typ.Kind(), t.storage
	digits, explicit := typ.Digits()
	switch zonedDigits := cmp.Or(has.zonedDigits, t.TimestampDigits); {
	case kind == sqltype.ZonedTimestamp && !has.zones, kind == sqltype.Timestamp && explicit && digits != t.TimestampDigits:
		if t.spelling.unsizedTimestamp {
			return "timestamp"
		}
		return sqltype.Type(fmt.Sprintf("timestamp(%d)", t.TimestampDigits))
	case kind == sqltype.ZonedTimestamp && explicit && digits != zonedDigits:
		return sqltype.Type(fmt.Sprintf("timestamp(%d) with time zone", zonedDigits))
	case kind == sqltype.UUID && !has.uuids, kind == sqltype.Char && !has.chars, kind == sqltype.Other, typ.Lower() == "json":
		return "varchar"
	case !has.smallIntegers && (typ.Lower() == "tinyint" || typ.Lower() == "smallint"):
		return "integer"
	}
	return typ
}

// stored casts a value to its StoredType.
func (t Target) stored(value string, typ sqltype.Type) string {
	storedType := t.StoredType(string(typ))
	switch {
	case storedType == string(typ):
		return value
	case storedType == "varchar":
		return t.text(value, typ)
	case typ.Kind() == sqltype.Nested:
		return fmt.Sprintf("CAST(%s AS %s)", value, storedType)
	case typ.Kind() == sqltype.ZonedTimestamp:
		value += " AT TIME ZONE 'UTC'"
	}
	// A cast rounds, and could carry a time into the next second.
	digits, _ := typ.Digits()
	storedDigits, isSized := sqltype.Type(storedType).Digits()
	if typ.IsTime() && digits > 3 && (storedDigits == 3 || !isSized) {
		value = fmt.Sprintf("date_trunc('millisecond', %s)", value)
	}
	return fmt.Sprintf("CAST(%s AS %s)", value, strings.ToUpper(storedType))
}

// LoadedType is the type that a table of this target gets for a file's column, given the type that DuckDB reads.
//
// Deprecated: it serves `idunify load`.
func (t Target) LoadedType(duckDBType string) string {
	typ := sqltype.Type(duckDBType)
	switch kind := typ.Kind(); {
	case t.Dialect == "duckdb":
		return duckDBType
	case typ.Lower() == "ubigint" || strings.HasSuffix(typ.Lower(), "hugeint"):
		return "decimal(38,0)"
	case kind == sqltype.Integer:
		return "bigint"
	case kind == sqltype.Float:
		return "double"
	case kind == sqltype.Decimal || kind == sqltype.Boolean || kind == sqltype.Date:
		return typ.Lower()
	case kind == sqltype.Binary:
		return "varbinary"
	case typ.IsTime() && t.spelling.unsizedTimestamp:
		return "timestamp"
	case typ.IsTime():
		return t.StoredType("timestamp(6)")
	}
	return "varchar"
}

// portable is a DuckDB value whose text another engine can read: a time is in UTC, without a zone.
func portable(value string, typ sqltype.Type) string {
	if kind := typ.Kind(); kind == sqltype.ZonedTimestamp || kind == sqltype.Timestamp {
		return fmt.Sprintf("CAST(%s AS TIMESTAMP)", value)
	}
	return value
}

// fromText reads the text of a portable value as a LoadedType. A cast would round a time up, so it is cut first.
func (t Target) fromText(text string, typ sqltype.Type) string {
	switch digits, _ := typ.Digits(); {
	case typ.Kind() == sqltype.Binary:
		return fmt.Sprintf("from_hex(%s)", text)
	case typ.Kind() == sqltype.Float:
		text = fmt.Sprintf("replace(replace(%s, 'inf', 'Infinity'), 'nan', 'NaN')", text)
	case typ.Kind() == sqltype.Timestamp && digits <= 3:
		text = fmt.Sprintf("substr(%s, 1, 23)", text)
	}
	return fmt.Sprintf("CAST(%s AS %s)", text, typ)
}
