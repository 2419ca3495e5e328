package dialect

import (
	"fmt"
	"strings"

	"github.com/idunify/idunify/internal/javaregexp"
)

func trinoTarget() Target {
	return Target{Dialect: "trino", spelling: &trino, Can: Features{RenameTable: true, ViewComments: true, CommentInCreate: true, ListComments: true, Backtracking: true, Stages: 80}}
}

// trino uses only what Presto understands too.
var trino = spelling{
	trim:         `trim(%s, U&' \0009\000D\000A')`,
	digits:       `regexp_replace(%s, '[^0-9]+', '')`,
	remove:       `regexp_replace(%s, %s, '')`,
	unaccent:     `normalize(regexp_replace(normalize(%s, NFD), '[\u0300-\u036F]+', ''), NFC)`,
	let:          `transform(ARRAY[%s], %s)[1]`,
	transform:    `transform(%s, %s)`,
	arraySize:    `cardinality(%s)`,
	arrayMin:     `array_min(%s)`,
	mapEntry:     `element_at(%s, %s)`,
	parseJSON:    `try(json_parse(%s))`,
	jsonElements: `TRY_CAST(%s AS ARRAY(JSON))`,
	jsonText:     `json_format(%s)`,
	jsonScalar:   `json_extract_scalar(%s, '$')`,
	jsonField:    `["%s"]`,
	divide:       `%s / %d`,
	seconds:      `date_diff('second', TIMESTAMP '1970-01-01 00:00:00', CAST(date_trunc('second', %s) AS TIMESTAMP))`,
	zonedSeconds: `CAST(to_unixtime(date_trunc('second', %s)) AS BIGINT)`,
	micros:       `CAST(to_unixtime(%s) * 1e6 AS BIGINT)`,
	isoTime:      `replace(replace(regexp_replace(trim(%s), ' ?UTC$| (?=[-+Z])', ''), '/', '-'), ' ', 'T')`,
	parseTime:    `CAST(to_unixtime(from_iso8601_timestamp(%s)) * 1e6 AS BIGINT)`,
	clock:        `CAST(floor(to_unixtime(now())) AS BIGINT)`,
	sha256:       `lower(to_hex(sha256(to_utf8(%s))))`,
	md5:          `lower(to_hex(md5(to_utf8(%s))))`,
	idValue: `to_base64url(to_big_endian_64(bitwise_xor(
  from_big_endian_64(substr(sha256(to_utf8(%[1]s)), 1, 8)),
  from_big_endian_64(from_hex(substr(%[2]s, 1, 16)))
)) || from_hex(substr(%[2]s, 17)))`,
	bit:    `bitwise_left_shift(BIGINT '1', %s)`,
	bitAnd: `bitwise_and(%s, %s)`,
	bitOr:  `bitwise_or_agg(%s)`,
	lambda: `%s -> %s`,
	filter: `filter(%s, %s)`,
	eachOf: "%[1]s\nCROSS JOIN UNNEST(%[2]s) AS each_%[3]s (%[3]s)",
	sumOf: `reduce(
  transform(%s, %s),
  BIGINT '0', (total, part) -> total + part, total -> total
)`,
	sumOfAny:   `sum(%[1]s ORDER BY %[1]s)`,
	isNaN:      `is_nan(%s)`,
	joinSorted: `array_join(array_agg(%[1]s ORDER BY %[3]s), %[2]s)`,
	json:       `json_format(CAST(%s AS JSON))`,
	hex:        `to_hex(%s)`,
	fail:       `CAST(fail(%s) AS VARCHAR)`,
	finds:      `regexp_like(%s, %s)`,

	invokersRights: "\nSECURITY INVOKER",
	columnComment:  `comment`,
	foldedName:     `%s`,
	renameTo:       `%[1]s`,
	tableComments:  `system.metadata.table_comments`,
	currentCatalog: `current_catalog`,

	escapedLiteral: func(text string) string {
		var escaped strings.Builder
		for _, r := range text {
			if isControl(r) || r == '\\' {
				fmt.Fprintf(&escaped, `\%04X`, r)
			} else {
				escaped.WriteRune(r)
			}
		}
		return "U&" + quote(escaped.String())
	},
	informationSchema: func(_ Target, catalog, view string) string {
		return Identifier(catalog, "information_schema") + "." + view
	},
	zip: func(relation string, columns, arrays []string) string {
		var elements, padded []string
		for _, array := range arrays {
			elements, padded = append(elements, "elements."+array), append(padded, fmt.Sprintf("IF(cardinality(%[1]s) > 0, %[1]s, ARRAY[NULL])", array))
		}
		return fmt.Sprintf("SELECT %s\nFROM %s\nCROSS JOIN UNNEST(%s) AS elements (%s)",
			strings.Join(append(elements, columns...), ", "), relation, strings.Join(padded, ", "), strings.Join(arrays, ", "))
	},
	hashable:    trinoHashable,
	sumOfHashes: trinoSumOfHashes,
	least: func(list string) string {
		return fmt.Sprintf("array_min(filter(ARRAY[%s], item -> item IS NOT NULL))", list)
	},
	greatest: func(list string) string {
		return fmt.Sprintf("array_max(filter(ARRAY[%s], item -> item IS NOT NULL))", list)
	},
	matches: func(t Target, text string, pattern *javaregexp.Pattern) string {
		return fmt.Sprintf("regexp_like(%s, %s)", text, t.Literal(pattern.Backtracking))
	},
}
