package e2e

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/base64"
	"encoding/pem"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"
	"golang.org/x/crypto/bcrypt"

	"github.com/idunify/idunify/internal/testserver"
)

func TestAnUnreachableServerIsNamed(t *testing.T) {
	s := siteBeforeNight(t, "duckdb", 1)
	port, err := testserver.FreePort()
	must(t, err)
	stdout, stderr, status := s.command("run", "--json", "--engine", fmt.Sprintf("trino://me@127.0.0.1:%d/hive", port))
	same(t, "status", 1, status)
	contains(t, stderr, fmt.Sprint("can't reach trino at 127.0.0.1:", port))
	contains(t, stdout, `"error":"can't reach`)
}

func TestASecretIsNeverSentOverPlainHTTP(t *testing.T) {
	s := siteBeforeNight(t, "hive", 1)
	t.Setenv("IDUNIFY_TOKEN", "hush-hush")
	for url, message := range map[string]string{s.url: "only sent over HTTPS", s.url + "?tls=false": "never sent over plain HTTP"} {
		_, stderr, _ := s.command("status", "--engine", url)
		contains(t, stderr, message)
	}
}

// Hive's file metastore keeps tables only in its own folder, so this takes Iceberg.
func TestSessionPropertiesAndALocationReachTheServer(t *testing.T) {
	on(t, "+ iceberg", func(t *testing.T, kind string) {
		s := siteBeforeNight(t, kind, 1)
		_, stderr, _ := s.command("run", "--session", "no_such_property=1")
		contains(t, stderr, "no_such_property")
		dir := t.TempDir()
		s.output("run", "--session", "query_max_run_time=1h", "--location", "file://"+dir)
		contains(t, s.value(`SELECT max("$path") FROM {out}.people`), dir)
	})
}

// selfSigned is a certificate for 127.0.0.1 and for a user, which is its own CA. The PEM holds its key too.
func selfSigned(t *testing.T, user string) string {
	t.Helper()
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	must(t, err)
	template := &x509.Certificate{
		Subject: pkix.Name{CommonName: user}, IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}, IsCA: true, BasicConstraintsValid: true,
		NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().Add(time.Hour),
	}
	certificate, err := x509.CreateCertificate(rand.Reader, template, template, &key.PublicKey, key)
	must(t, err)
	private, err := x509.MarshalPKCS8PrivateKey(key)
	must(t, err)
	return string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate})) + string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: private}))
}

func TestSigningIn(t *testing.T) {
	const password, signingKey = "p@ss/w:rd%", "a key that signs the tokens of this test"
	hash, err := bcrypt.GenerateFromPassword([]byte(password), 8)
	must(t, err)
	token, err := jwt.NewWithClaims(jwt.SigningMethodHS256, jwt.RegisteredClaims{Subject: "ann"}).SignedString([]byte(signingKey))
	must(t, err)
	port, err := testserver.FreePort()
	must(t, err)
	dir, files := t.TempDir(), map[string]string{
		"server.pem": selfSigned(t, "server"), "client.pem": selfSigned(t, "ann"),
		"passwords": "ann:" + strings.Replace(string(hash), "$2a$", "$2y$", 1), "jwt.key": base64.StdEncoding.EncodeToString([]byte(signingKey)),
		"password-authenticator.properties": "password-authenticator.name=file\nfile.password-file=etc/passwords",
		// Such clusters often forbid session properties too, and a run must do without its own.
		"access-control.properties": "access-control.name=file\nsecurity.config-file=etc/rules.json",
		"rules.json":                `{"system_session_properties": [{"allow": false}], "catalog_session_properties": [{"allow": false}]}`,
	}
	for name, text := range files {
		must(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	server := ownServer(t, testserver.Options{Files: files, Properties: []string{
		"http-server.https.enabled=true", fmt.Sprint("http-server.https.port=", port),
		"http-server.https.keystore.path=etc/server.pem", "http-server.https.truststore.path=etc/client.pem",
		"http-server.authentication.type=CERTIFICATE,PASSWORD,JWT", "http-server.authentication.jwt.key-file=etc/jwt.key",
		"http-server.authentication.certificate.user-mapping.pattern=CN=(.*)",
		"http-server.authentication.allow-insecure-over-http=true", "internal-communication.shared-secret=test",
	}})
	s := newLoginsSite(t, server.URL+"/hive")
	trusting := []string{"--ca-file", filepath.Join(dir, "server.pem")}
	for _, c := range []struct {
		password, token string
		flags           []string
		command, wanted string
	}{
		{password, "", trusting, "run", "Published"},
		{"", token, trusting, "status", "incremental"},
		{"", "", append(trusting, "--client-cert", filepath.Join(dir, "client.pem")), "status", "incremental"},
		{password, "", append(trusting, "--session", "query_max_run_time=1h"), "status", "Cannot set system session property"},
		{password, "", nil, "status", "pass --ca-file"},
		{"", "", trusting, "status", "it wants credentials"},
		{"wr0ng-secret", "", trusting, "run", "the password in IDUNIFY_PASSWORD is wrong"},
		{"", token + "x", trusting, "run", "the token in IDUNIFY_TOKEN is wrong"},
	} {
		t.Setenv("IDUNIFY_PASSWORD", c.password)
		t.Setenv("IDUNIFY_TOKEN", c.token)
		stdout, stderr, _ := s.command(c.command, append(c.flags, "--engine", fmt.Sprintf("trino://ann@127.0.0.1:%d/hive", port))...)
		contains(t, stdout+stderr, c.wanted)
		if secret := c.password + c.token; secret != "" && strings.Contains(stdout+stderr, secret) {
			t.Errorf("the secret is in the output: %s%s", stdout, stderr)
		}
	}
}
