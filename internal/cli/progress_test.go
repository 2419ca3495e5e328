package cli

import (
	"io"
	"testing"

	"github.com/vbauerster/mpb/v8"

	"github.com/idunify/idunify/internal/run"
)

func TestTasksGoOnWithoutBarsOnceTheTerminalHasGone(t *testing.T) {
	p := newProgress(io.Discard)
	p.terminal = mpb.New(mpb.WithOutput(io.Discard))
	p.observe(run.Event{Kind: run.Started, Task: "before"})
	p.terminal.Shutdown() // as it does when a write fails
	p.observe(run.Event{Kind: run.Started, Task: "after"})
	if p.bars["before"] == nil || p.bars["after"] != nil {
		t.Errorf("the bars are %v", p.bars)
	}
	p.close()
}
