package e2e

import (
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/idunify/idunify/internal/engine"
	"github.com/idunify/idunify/internal/run"
	"github.com/idunify/idunify/internal/testserver"
)

// runThrough does the harm while the server works on the extraction, and wants a retry and the right result.
func (s *site) runThrough(harm func()) {
	s.t.Helper()
	const pairs = 200_000
	s.exec("DROP TABLE {src}.logins", fmt.Sprintf(`CREATE TABLE {src}.logins WITH (bucketed_by = ARRAY['device'], bucket_count = 4) AS
		SELECT CAST(1 AS BIGINT) AS "time", CAST(a AS VARCHAR) AS email, CAST(a * 1000 + b AS VARCHAR) AS device
		FROM UNNEST(sequence(1, %d)) AS x (a) CROSS JOIN UNNEST(sequence(0, 199)) AS y (b)`, pairs/200))
	var once sync.Once
	var harming sync.WaitGroup
	s.engine.Intercept = func(statement engine.Statement, send func() error) error {
		if strings.HasSuffix(statement.Tag, "extract_and_merge") {
			once.Do(func() { harming.Go(func() { time.Sleep(500 * time.Millisecond); harm() }) })
		}
		return send()
	}
	summary := s.run(fullRefresh, func(o *run.Options) { o.RetryPause = run.Defaults().RetryPause })
	harming.Wait()
	contains(s.t, summary.Warnings, "is tried again")
	same(s.t, "ids and key values", "1001 201001", s.value("SELECT format('%d %d', count(DISTINCT canonical_id), count(*)) FROM {out}.person_id_lookup"))
	same(s.t, "enriched rows", fmt.Sprint(pairs), s.value("SELECT count(person_id) FROM {out}.enriched_logins"))
	same(s.t, "tables", len(s.config.Outputs())+1, len(s.tableNames()))
}

func TestALostWorkerAndARestartedCoordinatorCostARetry(t *testing.T) {
	server := ownServer(t, testserver.Options{Workers: 2, Properties: []string{"query.remote-task.max-error-duration=5s"}})
	s := newLoginsSite(t, server.URL+"/hive")
	s.runThrough(server.Workers[0].Kill)
	s.runThrough(func() {
		server.Coordinator.Kill()
		if err := server.Coordinator.Start(); err != nil {
			t.Error(err)
		}
	})
}
