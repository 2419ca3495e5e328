// Package explorer serves read-only pages on a published result: people, the report and the runs.
package explorer

import (
	"context"
	"embed"
	"errors"
	"net"
	"net/http"
	"time"

	"github.com/idunify/idunify/internal/config"
)

//go:embed assets
var assets embed.FS

// Explorer is the server for one config.
type Explorer struct {
	config     *config.Unification
	source     Source
	access     Access
	turns      *turns
	lastReport keptReport
}

// New returns an explorer. It connects to the engine anew for each request.
func New(u *config.Unification, source Source, access Access) *Explorer {
	return &Explorer{config: u, source: source, access: access, turns: newTurns()}
}

func (x *Explorer) handler() http.Handler {
	routes := http.NewServeMux()
	routes.Handle("GET /{$}", x.page((*visit).home))
	routes.Handle("GET /search", x.page((*visit).search))
	routes.Handle("GET /person", x.page((*visit).person))
	routes.Handle("GET /download", x.page((*visit).download))
	routes.Handle("GET /report", x.page((*visit).report))
	routes.Handle("GET /runs", x.page((*visit).runs))
	routes.Handle("GET /runs/{run}", x.page((*visit).run))
	routes.HandleFunc("GET /api/profile", x.serveProfile)
	routes.HandleFunc("GET /assets/", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "private, max-age=600")
		http.FileServerFS(assets).ServeHTTP(w, r)
	})
	routes.HandleFunc("GET /", func(w http.ResponseWriter, r *http.Request) {
		x.refuse(w, r, &problem{Status: http.StatusNotFound, Title: "There is no such page", Advice: "Search for a person above."})
	})
	return x.guard(routes)
}

// Serve answers until the context ends, which also cancels the requests in flight.
func (x *Explorer) Serve(ctx context.Context, listener net.Listener) error {
	const patience = 10 * time.Second
	server := &http.Server{Handler: x.handler(), ReadHeaderTimeout: patience, BaseContext: func(net.Listener) context.Context { return ctx }}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	// The wait lets cancelled queries reach the engine. A browser's spare connection is not worth all of it.
	closing, cancel := context.WithTimeout(context.WithoutCancel(ctx), 2*time.Second)
	defer cancel()
	err := server.Shutdown(closing)
	if errors.Is(err, context.DeadlineExceeded) {
		return server.Close()
	}
	return err
}
