package e2e

import (
	"strings"
	"testing"
)

func TestGuardsAndDryRunsPublishNothing(t *testing.T) {
	on(t, "duckdb + hive", func(t *testing.T, kind string) {
		s := siteBeforeNight(t, kind, 2)
		before := s.everything()
		for _, c := range []struct {
			flag, message string
			status        int
		}{
			{"--max-group-size=3", `has 4 key values, led by email "b"`, 1},
			{"--max-changed=24.9", "1 of the 4 previous values of person_id would change (25.00%)", 1},
			{"--dry-run", "earlier ids changed: merge 1", 0},
		} {
			stdout, stderr, status := s.command("run", c.flag, "--full-refresh-days=0")
			same(t, "status after "+stderr, c.status, status)
			contains(t, stdout+stderr, c.message, "Nothing was published")
			same(t, "tables after "+c.flag, before, s.everything())
		}
		contains(t, s.output("run", "--max-group-size=4", "--max-changed=25"), "Published")
	})
}

func TestAllValuesOfAnIDThatLeftTheConfigCountAsRemoved(t *testing.T) {
	s := siteBeforeNight(t, "duckdb", 2)
	before := s.everything()
	s.configure(strings.ReplaceAll(loginsConfig, "person_id", "customer_id"))
	_, stderr, status := s.command("run", "--max-changed=99")
	same(t, "status", 1, status)
	contains(t, stderr, "person_id has left the config, so all 4 of its values count as removed")
	same(t, "tables", before, s.everything())
	s.output("run")
	s.output("run", "--max-changed=0")
}
