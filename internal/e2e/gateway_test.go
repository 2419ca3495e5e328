package e2e

import (
	"bytes"
	"encoding/pem"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/idunify/idunify/internal/engine"
)

// gateway stands before the real server, over HTTPS. It may reword each statement, and keeps the headers of the last.
type gateway struct {
	url, caFile string
	mutex       sync.Mutex
	headers     http.Header
}

func newGateway(t *testing.T, serverURL string, reword *strings.Replacer) *gateway {
	t.Helper()
	behind, err := url.Parse(serverURL)
	must(t, err)
	g := &gateway{caFile: filepath.Join(t.TempDir(), "ca.pem")}
	var server *httptest.Server
	server = httptest.NewTLSServer(&httputil.ReverseProxy{
		Rewrite: func(request *httputil.ProxyRequest) {
			request.SetURL(&url.URL{Scheme: "http", Host: behind.Host})
			request.Out.Header.Del("Authorization")
			request.Out.Header.Del("Accept-Encoding")
			if request.In.Method != http.MethodPost {
				return
			}
			sql, _ := io.ReadAll(request.In.Body)
			reworded := reword.Replace(string(sql))
			request.Out.Body, request.Out.ContentLength = io.NopCloser(strings.NewReader(reworded)), int64(len(reworded))
			g.mutex.Lock()
			defer g.mutex.Unlock()
			g.headers = request.In.Header.Clone()
		},
		ModifyResponse: func(response *http.Response) error {
			body, err := io.ReadAll(response.Body)
			body = bytes.ReplaceAll(body, []byte("http://"+behind.Host), []byte(server.URL))
			response.Body, response.ContentLength = io.NopCloser(bytes.NewReader(body)), int64(len(body))
			response.Header.Del("Content-Length")
			return err
		},
	})
	t.Cleanup(server.Close)
	must(t, os.WriteFile(g.caFile, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}), 0o600))
	g.url = strings.Replace(serverURL, behind.Host, strings.TrimPrefix(server.URL, "https://"), 1)
	return g
}

func TestANewerTrinosIcebergIsNotTakenForHive(t *testing.T) {
	on(t, "iceberg", func(t *testing.T, kind string) {
		const catalogs = "SELECT * FROM system.metadata.catalogs"
		const session = `SELECT * FROM (VALUES ('iceberg.bucket_execution_enabled', 'true'), ('iceberg.expire_snapshots_min_retention', '7d')) AS t ("Name", "Value")`
		for _, answer := range []string{"SELECT *, 'OPERATIONAL' AS state FROM system.metadata.catalogs", "SELECT catalog_name FROM system.metadata.catalogs"} {
			g := newGateway(t, engineURL(t, kind), strings.NewReplacer(catalogs, answer, "SHOW SESSION", session))
			e, err := engine.Open(t.Context(), g.url, engine.Options{CAFile: g.caFile})
			must(t, err)
			same(t, "connector", "iceberg", e.Target.Connector)
			must(t, e.Close())
		}
	})
}

func TestConnectionSettingsReachTheServer(t *testing.T) {
	on(t, "memory", func(t *testing.T, kind string) {
		g, tokenFile := newGateway(t, engineURL(t, kind), strings.NewReplacer()), filepath.Join(t.TempDir(), "token")
		must(t, os.WriteFile(tokenFile, []byte("first-token\n"), 0o600))
		e, err := engine.Open(t.Context(), g.url, engine.Options{
			CAFile: g.caFile, TokenFile: tokenFile, SkipSession: true, Role: "hive=ALL", RoutingGroup: "etl",
			ClientTags: []string{"nightly", "big"}, ExtraCredentials: map[string]string{"s3": "hush-hush"},
		})
		must(t, err)
		defer e.Close()
		for header, want := range map[string]string{
			"Authorization": "Bearer first-token", "X-Trino-Routing-Group": "etl", "X-Trino-Client-Tags": "nightly,big",
			"X-Trino-Extra-Credential": "s3=hush-hush", "X-Trino-Role": "hive=ALL",
		} {
			same(t, header, want, g.headers.Get(header))
		}
		must(t, os.WriteFile(tokenFile, []byte("second-token"), 0o600))
		_, err = engine.Value[string](t.Context(), e, engine.SQL("SELECT CAST(fail('first-token second-token hush-hush') AS VARCHAR)"))
		contains(t, err, "*** *** ***")
		same(t, "the renewed token", "Bearer second-token", g.headers.Get("Authorization"))
	})
}
