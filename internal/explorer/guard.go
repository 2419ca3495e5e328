package explorer

import (
	"crypto/sha256"
	"crypto/subtle"
	"encoding/base64"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
)

// Access says who may read.
type Access struct {
	Token string
	// Hosts are the names that a request may use, besides localhost and the address that it came to.
	Hosts []string
}

// cytoscapeStyle is the one style sheet that the graph library adds to a page.
const cytoscapeStyle = ".__________cytoscape_container { position: relative; }"

// contentPolicy lets a page load only this server's scripts. The report's charts need style attributes, which can fetch nothing under it.
var contentPolicy = strings.Join([]string{
	"default-src 'none'", "script-src 'self'", "style-src " + hashSource(style) + " " + hashSource(cytoscapeStyle), "style-src-attr 'unsafe-inline'",
	"img-src data:", "form-action 'self'", "base-uri 'none'", "frame-ancestors 'none'",
}, "; ")

func hashSource(text string) string {
	sum := sha256.Sum256([]byte(text))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}

// guard passes on the requests that name this server and have the token. A token in the URL is kept in a cookie, so that no link needs it.
func (x *Explorer) guard(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy", contentPolicy)
		header.Set("Referrer-Policy", "no-referrer")
		header.Set("Cache-Control", "no-store")
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Cross-Origin-Resource-Policy", "same-origin")
		header.Set("Cross-Origin-Opener-Policy", "same-origin")
		local := r.Context().Value(http.LocalAddrContextKey).(*net.TCPAddr)
		// A browser shares cookies between the ports of a host.
		cookieName := fmt.Sprint("idunify_token_", local.Port)
		switch {
		case !x.access.allowsHost(r.Host, local.IP):
			http.Error(w, "This is not a name of the explorer. To reach it by this one, start it with --allow-host.", http.StatusForbidden)
		case x.access.isToken(r.URL.Query().Get("token")):
			http.SetCookie(w, &http.Cookie{
				Name: cookieName, Value: x.access.Token, Path: "/", HttpOnly: true, SameSite: http.SameSiteLaxMode,
				Secure: r.Header.Get("X-Forwarded-Proto") == "https",
			})
			next.ServeHTTP(w, r)
		case x.access.isToken(bearerToken(r)), slices.ContainsFunc(r.CookiesNamed(cookieName), func(c *http.Cookie) bool { return x.access.isToken(c.Value) }):
			next.ServeHTTP(w, r)
		default:
			header.Set("WWW-Authenticate", "Bearer")
			x.refuse(w, r, &problem{
				Status: http.StatusUnauthorized, Title: "This needs the explorer's token",
				Advice: "Open the link that idunify serve printed. Each start makes a new one.",
			})
		}
	})
}

// allowsHost keeps out a web page whose own name has been pointed at this machine.
func (a Access) allowsHost(hostAndPort string, local net.IP) bool {
	host := (&url.URL{Host: hostAndPort}).Hostname()
	address := net.ParseIP(host)
	isHost := func(name string) bool { return strings.EqualFold(name, host) }
	return isHost("localhost") || address.IsLoopback() || local.Equal(address) || slices.ContainsFunc(a.Hosts, isHost)
}

func (a Access) isToken(text string) bool {
	return text != "" && subtle.ConstantTimeCompare([]byte(text), []byte(a.Token)) == 1
}

func bearerToken(r *http.Request) string {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return ""
	}
	return token
}
