package monitor

import (
	"bytes"
	"encoding/json"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/idunify/idunify/internal/run"
)

// loadSchemas knows each JSON schema under a folder by its $id, so that nothing is fetched.
func loadSchemas(t *testing.T, dir string) *jsonschema.Compiler {
	t.Helper()
	compiler, known := jsonschema.NewCompiler(), map[string]bool{}
	compiler.AssertFormat()
	must(t, filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".json" {
			return err
		}
		text, err := os.ReadFile(path)
		must(t, err)
		var schema map[string]any
		must(t, json.Unmarshal(text, &schema))
		id, _ := schema["$id"].(string)
		if id == "" || known[id] {
			return nil
		}
		known[id] = true
		return compiler.AddResource(id, schema)
	}))
	return compiler
}

func TestEventsFitOpenLineagesSchemas(t *testing.T) {
	dir := os.Getenv("IDUNIFY_TEST_OPENLINEAGE_SPEC")
	if dir == "" {
		t.Skip("set IDUNIFY_TEST_OPENLINEAGE_SPEC to a folder of OpenLineage's JSON schemas")
	}
	compiler := loadSchemas(t, dir)
	check := func(url string, text []byte) {
		schema, err := compiler.Compile(url)
		must(t, err)
		value, err := jsonschema.UnmarshalJSON(bytes.NewReader(text))
		must(t, err)
		must(t, schema.Validate(value))
	}
	const runID = "01890a5d-ac96-774b-bcce-b302099a8057"
	start := startEvent(shop, runID)
	for _, e := range []event{start, startEvent(Job{}, runID), endEvent(start, outcomeOf(nil)), endEvent(start, outcomeOf(run.ErrGuard))} {
		text, err := json.Marshal(e)
		must(t, err)
		check(e.SchemaURL, text)

		var parts struct {
			Run, Job struct{ Facets map[string]json.RawMessage }
		}
		must(t, json.Unmarshal(text, &parts))
		maps.Copy(parts.Job.Facets, parts.Run.Facets)
		for _, text := range parts.Job.Facets {
			var named facet
			must(t, json.Unmarshal(text, &named))
			check(named.SchemaURL, text)
		}
	}
}
