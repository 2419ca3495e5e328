package runner_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/idunify/idunify/compiler"
	"github.com/idunify/idunify/runner"
)

func TestAPlanReadsAFileThatArrivesLater(t *testing.T) {
	e, config, dir := shop(t)
	visits := filepath.Join(dir, "visits")
	must(t, os.Mkdir(visits, 0o700))
	must(t, os.Rename(visits+".csv", filepath.Join(visits, "1.csv")))
	sources, err := e.Sources(t.Context(), config, "")
	must(t, err)
	plan, err := config.Compile(compiler.Options{Sources: sources})
	must(t, err)
	today, err := e.RunPlan(t.Context(), plan, runner.Options{})
	must(t, err)

	must(t, os.WriteFile(filepath.Join(visits, "2.csv"), []byte("time,cookie,page\r\n1,c-new,/\r\n"), 0o600))
	tomorrow, err := e.RunPlan(t.Context(), plan, runner.Options{})
	must(t, err)
	if gained := tomorrow.IDs["person_id"].Count - today.IDs["person_id"].Count; gained != 1 {
		t.Errorf("the new file gave %d people", gained)
	}
}
