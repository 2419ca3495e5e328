package cli

import (
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"
	"golang.org/x/term"

	"github.com/idunify/idunify/internal/run"
)

// quietFor is how long a task goes without a line in a log.
const quietFor = 30 * time.Second

// progress prints a line for each task that ends. On a terminal, running tasks have a bar below those lines.
type progress struct {
	mutex    sync.Mutex
	out      io.Writer
	terminal *mpb.Progress
	bars     map[string]*mpb.Bar
	lastLine map[string]time.Time
}

func newProgress(w io.Writer) *progress {
	p := &progress{out: w, bars: map[string]*mpb.Bar{}, lastLine: map[string]time.Time{}}
	if isTerminal(w) {
		p.terminal = mpb.New(mpb.WithOutput(w), mpb.WithWidth(30))
		p.out = p.terminal
	}
	return p
}

func (p *progress) observe(event run.Event) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	bar := p.bars[event.Task]
	switch event.Kind {
	case run.Decided:
		fmt.Fprintln(p.out, event.Text)
	case run.Warned:
		fmt.Fprintln(p.out, "warning:", printableLines(event.Text))
	case run.Started:
		p.lastLine[event.Task] = time.Now()
		if p.terminal != nil {
			p.addBar(event.Task)
		}
	case run.Progressed:
		if bar != nil {
			bar.SetCurrent(int64(event.Percent))
		} else if last, running := p.lastLine[event.Task]; running && time.Since(last) > quietFor {
			p.lastLine[event.Task] = time.Now()
			fmt.Fprintf(p.out, "%7.0f%%  %s\n", event.Percent, event.Task)
		}
	case run.Ended:
		delete(p.lastLine, event.Task)
		if bar != nil {
			bar.Abort(true)
		}
		line := fmt.Sprintf("%7.2fs  %s", event.Took.Seconds(), event.Task)
		if event.Text != "" {
			line += ": " + event.Text
		}
		fmt.Fprintln(p.out, line)
	}
}

// addBar adds none once the terminal has gone.
func (p *progress) addBar(task string) {
	bar, err := p.terminal.Add(0, mpb.BarStyle().Build(), mpb.BarRemoveOnComplete(),
		mpb.PrependDecorators(decor.Elapsed(decor.ET_STYLE_GO, decor.WC{W: 8}), decor.Name("  "+task+" ", decor.WCSyncWidthR)),
		mpb.AppendDecorators(decor.Percentage()))
	if err == nil {
		bar.SetTotal(100, false)
		p.bars[task] = bar
	}
}

func (p *progress) close() {
	for _, bar := range p.bars {
		bar.Abort(true)
	}
	if p.terminal != nil {
		p.terminal.Wait()
	}
}

func isTerminal(w io.Writer) bool {
	file, isFile := w.(*os.File)
	return isFile && term.IsTerminal(int(file.Fd()))
}
