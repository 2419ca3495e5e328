package engine

import (
	"net"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/idunify/idunify/internal/diag"
)

// Options is all of a connection that the URL doesn't say.
type Options struct {
	Password, Token               string
	CAFile, ClientCert, ClientKey string
	// TokenFile holds a token, and is read again for each request.
	TokenFile string
	// ExtraCredentials are secrets that the server passes on to its connectors.
	ExtraCredentials map[string]string
	// Role is NAME, or CATALOG=NAME for a catalog's own role.
	Role, RoutingGroup string
	ClientTags         []string
	// ReaderPatience is how long a writer waits for the readers of a DuckDB file; 0 for the default.
	ReaderPatience time.Duration
	Kerberos       Kerberos
	Session        map[string]string
	// Connector overrides what the server says of its catalog.
	Connector   string
	MemoryLimit string
	// ReadOnly lets several processes open one DuckDB file.
	ReadOnly bool
	// SkipSession leaves it to the caller to call ReadSession, if it turns out to need it.
	SkipSession bool
	// Log is told of every statement, from several goroutines.
	Log func(Sent)
}

// Kerberos is used if Principal or CredentialCache is set.
type Kerberos struct {
	Principal, Realm, Keytab, CredentialCache, Config, Service string
}

func (k Kerberos) enabled() bool { return k.Principal != "" || k.CredentialCache != "" }

// Address is a parsed engine URL.
type Address struct {
	Dialect                   string
	Path                      string // of a DuckDB file
	User, Host, Port, Catalog string
	TLS                       bool
	// noTLS is an explicit ?tls=false.
	noTLS bool
}

const urlForms = "write duckdb:FILE, trino://user@host:port/catalog or presto://user@host:port/catalog"

// ParseURL reads an engine URL. Its errors never repeat the URL, which may hold a secret by mistake.
func ParseURL(text string) (Address, error) {
	if path, ok := strings.CutPrefix(text, "duckdb:"); ok {
		path = strings.TrimPrefix(path, "//")
		if path == "" || strings.ContainsAny(path, "?\x00") {
			return Address{}, diag.Errorf("a DuckDB URL is duckdb:FILE, and takes no parameters")
		}
		return Address{Dialect: "duckdb", Path: path}, nil
	}
	parsed, err := url.Parse(text)
	if err != nil || parsed.Scheme != "trino" && parsed.Scheme != "presto" || parsed.Hostname() == "" {
		return Address{}, diag.Errorf("the engine URL is not valid; %s", urlForms)
	}
	address := Address{
		Dialect: parsed.Scheme, User: parsed.User.Username(), Host: parsed.Hostname(), Port: parsed.Port(),
		Catalog: strings.ToLower(strings.Trim(parsed.Path, "/")),
	}
	if _, has := parsed.User.Password(); has || strings.Contains(parsed.Path+parsed.Fragment, "@") {
		return Address{}, diag.Errorf("the engine URL must not hold a password; set IDUNIFY_PASSWORD instead")
	}
	if address.User == "" || address.Catalog == "" || strings.Contains(address.Catalog, "/") || parsed.Fragment != "" {
		return Address{}, diag.Errorf("the engine URL needs a user, and a catalog as its whole path; %s", urlForms)
	}
	return address, address.readParameters(parsed.RawQuery)
}

func (a *Address) readParameters(query string) error {
	parameters, err := url.ParseQuery(query)
	if err != nil || strings.Contains(query, "@") {
		return diag.Errorf("the engine URL's parameters are not valid; the only one is tls=true")
	}
	a.TLS = a.Port == "443"
	for name, values := range parameters {
		if name != "tls" {
			return diag.Errorf("the engine URL has an unknown parameter %q; the only one is tls=true, and secrets go in IDUNIFY_PASSWORD or IDUNIFY_TOKEN", name)
		}
		a.TLS, err = strconv.ParseBool(values[len(values)-1])
		if err != nil {
			return diag.Errorf("tls in the engine URL must be true or false")
		}
		a.noTLS = !a.TLS
	}
	return nil
}

// HostPort is the server's address. It defaults to the port of the scheme that the servers ship with.
func (a Address) HostPort() string {
	switch {
	case a.Port != "":
		return net.JoinHostPort(a.Host, a.Port)
	case a.TLS:
		return net.JoinHostPort(a.Host, "443")
	}
	return net.JoinHostPort(a.Host, "8080")
}
