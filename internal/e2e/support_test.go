package e2e

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/idunify/idunify/internal/explain"
)

func (s *site) idOf(email string) string {
	s.t.Helper()
	return s.value("SELECT canonical_id FROM {out}.person_id_lookup WHERE id = '" + email + "'")
}

func TestSupportUndoesAMergeWithThePinsThatExplainPrints(t *testing.T) {
	on(t, "duckdb + hive", func(t *testing.T, kind string) {
		s := pinnedSite(t, kind)
		b, c := s.idOf("b"), s.idOf("c")
		s.pin()
		s.exec("INSERT INTO {src}.logins VALUES (45, 'b', 'd2')") // so that two links join them
		s.run()
		merged := map[bool]string{true: c, false: b}[s.idOf("b") == b]
		contains(t, s.output("explain", "person_id="+merged), "was merged into "+s.idOf("b"), `email "c"`)
		contains(t, s.output("explain", "email=b", "email=c"), "email,c,email:c", `Person "email:b" would have email "b", device "d1", device "d2".`)

		var answer explain.Answer
		must(t, json.Unmarshal([]byte(s.output("explain", "email=b", "email=c", "--json")), &answer))
		first, second := answer.Parting[0].Pin, answer.Parting[1].Pin
		s.pin([3]string{first.Key, first.Value, first.Person}, [3]string{second.Key, second.Value, second.Person},
			[3]string{"email", "e", "twin"}, [3]string{"email", "g", "twin"})
		s.run()
		same(t, "the ids from before the merge", []string{b, c, b}, []string{s.idOf("b"), s.idOf("c"), s.idOf("d2")})
		contains(t, s.output("explain", "email=b", "email=c"), "Pins keep them apart")
		contains(t, s.output("explain", "email=e", "email=g"), "No rows join them: pins do.", `A pin says that email "g" is person "twin"`)
		stdout, _, status := s.command("explain", "person_id=nobody")
		same(t, "status", 1, status)
		contains(t, stdout, "is unknown")
	})
}

func TestExplainNamesTheLimitAndTheLoan(t *testing.T) {
	s := siteBeforeNight(t, "duckdb", 1)
	s.night(2)
	s.configure(strings.Replace(loginsConfig, "{name: device}", "{name: device, max_links: {email: 1}, when_blocked: latest}", 1))
	s.run()
	stdout, _, _ := s.command("explain", "device=d1")
	contains(t, stdout, "max_links of key device", "{email: 1}", "lent to "+s.idOf("c"))
}

func TestTheReportsAdviceFitsTheValue(t *testing.T) {
	s := newSite(t, engineURL(t, "duckdb"))
	s.configure(strings.Replace(loginsConfig, "{name: device}", "{name: device, invalid_texts: [bad], max_links: 5}", 1))
	var logins []row
	for n := range 6 {
		logins = append(logins, at(1, "real@x.io", fmt.Sprint("r", n)), at(1, "test@x.io", fmt.Sprint("t", n)),
			at(1, fmt.Sprint("family", n%4), "laptop"), at(1, fmt.Sprint("customer", n), "kiosk"))
	}
	s.put("logins", []string{"email", "device"}, logins)
	s.put("visits", []string{"device"}, []row{at(1, "kiosk"), at(1, "kiosk"), at(1, "kiosk"), at(1, "bad"), at(1, "bad"), at(1, ""), at(1, "stranger")})
	s.run()
	path := filepath.Join(t.TempDir(), "report.html")
	s.output("report", "--out", path)
	page := strings.Join(strings.Fields(regexp.MustCompile(`<[^>]*>`).ReplaceAllString(readFile(t, path), " ")), " ")
	contains(t, page, "Known people 9 Anonymous 1", "3 hold only blocked values", "2 only values that are not valid", "1 no key at all",
		"invalid_texts: [&#34;test@x.io&#34;]", "max_links: {email: 2}", "part them with pins")
	same(t, "advice to lend the kiosk", false, strings.Contains(page, "when_blocked"))
	same(t, "advice to drop a customer", false, strings.Contains(page, "&#34;real@x.io"))
}
