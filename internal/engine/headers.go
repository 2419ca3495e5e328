package engine

import (
	"fmt"
	"net/http"
	"os"
	"strings"
	"sync"
)

// bearer is a token that is given, or in a file that another program renews.
type bearer struct {
	path string

	mutex sync.Mutex
	// seen holds each token that there has been, the current one last.
	seen []string
}

func newBearer(options Options) (*bearer, error) {
	b := &bearer{path: options.TokenFile}
	if options.Token != "" {
		b.seen = []string{options.Token}
	}
	_, err := b.current()
	return b, err
}

// current keeps the last token while the file is being replaced. It returns "" if there is no token to send.
func (b *bearer) current() (string, error) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	last := ""
	if len(b.seen) > 0 {
		last = b.seen[len(b.seen)-1]
	}
	if b.path == "" {
		return last, nil
	}
	text, err := os.ReadFile(b.path)
	token := strings.TrimSpace(strings.TrimPrefix(string(text), "\ufeff"))
	switch {
	case token != "" && token != last:
		b.seen = append(b.seen, token)
		return token, nil
	case last != "":
		return last, nil
	case err != nil:
		return "", err
	}
	return "", fmt.Errorf("%s is empty", b.path)
}

func (b *bearer) all() []string {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	return append([]string{}, b.seen...)
}

// coordinatorHeaders adds the token and the routing group to requests for the coordinator.
// Spooled results come from an object store, which must get neither.
type coordinatorHeaders struct {
	next         http.RoundTripper
	address      Address
	token        *bearer
	routingGroup string
}

func (c coordinatorHeaders) RoundTrip(request *http.Request) (*http.Response, error) {
	// Behind a gateway, the further pages of a query may be on another host. The client names its user only to coordinators.
	if request.Header.Get("X-Trino-User") == "" && request.Header.Get("X-Presto-User") == "" && request.URL.Hostname() != c.address.Host {
		return c.next.RoundTrip(request)
	}
	request = request.Clone(request.Context())
	if token, _ := c.token.current(); token != "" && request.URL.Scheme == "https" { // the first read has succeeded
		request.Header.Set("Authorization", "Bearer "+token)
	}
	if c.routingGroup != "" {
		request.Header.Set("X-Trino-Routing-Group", c.routingGroup)
	}
	return c.next.RoundTrip(request)
}
