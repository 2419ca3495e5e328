package engine

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"strings"
)

// prestoProtocol lets Trino's client talk to Presto, which has other header names and column signatures.
type prestoProtocol struct{ next http.RoundTripper }

func (p prestoProtocol) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	request.Header = renameHeaders(request.Header, "X-Trino-", "X-Presto-")
	response, err := p.next.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	response.Header = renameHeaders(response.Header, "X-Presto-", "X-Trino-")
	body, err := io.ReadAll(response.Body)
	_ = response.Body.Close() // it has been read
	if err != nil {
		return nil, err
	}
	body = simplifyColumns(body)
	response.Body, response.ContentLength = io.NopCloser(bytes.NewReader(body)), int64(len(body))
	return response, nil
}

func renameHeaders(header http.Header, from, to string) http.Header {
	renamed := http.Header{}
	for name, values := range header {
		if rest, ok := strings.CutPrefix(name, from); ok {
			name = to + rest
		}
		renamed[name] = values
	}
	return renamed
}

// simplifyColumns drops the arguments of each column's type, which idunify never needs: it selects only
// texts, integers and booleans. The data stays raw, so that a bigint keeps its digits.
func simplifyColumns(body []byte) []byte {
	var (
		page    map[string]json.RawMessage
		columns []struct {
			Name      string `json:"name"`
			Type      string `json:"type"`
			Signature struct {
				RawType string `json:"rawType"`
			} `json:"typeSignature"`
		}
	)
	if json.Unmarshal(body, &page) != nil || json.Unmarshal(page["columns"], &columns) != nil {
		return body
	}
	page["columns"], _ = json.Marshal(columns) // what was just decoded can be encoded
	body, _ = json.Marshal(page)
	return body
}
