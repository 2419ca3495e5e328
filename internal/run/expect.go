package run

import (
	"strings"

	"github.com/idunify/idunify/internal/diag"
	"github.com/idunify/idunify/internal/plan"
	"github.com/idunify/idunify/internal/script"
)

func (r *runner) hasExpectations() bool { return r.Expect != nil || r.ExpectIncremental != nil }

// checkExpected fails unless the script of a run in that mode is the approved one.
func (r *runner) checkExpected(m mode) error {
	if !r.hasExpectations() {
		return nil
	}
	approved, flag := r.Expect, "--expect"
	if m.incremental {
		approved, flag = r.ExpectIncremental, "--expect-incremental"
	}
	if approved == nil {
		problem := diag.Errorf("this run would be %s (%s), and no SQL is approved for that; pass %s too", plan.ModeName(m.incremental), m.reason, flag)
		return reasonedError{problem, ErrUnexpectedSQL}
	}
	input := r.plannerInput(m.incremental)
	input.ForgottenFrom = ""
	compiled, err := script.Compile(script.Input{Input: input, Views: r.sources.Views}.Like(approved.Files))
	if err != nil {
		return err
	}
	files := compiled.Files()
	for name, text := range approved.Files {
		if script.IsGuardFile(name) && files[name] != "" {
			files[name] = text
		}
	}
	diff := approved.Diff(files)
	if diff == "" {
		return nil
	}
	return because(ErrUnexpectedSQL, "the SQL of this %s run differs from %s. Nothing was published. Review it with `idunify diff --engine`:\n%s",
		plan.ModeName(m.incremental), approved.Path, strings.TrimSuffix(diff, "\n"))
}
