package config

import (
	"os"
	"path/filepath"
	"testing"
)

func withTable(t *testing.T, fields string) (*Unification, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "unify.yml")
	yaml := "name: web\nkeys: [{name: k}]\ncanonical_ids: [{name: id, merge_by_keys: [k]}]\ntables:\n- database: d\n  table: t\n  " + fields
	if err := os.WriteFile(path, []byte(yaml), 0o600); err != nil {
		t.Fatal(err)
	}
	return Load(path, Options{Params: map[string]string{"text": "it's'; --", "number": "-3"}})
}

const oneKey = "\n  key_columns: [{column: c, key: k}]"

func TestCodeIsOneExpressionOnOneLine(t *testing.T) {
	for code, want := range map[string]string{
		"a = ';' AND \"b--\" IN (1, 2)":     "a = ';' AND \"b--\" IN (1, 2)",
		"|\n    a = 'x  y'\n      OR b":     "a = 'x  y' OR b",
		"a = '${text}' AND b-${number} > 1": "a = 'it''s''; --' AND b-(-3) > 1",
		"a = '$${text}'":                    "a = '${text}'",
	} {
		u, err := withTable(t, "where: "+code+oneKey)
		if err != nil || u.Tables[0].Where.SQL != want {
			t.Errorf("%s gave %v", code, err)
		}
	}
	for code, want := range map[string]string{
		"a; DROP TABLE t": "must be one expression", "a, b": "must be one expression", "a -- b": "SQL comment", "a /* b */": "SQL comment",
		"a) OR (b": "closes nothing", "(a]": "closes nothing", "f(a": "lacks a )", "a = 'b": "not closed", "a = ${text}": "must be a number",
		`a = "${text}"`: "must be a number", `a = E'\''`: "may quote texts only", "a = $$b$$": "may quote texts only", `"a = ';\n'"`: "control character",
	} {
		_, err := withTable(t, "where: "+code+oneKey)
		wantError(t, err, "unify.yml:7:10")
		wantError(t, err, want)
	}
}

func TestABadKeyColumnGetsTheLikelyFix(t *testing.T) {
	for column, want := range map[string]string{
		`column: c, path: "ids[0].id"`:                   `write "ids[*].id"`,
		`column: c, path: $.a.b`:                         `write "a.b"`,
		`column: c, path: "a[*].b[*]"`:                   "has [*] twice",
		`column: c, path: a..b`:                          "join names with dots",
		`columns: [a]`:                                   "two parts or more",
		`columns: [a, b, c, d, e, f, g, h, i]`:           "at most 8",
		`columns: [a, {column: b, path: "[*]"}]`:         "can't have [*] here",
		`column: c, expression: d`:                       "exactly one of",
		`expression: d, path: a`:                         "path goes only with column",
		`column: c, normalize: [emial]`:                  `did you mean "email"`,
		`column: c, normalize: [phone]`:                  `write {phone: "44"}`,
		`column: c, normalize: [{phone: "0044"}]`:        `write "44"`,
		`column: c, normalize: [{first: 0}]`:             "a whole number from 1",
		`column: c, normalize: [{first: 1, phone: "1"}]`: "exactly one of",
	} {
		_, err := withTable(t, "key_columns: [{key: k, "+column+"}]")
		wantError(t, err, want)
	}
}
