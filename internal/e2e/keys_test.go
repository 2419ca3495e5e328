package e2e

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/idunify/idunify/compiler"
	"github.com/idunify/idunify/internal/run"
)

// keysConfig has one table, e, with an email column and whatever else a test gives it.
func keysConfig(deviceKey, table, deviceColumn string) string {
	return fmt.Sprintf(`name: web
keys: [{name: email}, {name: device%s}]
tables:
  - {database: "${db}", table: e%s, key_columns: [{column: email, key: email}, {key: device, %s}]}
canonical_ids: [{name: id, merge_by_keys: [email, device]}]
master_tables: [{name: people, canonical_id: id, attributes: [{name: email, source_columns: [{table: e}]}]}]
`, deviceKey, table, deviceColumn)
}

func (s *site) devices() string {
	s.t.Helper()
	var devices []string
	for _, line := range s.latest(s.clock, "id_lookup")["id_lookup"] {
		if _, rest, _ := strings.Cut(line, `"id":"`); strings.Contains(line, `"id_key_type":2`) {
			devices = append(devices, rest[:strings.Index(rest, `"`)])
		}
	}
	return strings.Join(devices, " ")
}

func TestPathsLeadIntoRowsMapsAndArrays(t *testing.T) {
	on(t, "duckdb + hive iceberg", func(t *testing.T, kind string) {
		s := newSite(t, engineURL(t, kind))
		rowType := map[bool]string{true: "STRUCT(ids STRUCT(id BIGINT)[], extra VARCHAR, score DOUBLE)", false: "ROW(ids ARRAY(ROW(id BIGINT)), extra VARCHAR, score DOUBLE)"}
		rows := `SELECT 1 AS "time", 'a' AS email, MAP(ARRAY['my device'], ARRAY['m1']) AS tags, ARRAY['x1', NULL, 'x2'] AS list,
  CAST(ROW(ARRAY[ROW(7), ROW(NULL), ROW(8)], '{"deep": [{"id": "j1"}, {"id": 1.5}]}', 0.5) AS ` + rowType[kind == "duckdb"] + `) AS context`
		if kind == "duckdb" {
			s.exec(fmt.Sprintf("COPY (%s) TO '%s'", rows, filepath.Join(filepath.Dir(s.path), "e.parquet")))
		} else {
			s.exec("CREATE TABLE {src}.e AS " + rows)
		}
		for _, c := range []struct{ column, devices, warning string }{
			{`column: context, path: "IDs[*].id"`, "7 8", ""},
			{`column: context, path: "extra.deep[*].id"`, "j1", "1 row where context.extra.deep[*].id is broken JSON, or holds something else"},
			{`column: tags, path: my device`, "m1", ""},
			{`column: list, path: "[*]"`, "x1 x2", ""},
			{`expression: "ARRAY[length(email), 5]"`, "1 5", ""},
			{`column: context, path: score`, "", "ends at double"},
		} {
			s.configure(keysConfig("", "", c.column))
			summary := s.run()
			same(t, "devices of "+c.column, c.devices, s.devices())
			same(t, "people and warnings", []any{int64(1), c.warning != ""}, []any{summary.IDs["id"].Count, len(summary.Warnings) > 0})
			contains(t, summary.Warnings, c.warning)
			if first, _, _ := strings.Cut(c.devices, " "); first == "7" || first == "1" {
				contains(t, s.output("explain", "email=a", "device="+first), "A shortest chain has 1 row")
			}
		}
	})
}

func TestWhatTheEngineRejectsIsAnErrorAtItsLine(t *testing.T) {
	on(t, "duckdb + hive", func(t *testing.T, kind string) {
		s := newSite(t, engineURL(t, kind))
		s.exec(`CREATE TABLE {src}.e AS SELECT 1 AS "time", 'a' AS email, ARRAY['d'] AS devices`)
		for _, c := range []struct{ table, column, message string }{
			{", where: emial = 1", "column: email", "the engine rejects this where"},
			{", where: count(*) > 1", "column: email", "the engine rejects this where"},
			{", where: email", "column: email", "where must be true or false"},
			{"", "expression: nope(email)", "the engine rejects this expression"},
			{"", "expression: CAST(1 AS DOUBLE)", "must give a text, an integer or an array of them"},
			{"", "column: devices", `add path: "[*]"`},
			{"", "column: devices, path: id", "put [*] there"},
		} {
			s.configure(keysConfig("", c.table, c.column))
			_, stderr, status := s.command("validate")
			same(t, "status after "+stderr, 2, status)
			contains(t, stderr, "unify.yml:4:", c.message)
		}
		s.configure(keysConfig("", "", "expression: devices"))
		contains(t, s.send(s.blindScript(compiler.Options{})), "an expression of e has a type that this script was not compiled for")
	})
}

func TestAnArrayHasALimit(t *testing.T) {
	on(t, "duckdb + hive", func(t *testing.T, kind string) {
		s := newSite(t, engineURL(t, kind))
		s.configure(keysConfig("", "", `column: devices, path: "[*]"`))
		numbers := func(count int) {
			list := make([]string, count)
			for i := range list {
				list[i] = fmt.Sprint(i)
			}
			s.put("e", []string{"email", "devices"}, []row{at(1, "a", "["+strings.Join(list, ",")+"]")})
		}
		numbers(10_000)
		same(t, "key values", int64(10_001), s.run(func(o *run.Options) { o.MaxGroupSize = 10_001 }).IDs["id"].KeyValues)
		numbers(10_001)
		_, err := s.try()
		contains(t, err, "table e has a row with more than 10000 values in devices[*]")
	})
}

func TestAPlaceholderThatJoinsPeopleIsNamed(t *testing.T) {
	s := newSite(t, engineURL(t, "duckdb"))
	s.put("e", []string{"email", "device"}, []row{at(1, "a", " Undefined"), at(2, "b", " Undefined"), at(3, "c", "guest")})
	for _, steps := range []string{"", ", normalize: [trim, lower, sha256]"} {
		s.configure(keysConfig(steps, "", "column: device"))
		warnings := s.run().Warnings
		same(t, "warnings", 1, len(warnings))
		contains(t, warnings, "looks like a placeholder", "joins 2 other values", "ignore_placeholders: true")
	}
	s.configure(keysConfig(", ignore_placeholders: true", "", "column: device"))
	summary := s.run()
	same(t, "people and warnings", []any{int64(3), 0}, []any{summary.IDs["id"].Count, len(summary.Warnings)})
	stdout, _, _ := s.command("explain", "device=guest")
	contains(t, stdout, "it is a placeholder")
}

func TestExplainShowsEachStep(t *testing.T) {
	s := newSite(t, engineURL(t, "duckdb"))
	s.put("e", []string{"email", "device"}, []row{at(1, "a", "É-1"), at(1, "a", "TEST")})
	s.configure(keysConfig(", normalize: [unaccent, alphanumeric, lower], invalid_texts: [T-e-s-t]", "", "column: device"))
	s.run()
	contains(t, s.output("explain", "device=É_1"), `unaccent     "E_1"`, `alphanumeric "E1"`, `device "e1" has id`)
	stdout, _, _ := s.command("explain", "device=TEST")
	contains(t, stdout, `lower        "test"`, "it is in the invalid_texts")
}

func TestTimesOrderWithTheirFractions(t *testing.T) {
	on(t, "duckdb + hive", func(t *testing.T, kind string) {
		s := newSite(t, engineURL(t, kind))
		for _, c := range []struct{ unit, earlier, later string }{
			{"seconds", "TIMESTAMP '2024-04-03 09:30:00.100'", "TIMESTAMP '2024-04-03 09:30:00.900'"},
			{"milliseconds", "1712136600100", "1712136600900"},
			{"seconds", "'2024-04-03T11:30:00.100+02:00'", "'2024-04-03 09:30:00.900'"},
		} {
			s.exec("DROP TABLE IF EXISTS {src}.e", fmt.Sprintf(`CREATE TABLE {src}.e AS SELECT %s AS "time", 'a' AS email, 'd' AS device UNION ALL SELECT %s, 'b', 'd'`, c.earlier, c.later))
			s.configure(keysConfig("", ", incremental_columns: [time], time_unit: "+c.unit, "column: device"))
			same(t, "warnings", nil, s.run().Warnings)
			same(t, "the last email after "+c.later, "b", s.value("SELECT email FROM {out}.people"))
			same(t, "last seen", "1712136600", s.value("SELECT max(id_last_seen_at) FROM {out}.id_lookup"))
		}
		s.exec("INSERT INTO {src}.e VALUES ('1712136601.5', 'c', 'd')")
		same(t, "mode", "incremental", s.run().Mode)
		same(t, "the last email", "c", s.value("SELECT email FROM {out}.people"))
	})
}

func TestTimesThatAreOutOfAllReasonAreNamed(t *testing.T) {
	s := newSite(t, engineURL(t, "duckdb"))
	s.configure(keysConfig("", ", incremental_columns: [time]", "column: device"))
	for value, want := range map[int64]string{1712136600000: "time_unit: milliseconds", 20240403: "a date written as digits", 45385: "serial number"} {
		s.put("e", []string{"email", "device"}, []row{at(value, "a", "d")})
		_, stderr, status := s.command("run")
		same(t, "status", 2, status)
		contains(t, stderr, want, fmt.Sprint(value))
		contains(t, s.send(s.blindScript(compiler.Options{})), "Set its time_unit")
	}
	for _, value := range []int64{999_999, 1712136600} {
		s.put("e", []string{"email", "device"}, []row{at(value, "a", "d")})
		must(t, s.send(s.blindScript(compiler.Options{})))
		same(t, "warnings", nil, s.run(fullRefresh).Warnings)
	}
	inAYear := s.clock.Add(365 * 24 * time.Hour).Unix()
	s.put("e", []string{"email", "device"}, []row{at(inAYear, "a", "d")})
	contains(t, s.run(fullRefresh).Warnings, "far in the future", fmt.Sprint(inAYear))

	s.configure(keysConfig("", ", time_unit: seconds", "column: device"))
	s.put("e", []string{"email", "device"}, []row{at(20240403, "a", "d")})
	s.run()
}
