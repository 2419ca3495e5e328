package e2e

import (
	"bufio"
	"encoding/json"
	"fmt"
	"html"
	"io"
	"net"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
)

// explorerClient is a browser without scripts, before a `serve` in a process of its own.
type explorerClient struct {
	t                   *testing.T
	link, origin, token string
	http.Client
}

// serve starts the explorer, which must end well on Ctrl-C.
func (s *site) serve(more ...string) *explorerClient {
	s.t.Helper()
	process := exec.Command(os.Args[0], s.args("serve", append(more, "--port", "0"))...)
	process.Env = append(os.Environ(), "IDUNIFY_TEST_AS_MAIN=1")
	output, err := process.StdoutPipe()
	must(s.t, err)
	must(s.t, process.Start())
	s.t.Cleanup(func() {
		must(s.t, process.Process.Signal(os.Interrupt))
		must(s.t, process.Wait())
	})
	link, err := bufio.NewReader(output).ReadString('\n')
	must(s.t, err)
	c := &explorerClient{t: s.t, link: strings.TrimSpace(link)}
	c.origin, c.token, _ = strings.Cut(c.link, "/?token=")
	c.Jar, err = cookiejar.New(nil)
	must(s.t, err)
	return c
}

// leaveFile closes the test's own connection, which on DuckDB keeps other processes out.
func (s *site) leaveFile() {
	s.t.Helper()
	must(s.t, s.engine.Close())
}

// send requires a status, and returns the body as it came.
func (c *explorerClient) send(status int, method, path string, header http.Header) (string, http.Header) {
	c.t.Helper()
	request, err := http.NewRequestWithContext(c.t.Context(), method, c.origin+path, nil)
	must(c.t, err)
	request.Header, request.Host = header, header.Get("Host")
	response, err := c.Do(request)
	must(c.t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	must(c.t, err)
	if response.StatusCode != status {
		c.t.Fatalf("%s %s gave %d, not %d:\n%s", method, path, response.StatusCode, status, textOf(string(body)))
	}
	return string(body), response.Header
}

func (c *explorerClient) get(status int, path string) string {
	c.t.Helper()
	body, _ := c.send(status, "GET", path, http.Header{"Authorization": {"Bearer " + c.token}})
	return body
}

var markup = regexp.MustCompile(`(?s)<head>.*</head>|<[^>]*>`)

func textOf(page string) string {
	return html.UnescapeString(strings.Join(strings.Fields(markup.ReplaceAllString(page, "")), " "))
}

func (c *explorerClient) text(status int, path string) string {
	c.t.Helper()
	return textOf(c.get(status, path))
}

// linkTo is the first link of a page that starts with a prefix.
func (c *explorerClient) linkTo(prefix, path string) string {
	c.t.Helper()
	page := c.get(200, path)
	contains(c.t, page, `href="`+prefix)
	_, rest, _ := strings.Cut(page, `href="`+prefix)
	rest, _, _ = strings.Cut(rest, `"`)
	return prefix + html.UnescapeString(rest)
}

func TestExplorerOnEveryEngine(t *testing.T) {
	on(t, "duckdb + hive", func(t *testing.T, kind string) {
		s, earlier := profileSite(t, kind)
		printed, ann := s.output("profile", "email=ann", "--rows", "--whole-group", "--json"), s.profile("email=ann").ID
		s.leaveFile()
		c := s.serve()

		var want, got record
		must(t, json.Unmarshal([]byte(printed), &want))
		must(t, json.Unmarshal([]byte(c.get(200, "/api/profile?key=email&value=ANN&rows=true&whole_group=true")), &got))
		same(t, "the API's profile", want, got)
		contains(t, c.get(200, "/api/profile?key=plain_id&value="+ann), `"id_name":"plain_id"`)
		contains(t, c.get(404, "/api/profile?key=email&value=zed"), `"error":"Nobody was found"`, "never seen")
		contains(t, c.get(400, "/api/profile?key=emial&value=ann"), "did you mean")
		contains(t, c.get(400, "/api/profile"), "name a person")

		contains(t, c.text(200, "/"), "Find a person", "People4")
		contains(t, c.text(200, "/search?q=+O'B+"), "person_id "+ann, "Key values 4", "email o'b", "device till shared with others",
			"Recent rows 6", `page /b\x1b[2J`, "merge "+earlier[0]+" → this id")
		contains(t, c.text(200, "/search?q="+earlier[0]), "The id "+earlier[0]+" was merged into this one")
		contains(t, c.text(404, "/search?of=plain_id&q="+earlier[1]), "It once was an id", "merge → ")
		contains(t, c.text(404, "/search?q=till"), "Too many people share this value", "See who used it last")
		contains(t, c.text(404, "/person?key=email&value=zed"), "Nobody was found", "no row of the last run held it")

		person := "/person?id=" + ann
		contains(t, html.UnescapeString(c.get(200, person)), `"edges":[{"from":0,"to":2,"tables":["logins"]},{"from":1,"to":2,"tables":["logins"]},{"from":1,"to":3,"tables":["logins"]}]`)
		chain := c.get(200, person+"&from=email=ann&to=device=d2")
		contains(t, textOf(chain), "email ann 1 row of logins at 1970-01-01 00:00 device d1 1 row of logins at 1970-01-01 00:00 email o'b", "would have 2 of the values")
		contains(t, chain, "data-copy=\"key,value,person\nemail,ann,email:ann\ndevice,d2,device:d2\n\"")
		contains(t, c.text(200, person+"&from=email=ann&to=email=cy"), "No chain joins them", "email cy belongs to")
		c.get(400, person+"&from=email=ann&to=nonsense")

		contains(t, c.get(409, "/api/profile?rows=true&id="+ann), `"error":"This may be several people"`, "email,o'b,email:o'b", "whole_group=true")
		refusal := c.get(409, c.linkTo("/download?", person))
		contains(t, textOf(refusal), `2 values of email: email "ann", email "o'b"`, "email,ann,email:ann")
		whole := html.UnescapeString(regexp.MustCompile(`/api/profile[^"]*`).FindString(refusal))
		contains(t, c.get(200, whole), `"page":"/a"`)
		contains(t, c.get(200, c.linkTo("/api/profile?", "/person?key=email&value=cy")), `"rows":{"logins":[{"time":1,"email":"cy"`)
		contains(t, c.get(200, "/download?key=email&value=cy"), `"rows":{"logins":[{"time":1,"email":"cy"`)

		contains(t, c.text(200, c.linkTo("/person?", "/report")), "person_id "+ann)
		contains(t, c.text(200, c.linkTo("/person?", c.linkTo("/runs/", "/runs"))), "was merged into this one")
		contains(t, c.text(404, "/runs/nope"), "There is no such run")
		contains(t, c.text(404, "/nope"), "There is no such page")
	})
}

func TestExplorerAnswersOnlyItsOwnNameAndToken(t *testing.T) {
	s := newLoginsSite(t, engineURL(t, "duckdb"))
	s.leaveFile()
	c := s.serve("--allow-host", "people.example")
	contains(t, c.origin, "http://127.0.0.1:")
	for _, path := range []string{"/", "/?token=wrong", "/?token=", "/report", "/assets/page.js", "/api/profile?key=email&value=a", "/nope"} {
		body, _ := c.send(401, "GET", path, http.Header{"Authorization": {"Bearer wrong"}})
		contains(t, body, "token")
		same(t, "a stranger learns the keys", false, strings.Contains(body, "email"))
	}
	for host, status := range map[string]int{"elsewhere.example": 403, "127.0.0.1.example": 403, "localhost:9000": 200, "People.Example": 200} {
		c.send(status, "GET", "/", http.Header{"Host": {host}, "Authorization": {"Bearer " + c.token}})
	}

	body, header := c.send(200, "GET", "/?token="+c.token, http.Header{})
	same(t, "the page holds the token", false, strings.Contains(body, c.token))
	contains(t, header, "default-src 'none'; script-src 'self';", "no-referrer", "no-store", "HttpOnly")
	c.send(200, "GET", "/runs", http.Header{})
	c.send(405, "POST", "/runs", http.Header{})
}

func TestExplorerLetsARunThroughAndSaysWhatIsAmiss(t *testing.T) {
	s := siteBeforeNight(t, "duckdb", 1)
	crowd := []row{at(1, "twin", "x"), at(1, "other", "twin")}
	for i := range 400 {
		crowd = append(crowd, at(1, "crowd", fmt.Sprint("c", i)))
	}
	s.exec("INSERT INTO {src}.logins " + s.selectRows([]string{"email", "device"}, crowd))
	c := s.serve()
	contains(t, c.text(503, "/search?q=crowd"), "A run is under way")
	contains(t, c.get(503, "/api/profile?key=email&value=crowd"), `"error":"A run is under way"`)

	s.leaveFile()
	contains(t, c.text(503, "/search?q=crowd"), "The result is not there yet", "run first: idunify run")
	_, stderr, status := s.call("run", "--reader-timeout=1ms")
	same(t, "the run's status: "+stderr, 0, status)
	contains(t, c.text(200, "/search?q=twin"), "2 people match", "As email", "As device")
	contains(t, c.text(200, "/search?q="+url.QueryEscape("device=twin")), "email other")
	contains(t, c.text(200, "/person?key=email&value=crowd&from=device=c1&to=device=c99"), "This group is too large to draw", "the first 300 of 401", "device,c99,device:c99")
}

func TestExplorerSaysThatTheEngineIsDown(t *testing.T) {
	s := newLoginsSite(t, engineURL(t, "duckdb"))
	broken, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	defer broken.Close()
	go func() {
		for connection, err := broken.Accept(); err == nil; connection, err = broken.Accept() {
			connection.Close()
		}
	}()
	c := s.serve("--engine", "trino://test@"+broken.Addr().String()+"/hive")
	contains(t, c.text(503, "/search?q=a"), "The engine can't be reached", broken.Addr().String())
}
