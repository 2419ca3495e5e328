package config

import (
	"fmt"
	"strings"
	"testing"
)

// series fills each number from 0 into a format, in which %[2]d is the next.
func series(count int, format string) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, format, i, i+1)
	}
	return text.String()
}

func TestEachLimitIsExact(t *testing.T) {
	for _, limit := range []struct {
		most int
		with func(n int) string
	}{
		{100, func(n int) string { return edit("shop", strings.Repeat("s", n)) }},
		{64, func(n int) string { return edit("tables:\n  - d", series(n-2, "  - name: k%[2]d\n")+"tables:\n  - d") }},
		{10_000, func(n int) string {
			return edit("- name: device", "- {name: device, invalid_texts: ["+series(n, "%[2]d,")+"]}")
		}},
		{500, func(n int) string {
			return edit("canonical_ids:", series(n-1, "  - {database: a, table: t%[2]d, key_columns: [{column: c, key: email}]}\n")+"canonical_ids:")
		}},
		{32, func(n int) string {
			return edit("key_columns: [", "key_columns: ["+series(n-2, "{column: c%[2]d, key: email},"))
		}},
		{49, func(n int) string {
			return edit("- name: person_id", fmt.Sprint("- name: person_id\n    merge_iterations: ", n))
		}},
		{512, func(n int) string {
			return valid + series(n-1, "      - {name: a%[2]d, source_canonical_id: person_id}\n")
		}},
		{100, func(n int) string { return edit("{name: email,", fmt.Sprint("{name: email, array_elements: ", n, ",")) }},
	} {
		if _, err := loadText(t, limit.with(limit.most)); err != nil {
			t.Errorf("at the limit of %d: %v", limit.most, err)
		}
		_, err := loadText(t, limit.with(limit.most+1))
		wantError(t, err, fmt.Sprint(" ", limit.most))
	}
}

func TestBombsAreRefused(t *testing.T) {
	includes := files{"unify.yml": "!include : 0.yml\n"}
	for i := range 40 {
		includes[fmt.Sprint(i, ".yml")] = fmt.Sprintf("!include : %d.yml\n", i+1)
	}
	withParams := func(params string) files {
		return files{"unify.yml": edit("web", "${v90}"), "params.yml": "v0: x\n" + params}
	}
	for message, fs := range map[string]files{
		"more than 400000 values":          {"unify.yml": "a0: &a0 x\n" + series(90, "a%[2]d: &a%[2]d [*a%[1]d, *a%[1]d]\n")},
		"more than 8 MiB, with includes":   {"unify.yml": valid + strings.Repeat("# padding\n", 900_000)},
		"includes are nested more than 32": includes,
		"variables expand to more than 8":  withParams(series(90, "v%[2]d: ${v%[1]d}${v%[1]d}\n")),
	} {
		fs["params.yml"] += ""
		_, err := fs.load(t, "unify.yml", Options{ParamsFile: "params.yml"})
		wantError(t, err, message)
	}
}
