package dialect

import (
	"fmt"
	"strings"

	"github.com/idunify/idunify/internal/sqltype"
)

// LoadedType is the type that a table of this target gets for a file's column, given the type that DuckDB reads.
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
	case typ.IsTime() && t.Dialect == "presto":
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
