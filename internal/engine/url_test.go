package engine

import (
	"strings"
	"testing"
)

func TestURLs(t *testing.T) {
	for url, want := range map[string]Address{
		"duckdb:out/a b.duckdb":               {Dialect: "duckdb", Path: "out/a b.duckdb"},
		"trino://me@host/Hive/":               {Dialect: "trino", User: "me", Host: "host", Catalog: "hive"},
		"trino://me%40corp@[::1]:443/hive":    {Dialect: "trino", User: "me@corp", Host: "::1", Port: "443", Catalog: "hive", TLS: true},
		"presto://me@host:8443/hive?tls=true": {Dialect: "presto", User: "me", Host: "host", Port: "8443", Catalog: "hive", TLS: true},
	} {
		if got, err := ParseURL(url); got != want || err != nil {
			t.Errorf("%s gives %+v and %v", url, got, err)
		}
	}
	for url, message := range map[string]string{
		"duckdb:":                       "duckdb:FILE",
		"http://me@host/hive":           "is not valid",
		"trino://host/hive":             "needs a user",
		"trino://me@host/hive/web":      "a catalog as its whole path",
		"trino://me:pw@host/hive":       "set IDUNIFY_PASSWORD",
		"trino://me@host/hive?ssl=true": `unknown parameter "ssl"`,
		"trino://me@host/hive?tls=yes":  "true or false",
	} {
		if _, err := ParseURL(url); err == nil || !strings.Contains(err.Error(), message) {
			t.Errorf("%s gives %v", url, err)
		}
	}
}

// A password may hold any character, and so pass for any other part of a URL.
func FuzzAPasswordInAURLIsRefusedAndNeverRepeated(f *testing.F) {
	for _, seed := range []string{"", "%zz", "1/", "1?", "1#", "@", "@h/c?", "@h/c#", " \n"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, start string) {
		const secret = "s3cret"
		if _, err := ParseURL("trino://me:" + start + secret + "@host/hive"); err == nil || strings.Contains(err.Error(), secret) {
			t.Errorf("got %v", err)
		}
	})
}
