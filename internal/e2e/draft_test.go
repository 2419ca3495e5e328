package e2e

import (
	"bytes"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/idunify/idunify/internal/cli"
)

func TestADraftOfASchemaRunsUnedited(t *testing.T) {
	on(t, "duckdb memory + hive", func(t *testing.T, kind string) {
		s := newSite(t, engineURL(t, kind))
		var people []string
		for n := 1; n <= 8; n++ {
			people = append(people, fmt.Sprintf("(%d, 'p%[1]d@example.com', '%08x-aaaa-4bbb-8ccc-1d2e3f4a5b6c')", n, n*123456789))
		}
		from := "FROM (VALUES " + strings.Join(people, ", ") + ") AS t (n, email, cookie)"
		traits, pairs := "CAST(ROW(upper(email)) AS ROW(email VARCHAR))", `'[{"key": "_ga", "value": "GA1.2.10000' || CAST(n AS VARCHAR) || '.1700000000"}]'`
		s.exec(
			"CREATE TABLE {src}.customers AS SELECT 'C-00' || CAST(n AS VARCHAR) AS id, email, DATE '2024-01-01' AS created_at "+from,
			"CREATE TABLE {src}.orders AS SELECT 9 - n AS id, CAST(n AS DOUBLE) AS customer_id, "+pairs+" AS notes, '2024-02-01 10:00:00' AS ordered_at "+from,
			"CREATE TABLE {src}.logins AS SELECT cookie, "+traits+" AS traits, '10.0.0.1' AS ip, 1700000000000 + n AS ts "+from,
			"CREATE TABLE {src}.visits AS SELECT cookie, '10000' || CAST(n AS VARCHAR) || '.1700000000' AS client_id, TIMESTAMP '2024-03-01 10:00:00' AS seen_at "+from,
		)
		must(t, s.engine.Close())
		var output bytes.Buffer
		status := cli.Run([]string{"init", filepath.Dir(s.path), "--from", s.sources, "--engine", s.url}, &output, &output)
		s.open()
		if status != 0 {
			t.Fatal(&output)
		}
		contains(t, output.String(), "idunify run "+s.path+" --engine "+s.url)
		drafted := readFile(t, s.path)
		contains(t, drafted, "{column: traits, path: email, key: email}", "time_unit: milliseconds", "time_column: ordered_at", "# ip is no key")
		s.configure(drafted)
		s.run()
		same(t, "people, and those with one number, email, cookie and client id", "8 8", s.value(`
			SELECT CAST(count(*) AS VARCHAR) || ' ' || CAST(count_if(key_values = 4) AS VARCHAR)
			FROM (SELECT count(*) AS key_values FROM {out}.person_id_lookup GROUP BY canonical_id) AS people`))
	})
}
