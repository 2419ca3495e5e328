package monitor

import (
	"bytes"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"os"
	"regexp"
	"strings"

	"github.com/idunify/idunify/internal/diag"
	"github.com/idunify/idunify/internal/safefile"
)

// Collector takes OpenLineage events. Its String holds no secret.
type Collector interface {
	fmt.Stringer
	deliver(ctx context.Context, event []byte) error
}

// looksLikeURL matches a text with a scheme, and also host:port and user:password@host, whose scheme was forgotten.
var looksLikeURL = regexp.MustCompile(`://|^[^/\\]+:(\d+($|[/?])|[^/\\].*@)`)

// NewCollector reads an HTTP URL or a file's path. Its errors never repeat the text, which may hold a secret.
func NewCollector(target, apiKey string) (Collector, error) {
	if path, isFile := strings.CutPrefix(target, "file://"); isFile || !looksLikeURL.MatchString(target) {
		return fileCollector(path), nil
	}
	address, err := url.Parse(target)
	// With an @ in the path, a password's unescaped slash has made the user name pass for the host.
	if err != nil || address.Scheme != "http" && address.Scheme != "https" || address.Hostname() == "" ||
		strings.Contains(address.Path+address.RawQuery+address.Fragment, "@") {
		return nil, diag.Errorf("--openlineage must be http://HOST:PORT, https://HOST/PATH or a file; write an @ or a password's / as %%40 or %%2F")
	}
	if strings.Trim(address.Path, "/") == "" {
		address.Path = "/api/v1/lineage"
	}
	return httpCollector{address, strings.TrimSpace(apiKey)}, nil
}

// HoldsCredentials reports whether a collector's URL has a user or parameters, where keys are put.
func HoldsCredentials(collector Collector) bool {
	server, isServer := collector.(httpCollector)
	return isServer && (server.url.User != nil || server.url.RawQuery != "")
}

// FileOf is the path of the file that a collector appends to, or "" for a server.
func FileOf(collector Collector) string {
	path, _ := collector.(fileCollector)
	return string(path)
}

// fileCollector appends a line for each event.
type fileCollector string

func (path fileCollector) String() string { return string(path) }

func (path fileCollector) deliver(_ context.Context, event []byte) error {
	file, err := os.OpenFile(string(path), os.O_WRONLY|os.O_CREATE|os.O_APPEND, safefile.Ordinary)
	if err != nil {
		return err
	}
	_, err = file.Write(event)
	return errors.Join(err, file.Close())
}

type httpCollector struct {
	url    *url.URL
	apiKey string
}

func (c httpCollector) String() string { return c.url.Scheme + "://" + c.url.Host }

func (c httpCollector) isPrivate() bool {
	return c.url.Scheme == "https" || c.url.Hostname() == "localhost" || net.ParseIP(c.url.Hostname()).IsLoopback()
}

func (c httpCollector) deliver(ctx context.Context, event []byte) error {
	if (c.apiKey != "" || c.url.User != nil) && !c.isPrivate() {
		return errors.New("a password or an API key is sent to another machine only over https")
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, c.url.String(), bytes.NewReader(event))
	if err != nil {
		return withoutSecrets(err)
	}
	request.Close = true // the next event may be hours away
	request.Header.Set("Content-Type", "application/json")
	if c.apiKey != "" {
		request.Header.Set("Authorization", "Bearer "+c.apiKey)
	}
	// A redirect that is followed turns into a GET, which succeeds and delivers nothing.
	client := http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	response, err := client.Do(request)
	if err != nil {
		return withoutSecrets(err)
	}
	defer response.Body.Close()
	if response.StatusCode >= http.StatusMultipleChoices {
		return fmt.Errorf("it answered %d %s", response.StatusCode, http.StatusText(response.StatusCode))
	}
	return nil
}

// withoutSecrets keeps only the errors that quote neither the URL nor the answer, which may echo the request.
func withoutSecrets(err error) error {
	if errors.Is(err, context.DeadlineExceeded) {
		return errNoAnswer
	}
	if network, ok := errors.AsType[*net.OpError](err); ok {
		return network
	}
	if certificate, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return certificate
	}
	return errors.New("no valid HTTP answer; check the scheme, the port and the API key")
}
