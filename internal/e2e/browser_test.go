package e2e

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"

	"github.com/idunify/idunify/internal/diag"
)

var hostileValues = []string{`<script>document.title="x"</script>`, `"]; x`, "two\nlines\x1b[2J", `<img src=x>&amp;\N`}

// hostileSite has one group, which hangs on the first of the values.
func hostileSite(t *testing.T) *site {
	t.Helper()
	s := siteBeforeNight(t, "duckdb", 1)
	s.run()
	rows := []row{at(99, hostileValues[2], hostileValues[1]), at(99, hostileValues[2], hostileValues[3]), at(99, hostileValues[0], hostileValues[1])}
	for _, device := range strings.Split("abcdefghijklmnopqrstuvwxyz", "") {
		rows = append(rows, at(99, hostileValues[0], strings.Repeat(device, 80)))
	}
	s.exec("INSERT INTO {src}.logins " + s.selectRows([]string{"email", "device"}, rows))
	s.run()
	return s
}

func TestHostileValuesStayTextInTheTerminalAndInDOT(t *testing.T) {
	s := hostileSite(t)
	contains(t, s.output("explain", "device="+hostileValues[1]), `email "two\nlines\x1b[2J"`)
	contains(t, s.output("explain", "device="+hostileValues[1], "--format", "dot"),
		`[label="device\n\"]; x", `, `[label="email\ntwo\\nlines\\x1b[2J"];`, `[label="device\n<img src=x>&amp;amp;\\N"];`)
}

// browserPatience ends a wait for something that will never happen. A busy machine must not reach it.
const browserPatience = 3 * time.Minute

// tab is a page of headless Chromium, with the requests that it has made.
type tab struct {
	context.Context
	t        *testing.T
	mutex    sync.Mutex
	requests []string
}

func newTab(t *testing.T) *tab {
	t.Helper()
	path, err := exec.LookPath("chromium")
	if err != nil && os.Getenv("CI") != "true" {
		t.Skip("install chromium to test the pages in a browser")
	}
	must(t, err)
	browser, closeBrowser := chromedp.NewExecAllocator(context.Background(), append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(path), chromedp.NoSandbox, chromedp.WSURLReadTimeout(browserPatience))...)
	t.Cleanup(closeBrowser)
	page := &tab{t: t}
	var closeTab func()
	page.Context, closeTab = chromedp.NewContext(browser, chromedp.WithListener(func(event any) {
		if sent, ok := event.(*network.EventRequestWillBeSent); ok && !strings.HasPrefix(sent.Request.URL, "data:") {
			page.mutex.Lock()
			defer page.mutex.Unlock()
			page.requests = append(page.requests, sent.Request.URL)
		}
	}))
	t.Cleanup(closeTab)
	return page
}

// open loads a file, which must ask for nothing else.
func (page *tab) open(path string, width int64) {
	page.t.Helper()
	must(page.t, chromedp.Do(page, chromedp.EmulateViewport(width, 800), chromedp.Navigate("file://"+path)))
	page.mutex.Lock()
	defer page.mutex.Unlock()
	same(page.t, "requests", []string{"file://" + path}, page.requests)
	page.requests = nil
}

func (page *tab) ask(expression string) string {
	page.t.Helper()
	answer, err := chromedp.Run(page, chromedp.Evaluate[string]("String("+expression+")"))
	must(page.t, err)
	return answer
}

// await waits for an expression to give a text that is not empty.
func (page *tab) await(expression string) string {
	page.t.Helper()
	answer, err := chromedp.Run(page, chromedp.Poll[string](expression, chromedp.WithPollingTimeout(browserPatience)))
	must(page.t, err)
	return answer
}

func TestPagesInABrowser(t *testing.T) {
	page, s, dir := newTab(t), hostileSite(t), t.TempDir()
	const text, intruders = "document.documentElement.textContent", "document.querySelectorAll('script, img, parsererror').length"
	report, picture := filepath.Join(dir, "report.html"), filepath.Join(dir, "group.svg")
	s.output("report", "--out", report)
	for _, width := range []int64{1280, 360} {
		page.open(report, width)
		contains(t, page.ask(text), "suspiciously large", hostileValues[0])
		same(t, "elements made of values", "0", page.ask(intruders))
		same(t, "the page scrolls sideways", "false", page.ask("document.documentElement.scrollWidth > innerWidth"))
		same(t, "the overlap overflows", "false", page.ask("(table => table.scrollWidth > table.parentElement.clientWidth)(document.querySelector('.overlap'))"))
		same(t, "charts in view", "2", page.ask("[...document.querySelectorAll('svg')].filter(chart => chart.clientHeight > 80).length"))
	}

	s.output("report", "--out", report, "--redact")
	page.open(report, 1280)
	contains(t, page.ask(text), "(hidden)")
	for _, secret := range []string{"document.title", s.value("SELECT mode(canonical_id) FROM {out}.person_id_lookup")} {
		same(t, "a redacted report holds "+secret, false, strings.Contains(readFile(t, report), secret))
	}

	must(t, os.WriteFile(picture, []byte(s.output("explain", "email="+hostileValues[0], "device="+hostileValues[3], "--format", "svg")), 0o600))
	page.open(picture, 1280)
	contains(t, page.ask(text), each(hostileValues, diag.Printable)...)
	same(t, "elements made of values", "0", page.ask(intruders))
	same(t, "texts that overflow their box", "0", page.ask(`[...document.querySelectorAll('.value')].filter(value => {
		const [box, text] = [...value.children].map(part => part.getBBox())
		return text.width > box.width || text.height > box.height
	}).length`))
}
