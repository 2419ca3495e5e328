package dialect

import (
	"regexp"
	"slices"
	"strings"
)

// Name quotes an identifier, or the parts of a qualified one. Empty parts are left out.
func Name(parts ...string) string { return qualified(parts, quoteName) }

// Identifier is like Name, but leaves a part bare if it is a plain lower-case word that no engine reserves.
func Identifier(parts ...string) string {
	return qualified(parts, func(part string) string {
		if plainWord.MatchString(part) && !slices.Contains(reservedWords, part) {
			return part
		}
		return quoteName(part)
	})
}

func qualified(parts []string, spell func(string) string) string {
	var spelt []string
	for _, part := range parts {
		if part != "" {
			spelt = append(spelt, spell(part))
		}
	}
	return strings.Join(spelt, ".")
}

func quoteName(name string) string { return `"` + strings.ReplaceAll(name, `"`, `""`) + `"` }

var plainWord = regexp.MustCompile(`^[a-z][a-z0-9_]*$`)

// reservedWords can't stand bare in every place on Trino, Presto or DuckDB.
var reservedWords = strings.Fields(`
	all alter analyse analyze and anti any array as asc asof asymmetric at authorization auto between bigint binary bit boolean both by
	case cast char character check coalesce collate collation column columns concurrently constraint create cross cube current
	current_catalog current_date current_path current_role current_schema current_time current_timestamp current_user
	date deallocate dec decimal default deferrable delete desc describe distinct do double drop else end escape except execute exists extract
	false fetch filter final first float for foreign freeze from full generated glob grant group grouping grouping_id having
	if ignore ilike in initially inner inout insert int integer intersect interval into is isnull join
	json json_array json_exists json_object json_query json_table json_value lambda last lateral leading left like limit listagg
	localtime localtimestamp map match_recognize national natural nchar none normalize not notnull null nullif numeric
	offset on only or order out outer over overlaps overlay pivot pivot_longer pivot_wider placing position positional precision prepare primary
	qualify real recursive references respect returning right rollup row running select semi session_user setof show similar skip smallint some struct substring
	summarize symmetric table tablesample then time timestamp to trailing treat trim true try_cast uescape union unique unnest unpack unpivot user using
	values varchar variadic verbose when where window with`)

// Literal quotes a text. The result is always one line.
func (t Target) Literal(text string) string {
	if strings.ContainsFunc(text, isControl) {
		return t.spelling.escapedLiteral(text)
	}
	return quote(text)
}

func quote(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }

func isControl(r rune) bool {
	return r < ' ' || 0x7f <= r && r <= 0x9f || r == '\u2028' || r == '\u2029'
}
