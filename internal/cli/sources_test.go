package cli

import (
	"bytes"
	"compress/gzip"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const (
	sourcesConfig = `name: crm
keys: [{name: member}, {name: email}]
tables: [{database: crm, table: contacts, key_columns: [{column: member, key: member}, {column: email, key: email}]}]
canonical_ids: [{name: person_id, merge_by_keys: [member, email]}]
master_tables: [{name: people, canonical_id: person_id, attributes: [{name: email, source_columns: [{table: contacts, order_by: note}]}]}]
`
	cleanCSV   = "member,email,time,note\n007,a@x,1712102400,plain\n7,#b@x,1712102400,\"two\nlines\"\n,a@x,1712102400,é\n"
	cleanLines = `{"member":"007","email":"a@x","time":1712102400,"note":"plain"}
{"member":"7","email":"#b@x","time":1712102400,"note":"two\nlines"}
{"member":null,"email":"a@x","time":1712102400,"note":"é"}
`
)

// enrich runs on one source file, and returns the enriched rows in order, with all that was printed on the way.
func enrich(t *testing.T, name, text string) (rows []string, messages string, status int) {
	t.Helper()
	dir := t.TempDir()
	for name, text := range map[string]string{"unify.yml": sourcesConfig, name: text} {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	var stdout, stderr bytes.Buffer
	args := []string{filepath.Join(dir, "unify.yml"), "--engine", "duckdb:" + filepath.Join(dir, "out.duckdb")}
	status = Run(append([]string{"run"}, args...), &stderr, &stderr)
	if status == 0 {
		status = Run(append([]string{"export"}, append(args, "enriched_contacts", "--format", "jsonl")...), &stdout, &stderr)
	}
	return slices.Sorted(strings.Lines(stdout.String())), stderr.String(), status
}

func TestFilesAsPeopleSaveThemGiveTheSameRows(t *testing.T) {
	want := []string{
		`{"member":"007","email":"a@x","time":1712102400,"note":"plain","person_id":"ERWtkWlxDAnV"}` + "\n",
		`{"member":"7","email":"#b@x","time":1712102400,"note":"two\nlines","person_id":"CoiI874mi4vV"}` + "\n",
		`{"member":null,"email":"a@x","time":1712102400,"note":"é","person_id":"ERWtkWlxDAnV"}` + "\n",
	}
	csv := func(oldAndNew ...string) [2]string {
		return [2]string{"contacts.csv", strings.NewReplacer(oldAndNew...).Replace(cleanCSV)}
	}
	json := func(oldAndNew ...string) [2]string {
		return [2]string{"contacts.jsonl", strings.NewReplacer(oldAndNew...).Replace(cleanLines)}
	}
	var zipped bytes.Buffer
	zipper := gzip.NewWriter(&zipped)
	if _, err := zipper.Write([]byte(cleanCSV)); err != nil || zipper.Close() != nil {
		t.Fatal(err)
	}
	forms := map[string][2]string{
		"clean":             csv(),
		"a BOM":             csv("member", "\ufeffmember"),
		"CRLF":              csv("two\n", "two\n", "\n", "\r\n"),
		"mixed line ends":   csv("plain\n", "plain\r\n"),
		"no last line end":  csv("é\n", "é"),
		"semicolons":        csv(",", ";"),
		"tabs":              csv(",", "\t"),
		"blank rows":        csv("plain\n", "plain\n\n\n", "member", "\nmember"),
		"a line of spaces":  csv("plain\n", "plain\n  \n \t\n"),
		"a title":           csv("member", "Contacts, by member,,\n\"exported\ntoday\"\n,,,\nmember"),
		"another header":    csv("member,email,time,note", `" Member ", EMAIL ,Time,Note`),
		"tsv":               {"contacts.tsv", strings.ReplaceAll(cleanCSV, ",", "\t")},
		"gzip":              {"contacts.csv.gz", zipped.String()},
		"a folder":          {"crm/Contacts/part [1].csv", cleanCSV},
		"JSON Lines":        json(),
		"JSON from Windows": {"contacts.jsonl", "\ufeff" + strings.ReplaceAll(cleanLines, "\n", "\r\n\r\n")},
		"JSON, mixed":       json(`"7"`, "7", `"email":"#`, `" Email":"#`),
		"JSON times":        json("1712102400", `"2024-04-03"`),
	}
	for _, time := range []string{
		"2024-04-03", "2024/04/03", "2024-04-03T00:00:00Z", "2024-04-03 00:00:00.75", "2024/04/03 00:00", "2024-04-03T09:00:00+09:00", "2024-04-02 19:00 -0500",
	} {
		forms["time "+time] = csv("1712102400", time)
	}
	for form, file := range forms {
		t.Run(form, func(t *testing.T) {
			t.Parallel()
			if rows, messages, _ := enrich(t, file[0], file[1]); !slices.Equal(rows, want) {
				t.Errorf("got:\n%s%s", strings.Join(rows, ""), messages)
			}
		})
	}
}

func TestAmbiguousFilesAreRefusedWithTheCause(t *testing.T) {
	for _, c := range []struct {
		name, text, message string
		status              int
	}{
		{"contacts.csv", cleanCSV + "1,c@x,03/04/2024,\n", `contacts.csv: "03/04/2024" in column "time" is not a time`, 2},
		{"contacts.csv", cleanCSV + "1,caf\xe9@x,1,\n", "contacts.csv: line 5: the text is not UTF-8", 2},
		{"contacts.csv", "\xff\xfem\x00", "UTF-16", 2},
		{"contacts.csv", cleanCSV + "1,c@x\n", "contacts.csv: line 5: the row has 2 cells and the header 4", 2},
		{"contacts.csv", cleanCSV + "1,c@x,1,a,b\n", "contacts.csv: line 5: the row has 5 cells and the header 4", 2},
		{"contacts.csv", cleanCSV + "1,c@x,1,a,b\r\n", "more cells than the header", 2},
		{"contacts.csv", cleanCSV + " \n1,c@x\n", "fewer cells than the header", 2},
		{"contacts.csv", cleanCSV + "1,\"c@x,1,a\n", "a quote is not closed", 2},
		{"contacts.csv", "member,email,Email\n", `two columns are named "Email"`, 2},
		{"contacts.jsonl", cleanLines + "{\"member\":\n", `contacts.jsonl: line 4 holds no JSON object; write one whole object on each line: {"member":`, 2},
		{"contacts.jsonl", cleanLines + "{\"note\":\"caf\xe9\"}\n", "contacts.jsonl: line 4: the text is not UTF-8", 2},
		{"contacts.jsonl", cleanLines + "[1]\n", "holds no JSON object", 2},
		{"contacts.csv", cleanCSV + "1.23457E+11,c@x,1,\n", `key column "member" holds "1.23457E+11"`, 0},
		{"contacts.csv", cleanCSV + "1, c@x,1,\n", `key column "email" holds " ***x", and the spaces count`, 0},
		{"contacts.csv", "member,email,time,note\n1,a,1,9\n1,b,1,\"10,5\"\n", `order_by column "note" holds "10,5", so it compares as text`, 0},
		{"contacts.csv", "member,email,time,note\n1,a,1,€9\n1,b,1,€10\n", `order_by column "note" holds "€10", so it compares as text`, 0},
		{"contacts.csv", "", "contacts.csv has no rows", 0},
	} {
		if _, messages, status := enrich(t, c.name, c.text); status != c.status || !strings.Contains(messages, c.message) {
			t.Errorf("want status %d and %q, got %d and:\n%s", c.status, c.message, status, messages)
		}
	}
}

func TestLoadWarnsThatItDropsFractions(t *testing.T) {
	dir := t.TempDir()
	for name, text := range map[string]string{
		"unify.yml": strings.Replace(sourcesConfig, ", order_by: note", "", 1), "contacts.csv": cleanCSV + "1,c@x,1712102400.5,\n",
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	var output bytes.Buffer
	status := Run([]string{"load", filepath.Join(dir, "unify.yml"), "--engine", "duckdb:" + filepath.Join(dir, "out.duckdb")}, &output, &output)
	if status != 0 || !strings.Contains(output.String(), "lose their fractions") {
		t.Errorf("got status %d and:\n%s", status, &output)
	}
}
