package dialect

import (
	"fmt"
	"slices"
	"strings"

	"github.com/idunify/idunify/internal/sqltype"
)

// trinoSumOfHashes hashes each row's joined texts. Trino's own checksum is linear in a row's cells, so it misses two rows that swap one.
func trinoSumOfHashes(texts []string) string {
	const longestArray = 200
	var joined []string
	for chunk := range slices.Chunk(texts, longestArray) {
		joined = append(joined, fmt.Sprintf("array_join(ARRAY[\n  %s\n], chr(31), chr(30))", strings.Join(chunk, ",\n  ")))
	}
	return fmt.Sprintf("sum(CAST(from_big_endian_64(xxhash64(to_utf8(%s))) AS DECIMAL(38, 0)))", strings.Join(joined, " || chr(31) || "))
}

// trinoHashable is a text that stays the same when the value is stored and read back.
func trinoHashable(t Target, value string, typ sqltype.Type) string {
	switch {
	case typ.Kind() == sqltype.ZonedTimestamp:
		return fmt.Sprintf("CAST(%s AT TIME ZONE 'UTC' AS VARCHAR)", value)
	case castsToJSON(typ):
		return t.text(value, typ)
	}
	asJSON := func(value string) string { return fmt.Sprintf(t.spelling.json, value) }
	switch shape, parts := typ.Parts(); shape {
	case sqltype.Array:
		return asJSON(fmt.Sprintf("transform(%s, part -> %s)", value, trinoHashable(t, "part", parts[0].Type)))
	case sqltype.Map:
		entry := fmt.Sprintf("ARRAY[%s, %s]", trinoHashable(t, "entry[1]", parts[0].Type), trinoHashable(t, "entry[2]", parts[1].Type))
		return asJSON(fmt.Sprintf("array_sort(transform(map_entries(%s), entry -> %s))", value, asJSON(entry)))
	case sqltype.Row:
		fields := []string{fmt.Sprintf("CAST(%s IS NULL AS VARCHAR)", value)}
		for i, part := range parts {
			fields = append(fields, trinoHashable(t, fmt.Sprintf("%s[%d]", value, i+1), part.Type))
		}
		return asJSON("ARRAY[" + strings.Join(fields, ", ") + "]")
	}
	return t.text(value, typ)
}

// castsToJSON reports false for a type that holds bytes, a zoned time, or a map whose keys JSON can't have.
func castsToJSON(typ sqltype.Type) bool {
	shape, parts := typ.Parts()
	if shape == sqltype.Map && parts[0].Type.Kind() != sqltype.Text && parts[0].Type.Kind() != sqltype.Integer {
		return false
	}
	return typ.Kind() != sqltype.Binary && typ.Kind() != sqltype.ZonedTimestamp &&
		!slices.ContainsFunc(parts, func(part sqltype.Part) bool { return !castsToJSON(part.Type) })
}
