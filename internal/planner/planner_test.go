package planner_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/idunify/idunify/dialect"
	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/layout"
	"github.com/idunify/idunify/internal/plan"
	"github.com/idunify/idunify/internal/planner"
	"github.com/idunify/idunify/internal/source"
	"github.com/idunify/idunify/internal/sqltype"
)

const shop = `name: shop
keys: [{name: email}, {name: device}]
tables:
  - {database: web, table: logins, incremental_columns: [time], key_columns: [{column: email, key: email}, {column: device, key: device}]}
  - {database: web, table: visits, incremental_columns: [time], key_columns: [{column: device, key: device}]}
canonical_ids:
  - {name: person_id, merge_by_keys: [email, device]}
master_tables:
  - {name: people, canonical_id: person_id, attributes: [{name: email, source_columns: [{table: logins}]}]}
`

func input(t *testing.T, yaml, engine string) planner.Input {
	t.Helper()
	path := filepath.Join(t.TempDir(), "unify.yml")
	if err := os.WriteFile(path, []byte(yaml), 0o600); err != nil {
		t.Fatal(err)
	}
	u, err := config.Load(path, config.Options{})
	if err != nil {
		t.Fatal(err)
	}
	target, err := dialect.New(engine, "")
	if err != nil {
		t.Fatal(err)
	}
	sources := source.Tables{}
	for _, table := range u.Tables {
		sources[table] = source.Table{Schema: table.Database, Name: table.Name, Columns: []sqltype.Column{
			{Name: "time", Type: sqltype.Bigint}, {Name: "email", Type: sqltype.Varchar}, {Name: "device", Type: sqltype.Varchar},
		}}
	}
	return planner.Input{Config: u, Target: target, Schema: layout.Schema{Name: "out"}, Sources: sources}
}

func eachPlan(t *testing.T, check func(t *testing.T, in planner.Input, p *plan.Plan)) {
	t.Helper()
	for name, yaml := range map[string]string{
		"plain":        shop,
		"blocking":     strings.Replace(shop, "{name: device}", "{name: device, max_links: 2}", 1),
		"do not merge": strings.Replace(shop, "merge_by_keys:", "do_not_merge_key: email, merge_by_keys:", 1),
		"parents":      strings.Replace(shop, "master_tables:", "  - {name: home_id, merge_by_canonical_ids: [person_id], merge_by_keys: [device]}\nmaster_tables:", 1),
	} {
		for _, engine := range []string{"trino", "duckdb"} {
			for _, options := range []planner.Options{{}, {Classic: true, KeepDebugTables: true}, {AppendOnly: true}, {Skip: config.Stages{CanonicalIDs: true}}} {
				in := input(t, yaml, engine)
				for _, in.Incremental = range []bool{false, true} {
					in.Options = options
					t.Run(name+" on "+engine, func(t *testing.T) { check(t, in, planner.New(in)) })
				}
			}
		}
	}
}

func TestTheSameInputGivesTheSamePlan(t *testing.T) {
	eachPlan(t, func(t *testing.T, in planner.Input, p *plan.Plan) {
		if diff := cmp.Diff(p, planner.New(in)); diff != "" {
			t.Error(diff)
		}
	})
}

func TestATaskWaitsForTheWritersOfAllThatItReads(t *testing.T) {
	eachPlan(t, func(t *testing.T, _ planner.Input, p *plan.Plan) {
		writers := map[plan.Table]string{}
		for _, task := range plan.Tasks(p.Steps) {
			for _, i := range task.Steps {
				step := p.Steps[i]
				for _, table := range step.Reads() {
					if writers[table] != task.Name && !task.Follows(writers[table]) {
						t.Errorf("%s reads %s, and does not wait for its writer %q", task.Name, table.Label, writers[table])
					}
				}
				if step.Builds() && writers[step.Table] != "" {
					t.Errorf("%s is built twice", step.Table.Label)
				}
				writers[step.Table] = task.Name
			}
		}
	})
}

// published says how a run under some facts changes each output. All other facts are false.
func published(p *plan.Plan, trueFacts ...plan.Fact) map[string]plan.Kind {
	facts := p.WorstCase()
	for fact := range facts {
		facts[fact] = slices.Contains(trueFacts, fact)
	}
	kinds := map[string]plan.Kind{}
	for i, action := range p.Actions(facts) {
		if step := p.Steps[i]; action == plan.Run && step.Publishes() && !step.Output.IsHistory() {
			kinds[step.Output.Name] = step.Kind
		}
	}
	return kinds
}

func TestFactsDecideWhatAnIncrementalRunWrites(t *testing.T) {
	in := input(t, shop, "trino")
	in.Incremental = true
	p := planner.New(in)
	changed, newVisits := plan.Fact{Kind: plan.SourcesChanged}, plan.Fact{Kind: plan.HasNewRows, Table: "visits"}
	moved := plan.Fact{Kind: plan.IDsMoved, ID: "person_id", Table: "visits"}
	withVisits := func(kind plan.Kind) map[string]plan.Kind {
		return map[string]plan.Kind{"person_id_graph": plan.Replace, "person_id_lookup": plan.Replace, "people": plan.Replace, "enriched_visits": kind}
	}
	for name, c := range map[string]struct{ want, got map[string]plan.Kind }{
		"nothing new":    {map[string]plan.Kind{}, published(p)},
		"a new master":   {map[string]plan.Kind{"people": plan.Replace}, published(p, plan.Fact{Kind: plan.MasterChanged, Master: "people"})},
		"new rows":       {withVisits(plan.Append), published(p, changed, newVisits)},
		"ids that moved": {withVisits(plan.Replace), published(p, changed, newVisits, moved)},
	} {
		if diff := cmp.Diff(c.want, c.got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

func TestConfigsThatAreNeverIncrementalSayWhy(t *testing.T) {
	for yaml, want := range map[string]string{
		shop: "",
		strings.ReplaceAll(shop, "incremental_columns: [time], ", ""): "no table has incremental_columns",
		strings.Replace(shop, "[time]", "[time, email]", 1):           "table logins has several incremental_columns",
	} {
		if got := planner.NeverIncremental(input(t, yaml, "trino").Config, nil); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
