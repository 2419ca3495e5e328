package dialect

import (
	"fmt"
	"strings"

	"github.com/idunify/idunify/internal/diag"
	"github.com/idunify/idunify/internal/javaregexp"
)

func duckDBTarget(connector string) (Target, error) {
	if connector != "" && connector != "plain" {
		return Target{}, diag.Errorf("DuckDB has no connector %q; leave --connector out", connector)
	}
	return Target{Dialect: "duckdb", spelling: &duckDB, storage: &storage{}, Can: Features{
		Transactions: true, RenameTable: true, ViewComments: true, PatchInPlace: true, ListComments: true, AddColumns: true, MemoryCatalog: true, SortKeys: true, SharedSubqueries: true, MixedCaseNames: true,
		Stages: 400,
	}}, nil
}

var duckDB = spelling{
	trim:         `trim(%s, E' \t\r\n')`,
	digits:       `regexp_replace(%s, '[^0-9]+', '', 'g')`,
	divide:       `%s // %d`,
	seconds:      `CAST(epoch(date_trunc('second', %s)) AS BIGINT)`,
	zonedSeconds: `CAST(floor(epoch(%s)) AS BIGINT)`,
	micros:       `epoch_us(%s)`,
	isoTime:      `regexp_replace(regexp_replace(replace(nullif(trim(%s), ''), '/', '-'), ' ([-+Z])', '\1'), '([T ][0-9]+:[0-9]+)([^:0-9]|$)', '\1:00\2')`,
	parseTime:    `epoch_us(CAST(%s AS TIMESTAMPTZ))`,
	clock:        `CAST(floor(epoch(now())) AS BIGINT)`,
	sha256:       `sha256(%s)`,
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
	least: func(list string) string { return "least(" + list + ")" },
	matches: func(t Target, text string, pattern *javaregexp.Pattern) string {
		if pattern.Linear == "" {
			return fmt.Sprintf("%s(%s, %s)", javaregexp.FunctionName, text, t.Literal(pattern.Backtracking))
		}
		return fmt.Sprintf("regexp_matches(%s, %s)", text, t.Literal(pattern.Linear))
	},
}
