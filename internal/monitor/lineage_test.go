package monitor

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/idunify/idunify/internal/dataset"
	"github.com/idunify/idunify/internal/engine"
	"github.com/idunify/idunify/internal/run"
)

const secret = "hunter2"

var shop = Job{"idunify", "shop", []dataset.Dataset{{Namespace: "file", Name: "/logins.csv"}}, []dataset.Dataset{{Namespace: "trino://t:443", Name: "a.b.c"}}}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func outcomeOf(failure error) Outcome {
	summary := run.NewSummary()
	summary.RunID, summary.Mode, summary.Published = "5df6bd1f3712", "full", failure == nil
	summary.Fail(failure)
	return Outcome{Subject: Subject{"shop", "out"}, Started: time.Now(), Ended: time.Now(), Summary: summary, Err: failure}
}

func report(t *testing.T, target, apiKey string, patience time.Duration, failure error) error {
	t.Helper()
	collector, err := NewCollector(target, apiKey)
	must(t, err)
	return StartLineage(collector, shop, patience).Finish(outcomeOf(failure))
}

func TestEventsArriveInOrderWithoutTheErrorsText(t *testing.T) {
	bodies := make(chan []byte, 2)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if got := fmt.Sprintln(r.Method, r.URL, r.Header.Get("Authorization")); got != "POST /api/v1/lineage Bearer "+secret+"\n" {
			t.Errorf("the request is %s", got)
		}
		body, _ := io.ReadAll(r.Body)
		bodies <- body
		w.WriteHeader(http.StatusCreated)
	}))
	defer server.Close()
	failure := &run.TaskError{Task: "people", Err: &engine.Error{Name: "INVALID_CAST_ARGUMENT", Message: "Cannot cast 'ann@example.com'", QueryID: "q1"}}
	must(t, report(t, server.URL, secret+"\n", time.Minute, failure))

	var start, end event
	must(t, errors.Join(json.Unmarshal(<-bodies, &start), json.Unmarshal(<-bodies, &end)))
	if start.Type != "START" || end.Type != "FAIL" || start.Run.ID != end.Run.ID || end.Inputs[0] != shop.Inputs[0] || end.Outputs[0] != shop.Outputs[0] {
		t.Errorf("the events are %+v and %+v", start, end)
	}
	if got := end.Run.Facets.Error.Message; got != "the run failed; task people; query q1 INVALID_CAST_ARGUMENT" {
		t.Errorf("the message is %q", got)
	}
}

func TestABadCollectorCostsLittleTimeAndTellsNoSecret(t *testing.T) {
	for want, handler := range map[string]http.HandlerFunc{
		"connection refused": nil,
		"401 Unauthorized": func(w http.ResponseWriter, r *http.Request) {
			http.Error(w, r.Header.Get("Authorization"), http.StatusUnauthorized)
		},
		"302 Found":            func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, "/login", http.StatusFound) },
		"no valid HTTP answer": echoTheURL,
		"no answer in time": func(_ http.ResponseWriter, r *http.Request) {
			_, _ = io.Copy(io.Discard, r.Body)
			<-r.Context().Done()
		},
	} {
		t.Run(want, func(t *testing.T) {
			server := httptest.NewServer(handler)
			defer server.Close()
			if handler == nil {
				server.Close()
			}
			const patience = time.Second
			began := time.Now()
			err := report(t, strings.Replace(server.URL, "//", "//me:"+secret+"@", 1)+"/"+secret+"?key="+secret, secret, patience, nil)
			if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), secret) {
				t.Errorf("the error is %v", err)
			}
			if took := time.Since(began); took >= 2*patience {
				t.Errorf("it took %v", took)
			}
		})
	}
}

func echoTheURL(w http.ResponseWriter, r *http.Request) {
	_, _ = io.Copy(io.Discard, r.Body)
	if connection, _, err := http.NewResponseController(w).Hijack(); err == nil {
		fmt.Fprintf(connection, "%s\r\n\r\n", r.URL)
		connection.Close()
	}
}

func TestTheEndIsSentThoughTheStartWasLost(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if body, _ := io.ReadAll(r.Body); !strings.Contains(string(body), `"COMPLETE"`) {
			w.WriteHeader(http.StatusServiceUnavailable)
		}
	}))
	defer server.Close()
	if err := report(t, server.URL, "", time.Minute, nil); err == nil || !strings.HasPrefix(err.Error(), "the event START did not") {
		t.Errorf("the error is %v", err)
	}
}

func TestTargets(t *testing.T) {
	for target, want := range map[string]Collector{
		"events.jsonl": fileCollector("events.jsonl"), `C:\a@b\e.jsonl`: fileCollector(`C:\a@b\e.jsonl`), "file:///e.jsonl": fileCollector("/e.jsonl"),
		"localhost:5000": nil, "me:" + secret + "@lineage.example": nil, "http://me:1/" + secret + "@lineage.example": nil,
		"http://me:" + secret + "%zz@lineage.example": nil, "kafka://lineage.example": nil, "http://": nil,
	} {
		got, err := NewCollector(target, "")
		if got != want || (err == nil) != (want != nil) || strings.Contains(fmt.Sprint(err), secret) {
			t.Errorf("%s gives %v, %v", target, got, err)
		}
	}
	for target, want := range map[string]bool{"https://lineage.example": true, "http://localhost:1": true, "http://[::1]:1": true, "http://lineage.example": false} {
		collector, err := NewCollector(target, secret)
		must(t, err)
		if collector.(httpCollector).isPrivate() != want {
			t.Errorf("whether %s may get a key is not %v", target, want)
		}
	}
}
