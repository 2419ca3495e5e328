package e2e

import (
	"context"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/idunify/idunify/internal/diag"
)

func TestExplorerInABrowser(t *testing.T) {
	page, s := newTab(t), hostileSite(t)
	s.leaveFile()
	c := s.serve()
	must(t, chromedp.Do(page, chromedp.EmulateViewport(360, 800), chromedp.Navigate(c.link)))
	same(t, "the address", c.origin+"/", page.ask("location"))
	patient, cancel := context.WithTimeout(page, browserPatience)
	defer cancel()
	leaveBy := func(action chromedp.Action[chromedp.Void]) {
		t.Helper()
		response, err := chromedp.RunResponse(patient, action)
		must(t, err)
		same(t, "status of "+response.URL, 200, response.Status)
	}

	leaveBy(chromedp.SendKeys("input[name=q]", hostileValues[0]+kb.Enter))
	const graph = "document.getElementById('graph')._cyreg.cy"
	contains(t, page.ask("document.body.textContent"), each(hostileValues, diag.Printable)...)
	same(t, "elements made of values", "0", page.ask("document.querySelectorAll('script:not([src]), img').length"))
	same(t, "the page scrolls sideways", "false", page.ask("document.documentElement.scrollWidth > innerWidth"))
	same(t, "values drawn", "30", page.ask(graph+".nodes().length"))

	for _, key := range []struct{ pressed, changes string }{{"+", ".zoom()"}, {kb.ArrowLeft, ".pan().x"}} {
		before := page.ask(graph + key.changes)
		must(t, chromedp.Do(patient, chromedp.SendKeys("[role=application]", key.pressed)))
		same(t, "a key leaves "+key.changes, false, before == page.ask(graph+key.changes))
	}

	// The value that was searched for is chosen already. This one has a line feed.
	const other = graph + `.nodes('[text ^= "two"]')`
	placeOfOther := func() (x, y float64) {
		t.Helper()
		place, err := chromedp.Run(page, chromedp.Evaluate[[2]float64](
			`((box, node) => [box.x + node.x, box.y + node.y])(`+graph+`.container().getBoundingClientRect(), `+other+`.renderedPosition())`))
		must(t, err)
		return place[0], place[1]
	}
	page.ask(`(graph => {
		graph.container().scrollIntoView({block: 'center'})
		graph.zoom(2).center(` + other + `)
		requestAnimationFrame(() => { window.scrolled = 'yes' })
		graph.one('mouseover', 'node', () => graph.one('resize', () => { window.zoomAfterPointing = String(graph.zoom()) }))
	})(` + graph + `)`)
	page.await("window.scrolled")
	x, y := placeOfOther()
	must(t, chromedp.Do(patient, chromedp.MouseEvent(chromedp.MouseMoved, x, y)))
	same(t, "the zoom after pointing at a value", "2", page.await("window.zoomAfterPointing"))

	// A click may come before the browser has told the page of a scroll. This moves the graph, and never tells.
	page.ask("document.body.style.translate = '0 100px'")
	leaveBy(chromedp.MouseClickXY(placeOfOther()))
	same(t, "links of the chain", "2", page.ask(graph+".edges('.chain').length"))
	contains(t, page.ask("document.querySelector('#chain [data-copy]').dataset.copy"), `email,"`+hostileValues[2]+`"`)
	page.ask(`(status => new MutationObserver(() => { window.said ||= status.textContent }).observe(status, {childList: true}))(document.getElementById('status'))`)
	must(t, chromedp.Do(patient, chromedp.SendKeys("#chain button", kb.Enter)))
	same(t, "what copying says", "Copied", page.await("window.said"))
	same(t, "the chain scrolls sideways", "false", page.ask("document.documentElement.scrollWidth > innerWidth"))

	must(t, chromedp.Do(patient, chromedp.KeyEvent("/")))
	same(t, "the focus", "q", page.ask("document.activeElement.name"))
	page.mutex.Lock()
	defer page.mutex.Unlock()
	for _, request := range page.requests[1:] {
		same(t, request+" stays here, without the token", true, strings.HasPrefix(request, c.origin+"/") && !strings.Contains(request, c.token))
	}
}
