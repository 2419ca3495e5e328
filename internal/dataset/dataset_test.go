package dataset

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/idunify/idunify/internal/config"
)

func TestNames(t *testing.T) {
	u := &config.Unification{
		Tables: []*config.Table{{Database: "Shop", Name: "Visits"}, {Catalog: "lake", Database: "crm", Name: "absent"}},
		Unused: []*config.Table{{Database: "shop", Name: "idle"}, {Database: "shop", Name: "pins", HoldsPins: true}},
	}
	const server, file, data = "trino://trino.example:8080", "duckdb:///srv/ids.v2.duckdb", "../../examples/shop"
	for url, want := range map[string]struct {
		Inputs []Dataset
		Output Dataset
		URI    string
	}{
		"trino://me@trino.example/Hive": {
			[]Dataset{{server, "hive.shop.visits"}, {server, "lake.crm.absent"}, {server, "hive.shop.pins"}},
			Dataset{server, "hive.out.people"}, server + "/hive/out/people",
		},
		"duckdb:ids.v2.duckdb": {
			[]Dataset{{"file", data + "/visits.csv"}, {file, "ids.crm.absent"}, {"file", data + "/pins.csv"}},
			Dataset{file, "ids.out.people"}, file + "/out/people",
		},
	} {
		site, err := NewSite(url, "out", "/srv")
		if err != nil {
			t.Fatal(err)
		}
		got := want
		got.Inputs, got.Output, got.URI = site.Inputs(u, data), site.Output("people"), site.OutputURI("people")
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s: %s", url, diff)
		}
	}
}
