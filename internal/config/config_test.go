package config

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const valid = `name: shop
keys:
  - name: email
  - name: device
tables:
  - database: web
    table: logins
    key_columns: [{column: email, key: email}, {column: device, key: device}]
canonical_ids:
  - name: person_id
    merge_by_keys: [email, device]
master_tables:
  - name: people
    canonical_id: person_id
    attributes:
      - {name: email, source_columns: [{table: logins}]}
`

// files are texts by name.
type files map[string]string

// load writes the files into a new working folder, and loads one.
func (fs files) load(t *testing.T, name string, options Options) (*Unification, error) {
	t.Helper()
	t.Chdir(t.TempDir())
	for path, text := range fs {
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return Load(name, options)
}

func loadText(t *testing.T, text string) (*Unification, error) {
	t.Helper()
	return files{"unify.yml": text}.load(t, "unify.yml", Options{})
}

func edit(oldAndNew ...string) string { return strings.NewReplacer(oldAndNew...).Replace(valid) }

func wantError(t *testing.T, err error, part string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), part) {
		t.Errorf("want an error with %q, got: %.1000v", part, err)
	}
}

func TestErrorsComeTogetherWithCarets(t *testing.T) {
	_, err := loadText(t, edit("[email, device]", "[emial, device]", "database:", "databse:"))
	want := `unify.yml:6:5: unknown field "databse" in a table
    6 |   - databse: web
      |     ^^^^^^^ did you mean "database"?
unify.yml:6:5: a table needs database
    6 |   - databse: web
      |     ^ add database:
unify.yml:11:21: unknown key "emial" in merge_by_keys
   11 |     merge_by_keys: [emial, device]
      |                     ^^^^^ did you mean "email"?`
	if fmt.Sprint(err) != want {
		t.Errorf("got:\n%v", err)
	}
}

func TestMistakes(t *testing.T) {
	const keys, device = "merge_by_keys: [email, device]", "- name: device"
	onID := func(line string) string { return edit(keys, keys+"\n    "+line) }
	onKey := func(line string) string { return edit(device, device+"\n    "+line) }
	for message, text := range map[string]string{
		`1:7: "my shop" is not a valid name`:                 edit("shop", "my shop"),
		`key "email" is declared twice, on lines 3 and 4`:    edit(device, "- name: EMAIL"),
		`"merge_by_keys" is given twice, on lines 11 and 12`: onID(keys),
		"4:1: YAML can't be indented with a tab":             edit("  "+device, "\t"+device),
		"a variable must be quoted":                          edit("[email, device]", "[${key}, device]"),
		"unify.yml:4: this text is not UTF-8":                edit(device, device+" # caf\xe9"),
		"a second YAML document":                             valid + "---\nname: other\n",
		"write [email]":                                      edit("[email, device]", "email"),
		"each other's parents: person_id -> person_id":       onID("merge_by_canonical_ids: [person_id]"),
		"must be the first of merge_by_keys":                 onID("do_not_merge_key: device"),
		"a mask must be 18 hex digits":                       onID("key_masks: {email: 12}"),
		`keys "email" and "device" share a mask`:             onID("key_masks: {email: 000000000000000001, device: 000000000000000001}"),
		"needs a key, or two parents":                        edit("[email, device]", "[]"),
		"person_id_graph is also made by line 10":            edit("name: people", "name: person_id_graph"),
		"kept for idunify's own use":                         edit("name: people", "name: idunify_state"),
		"two columns named person_id":                        edit("{name: email,", "{name: person_id,"),
		"priority 1 mixes order first and last":              edit("[{table: logins}]", "[{table: logins}, {table: logins, priority: 1, order: first}]"),
		"needs exactly one of canonical_id, persistent_id":   edit("canonical_id: person_id", ""),
		`did you mean "lower"?`:                              onKey("normalize: [lowr]"),
		"a group is not closed":                              onKey("valid_regexp: (a"),
		"a back-reference can't be given Java's meaning":     onKey(`valid_regexp: '(a)\1'`),
		"a look-behind of varying length":                    onKey(`valid_regexp: '(?<=a+)b'`),
		`undefined variable "db"`:                            edit("web", "${db}"),
		"is an expression":                                   edit("web", "${a + 1}"),
	} {
		_, err := loadText(t, text)
		wantError(t, err, message)
	}
}

func TestAConfigAsPeopleTypeItMeansTheSame(t *testing.T) {
	clean, err := loadText(t, valid)
	if err != nil {
		t.Fatal(err)
	}
	for form, text := range map[string]string{
		"a BOM":           "\ufeff" + valid,
		"CRLF":            edit("\n", "\r\n"),
		"UTF-16":          "\xff\xfe" + strings.Join(strings.Split(valid, ""), "\x00") + "\x00",
		"document marks":  "---\n" + valid + "...\n",
		"other cases":     edit("name: email", "name: Email", "table: logins", "table: LOGINS", "name: shop", "name: Shop"),
		"an anchor":       edit("- name: person_id", "- name: &id person_id", "canonical_id: person_id", "canonical_id: *id"),
		"a merge key":     edit("- database: web", "- <<: {database: web, table: overridden}"),
		"empty options":   edit("- name: device", "- name: device\n    invalid_texts: [null]\n    normalize:"),
		"trailing blanks": edit("\n", " \t\n"),
	} {
		if u, err := loadText(t, text); err != nil || u.IDsDigest() != clean.IDsDigest() || u.Masters[0].Digest() != clean.Masters[0].Digest() {
			t.Errorf("%s changes the meaning: %v", form, err)
		}
	}
}

func TestInvalidTextsCountAsWritten(t *testing.T) {
	u, err := loadText(t, edit("- name: device", "- name: device\n    invalid_texts: [007, 1e3, no, 'null', null, '$${x}']"))
	if err != nil {
		t.Fatal(err)
	}
	if got := u.Keys[1].Exclusion("a\n"); got != `invalid_texts: ["$${x}", "007", "1e3", "no", "null", "a\n"]` {
		t.Errorf("got %s", got)
	}
}

func TestWhatNoIDUsesIsAWarning(t *testing.T) {
	u, err := loadText(t, edit("[email, device]", "[email]", "canonical_ids:", "  - {database: a, table: b, key_columns: [{column: c, key: device}]}\ncanonical_ids:"))
	if err != nil {
		t.Fatal(err)
	}
	wantError(t, u.Warnings, `no id uses key "device"`)
	wantError(t, u.Warnings, `no id uses table "b"`)
}
