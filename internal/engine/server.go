package engine

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"database/sql"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/trinodb/trino-go-client/trino"

	"github.com/idunify/idunify/internal/diag"
)

const (
	reachTimeout   = 8 * time.Second
	requestRetries = 30 * time.Second
	// noQueryTimeout replaces the client's ten hours: the server has limits of its own.
	noQueryTimeout = 365 * 24 * time.Hour
)

func openServer(ctx context.Context, address Address, options Options) (*Engine, error) {
	secret := options.Password != "" || options.Token != "" || options.TokenFile != "" || len(options.ExtraCredentials) > 0 ||
		options.Kerberos.enabled() || options.ClientCert != ""
	switch {
	case secret && address.noTLS:
		return nil, diag.Errorf("credentials are never sent over plain HTTP; remove tls=false from the engine URL, or unset them")
	case options.Password != "" && options.Token != "":
		return nil, diag.Errorf("IDUNIFY_PASSWORD and IDUNIFY_TOKEN are both set; keep one")
	case options.TokenFile != "" && options.Password+options.Token != "":
		return nil, diag.Errorf("--token-file is given, and IDUNIFY_PASSWORD or IDUNIFY_TOKEN is set; keep one")
	case options.MemoryLimit != "":
		return nil, diag.Errorf("--memory-limit is for DuckDB; on a server, set a limit with --session")
	}
	address.TLS = address.TLS || secret || options.CAFile != ""
	token, err := newBearer(options)
	if err != nil {
		return nil, diag.Errorf("--token-file: %v", err)
	}
	config, base, err := clientConfig(address, options, token)
	if err != nil {
		return nil, err
	}
	connector, err := trino.NewConnector(config)
	server := &server{address: address, options: options, transport: config.HTTPClient, base: base, token: token}
	if err != nil {
		return nil, diag.Errorf("the connection settings are not valid: %s", server.redact(err.Error()))
	}
	if err := reach(ctx, config.HTTPClient, base); err != nil {
		return nil, fmt.Errorf("can't reach %s at %s: %w", address.Dialect, address.HostPort(), err)
	}
	e := &Engine{Catalog: address.Catalog, db: sql.OpenDB(connector), driver: server, log: options.Log}
	if err = e.findCatalog(ctx, server); err == nil && !options.SkipSession {
		err = e.ReadSession(ctx)
	}
	if err != nil {
		return nil, errors.Join(err, e.Close())
	}
	return e, nil
}

// clientConfig also returns the server's URL without the user.
func clientConfig(address Address, options Options, token *bearer) (*trino.Config, string, error) {
	location := url.URL{Scheme: "http", Host: address.HostPort()}
	if address.TLS {
		location.Scheme = "https"
	}
	base := location.String()
	location.User = url.User(address.User)
	if options.Password != "" {
		location.User = url.UserPassword(address.User, options.Password)
	}
	files := trino.Config{ServerURI: base, SSLClientCertPath: options.ClientCert}
	if options.ClientCert != "" {
		files.SSLClientKeyPath = cmp.Or(options.ClientKey, options.ClientCert)
	}
	tlsConfig, err := files.TLSConfig()
	if err == nil && options.CAFile != "" {
		tlsConfig = cmp.Or(tlsConfig, &tls.Config{})
		tlsConfig.RootCAs, err = systemRootsWith(options.CAFile)
	}
	if err != nil {
		return nil, "", diag.Errorf("can't use the TLS files: %v", err)
	}
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.TLSClientConfig, transport.MaxIdleConnsPerHost = tlsConfig, 16
	client := &http.Client{Transport: coordinatorHeaders{transport, address, token, options.RoutingGroup}}
	if address.Dialect == "presto" {
		client.Transport = prestoProtocol{client.Transport}
	}
	kerberos := options.Kerberos
	return &trino.Config{
		ServerURI: location.String(), Source: "idunify", Catalog: address.Catalog, TimeZone: "UTC",
		SessionProperties: options.Session, HTTPClient: client,
		ExtraCredentials: options.ExtraCredentials, ClientTags: options.ClientTags, Roles: roles(options.Role),
		QueryTimeout: new(noQueryTimeout), RequestRetryTimeout: new(requestRetries),
		KerberosEnabled: kerberos.enabled(), KerberosPrincipal: kerberos.Principal, KerberosRealm: kerberos.Realm,
		KerberosKeytabPath: kerberos.Keytab, KerberosCredentialCachePath: kerberos.CredentialCache,
		KerberosConfigPath: kerberos.Config, KerberosRemoteServiceName: kerberos.Service,
	}, base, nil
}

// systemRootsWith keeps the system's roots, since spooled results come from an object store with a public certificate.
func systemRootsWith(caFile string) (*x509.CertPool, error) {
	pem, err := os.ReadFile(caFile)
	if err != nil {
		return nil, err
	}
	roots, err := x509.SystemCertPool()
	if err != nil {
		roots = x509.NewCertPool()
	}
	if !roots.AppendCertsFromPEM(pem) {
		return nil, fmt.Errorf("%s holds no PEM certificate", caFile)
	}
	return roots, nil
}

func roles(role string) map[string]string {
	catalog, name, isCatalogs := strings.Cut(role, "=")
	switch {
	case role == "":
		return nil
	case isCatalogs:
		return map[string]string{catalog: name}
	}
	return map[string]string{"system": role}
}

// reach fails fast where the client would retry a wrong address for a long time. Any reply will do.
func reach(ctx context.Context, client *http.Client, base string) error {
	ctx, cancel := context.WithTimeoutCause(ctx, reachTimeout, fmt.Errorf("no answer in %v", reachTimeout))
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, base+"/v1/info", nil)
	if err != nil {
		return err
	}
	direct := *client
	direct.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	response, err := direct.Do(request)
	var untrusted *tls.CertificateVerificationError
	switch {
	case err == nil:
		return response.Body.Close()
	case errors.As(err, &untrusted):
		return fmt.Errorf("%w; if a private CA signed it, pass --ca-file", untrusted)
	case errors.Is(err, http.ErrSchemeMismatch):
		return errors.New("it speaks plain HTTP, and credentials are only sent over HTTPS")
	}
	return errors.Unwrap(err)
}

func statusText(code int) string { return strconv.Itoa(code) + " " + http.StatusText(code) }
