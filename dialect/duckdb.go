package dialect

import (
	"fmt"
	"strings"

	"github.com/idunify/idunify/internal/diag"
	"github.com/idunify/idunify/internal/javaregexp"
	"github.com/idunify/idunify/internal/sqltype"
)

func duckDBTarget(connector string) (Target, error) {
	if connector != "" && connector != "plain" {
		return Target{}, diag.Errorf("DuckDB has no connector %q; leave --connector out", connector)
	}
	return Target{Dialect: "duckdb", spelling: &duckDB, storage: &storage{}, Can: Features{
		Transactions: true, RenameTable: true, ViewComments: true, PatchInPlace: true,
		ListComments: true, AddColumns: true, MemoryCatalog: true, SortKeys: true, SharedSubqueries: true, MixedCaseNames: true,
		Stages: 400,
	}}, nil
}

var duckDB = spelling{
	trim:   `trim(%s, E' \t\r\n')`,
	digits: `regexp_replace(%s, '[^0-9]+', '', 'g')`,
	remove: `regexp_replace(%s, %s, '', 'g')`,
	// DuckDB can't decompose, and strip_accents removes all marks. So it gets only the scripts whose marks are accents.
	unaccent: `nfc_normalize(array_to_string(list_transform(regexp_extract_all(nfc_normalize(%s), '[ -~]+|[\s\S]'), lambda piece:
  IF(regexp_matches(piece, '[\x{A8}-\x{482}\x{48A}-\x{52F}\x{1E00}-\x{1FFF}\x{2190}-\x{2ADC}]'), strip_accents(piece), piece)
), ''))`,
	let:          `list_transform([%s], %s)[1]`,
	transform:    `list_transform(%s, %s)`,
	arraySize:    `len(%s)`,
	arrayMin:     `list_min(%s)`,
	mapEntry:     `map_extract_value(%s, %s)`,
	parseJSON:    `TRY_CAST(%s AS JSON)`,
	jsonElements: `json_extract(%s, '$[*]')`,
	jsonText:     `CAST(%s AS VARCHAR)`,
	jsonScalar:   `json_extract_string(%s, '$')`,
	jsonField:    `."%s"`,
	divide:       `%s // %d`,
	seconds:      `CAST(epoch(date_trunc('second', %s)) AS BIGINT)`,
	zonedSeconds: `CAST(floor(epoch(%s)) AS BIGINT)`,
	micros:       `epoch_us(%s)`,
	isoTime:      `regexp_replace(regexp_replace(replace(nullif(trim(%s), ''), '/', '-'), ' ([-+Z])', '\1'), '([T ][0-9]+:[0-9]+)([^:0-9]|$)', '\1:00\2')`,
	parseTime:    `epoch_us(CAST(%s AS TIMESTAMPTZ))`,
	clock:        `CAST(floor(epoch(now())) AS BIGINT)`,
	sha256:       `sha256(%s)`,
	md5:          `md5(%s)`,
	idValue: `replace(replace(to_base64(unhex(lpad(hex(xor(
  CAST('0x' || left(sha256(%[1]s), 16) AS UBIGINT),
  CAST('0x' || left(%[2]s, 16) AS UBIGINT)
)), 16, '0') || right(%[2]s, 2))), '+', '-'), '/', '_')`,
	bit:              `(1::BIGINT << (%s))`,
	bitAnd:           `(%s & %s)`,
	bitOr:            `bit_or(%s)`,
	lambda:           `lambda %s: %s`,
	filter:           `list_filter(%s, %s)`,
	eachOf:           `(SELECT *, unnest(%[2]s) AS %[3]s FROM %[1]s)`,
	sumOf:            `CAST(list_sum(list_transform(%s, %s)) AS BIGINT)`,
	sumOfAny:         `cast_to_type(sum(%[1]s ORDER BY %[1]s), min(%[1]s) + 0::BIGINT)`,
	isNaN:            `isnan(%s)`,
	joinSorted:       `string_agg(%s, %s ORDER BY %s)`,
	jsonTakesAnyType: true,
	json:             `CAST(to_json(%s) AS VARCHAR)`,
	hex:              `hex(%s)`,
	fail:             `error(%s)`,
	finds:            `regexp_matches(%s, %s)`,
	firstText:        `min({'place': %s, 'text': %s}).text`,
	sortKey:          `create_sort_key(%s)`,

	tableComments: `(
  SELECT database_name AS catalog_name, schema_name, table_name, comment FROM duckdb_tables()
  UNION ALL
  SELECT database_name, schema_name, view_name, comment FROM duckdb_views()
) AS table_comments`,
	columnComment:  `column_comment`,
	foldedName:     `lower(%s)`,
	renameTo:       `%[2]s`,
	currentCatalog: `current_database()`,

	escapedLiteral: func(text string) string {
		var parts []string
		from := 0
		for i, r := range text {
			if isControl(r) {
				parts = append(parts, quote(text[from:i]), fmt.Sprintf("chr(%d)", r))
				from = i + len(string(r))
			}
		}
		return "concat(" + strings.Join(append(parts, quote(text[from:])), ", ") + ")"
	},
	// DuckDB has one information_schema for all its catalogs.
	informationSchema: func(t Target, catalog, view string) string {
		name := t.spelling.currentCatalog
		if catalog != "" {
			name = t.Literal(catalog)
		}
		return fmt.Sprintf("(FROM information_schema.%s WHERE lower(table_catalog) = lower(%s)) AS %[1]s", view, name)
	},
	zip: func(relation string, columns, arrays []string) string {
		var elements []string
		for _, array := range arrays {
			elements = append(elements, fmt.Sprintf("unnest(IF(len(%[1]s) > 0, %[1]s, [NULL])) AS %[1]s", array))
		}
		return fmt.Sprintf("SELECT %s\nFROM %s", strings.Join(append(elements, columns...), ", "), relation)
	},
	hashable: func(t Target, value string, typ sqltype.Type) string {
		if typ.Kind() == sqltype.Nested {
			return t.text(value, typ) // the hash of a list misses how its elements nest
		}
		return value
	},
	// The inner hash takes in its last operand by XOR, which the outer one mixes.
	sumOfHashes: func(hashables []string) string {
		return fmt.Sprintf("CAST(sum(hash(hash(\n  %s\n))) AS DECIMAL(38, 0))", strings.Join(hashables, ",\n  "))
	},
	least:    func(list string) string { return "least(" + list + ")" },
	greatest: func(list string) string { return "greatest(" + list + ")" },
	matches: func(t Target, text string, pattern *javaregexp.Pattern) string {
		if pattern.Linear == "" {
			return fmt.Sprintf("%s(%s, %s)", javaregexp.FunctionName, text, t.Literal(pattern.Backtracking))
		}
		return fmt.Sprintf("regexp_matches(%s, %s)", text, t.Literal(pattern.Linear))
	},
}
