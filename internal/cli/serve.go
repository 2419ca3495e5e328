package cli

import (
	"context"
	"crypto/rand"
	"fmt"
	"net"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/engine"
	"github.com/idunify/idunify/internal/explain"
	"github.com/idunify/idunify/internal/explorer"
	"github.com/idunify/idunify/internal/layout"
	"github.com/idunify/idunify/internal/published"
)

func (a *app) serveCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "serve CONFIG", Short: "Look people up in a browser",
		Long: "Serve a read-only explorer of the result, until Ctrl-C. It shows personal data, so it needs the token\n" +
			"in the link that it prints, and only this machine can reach it unless --listen says otherwise.",
		Example: "  idunify serve unify.yml\n  idunify serve unify.yml --port 9000 --allow-host people.internal.example",
	}
	port := command.Flags().Uint16("port", 8421, "the port; 0 takes a free one")
	address := command.Flags().String("listen", "127.0.0.1", "the `ADDRESS` to listen on")
	hosts := command.Flags().StringSlice("allow-host", nil, "further host `NAMES` under which it is reached, such as a proxy's")
	return a.configCommand(command, func(ctx context.Context, u *config.Unification, _ []string) error {
		source, err := a.explorerSource(u)
		if err != nil {
			return err
		}
		listener, err := new(net.ListenConfig).Listen(ctx, "tcp", net.JoinHostPort(*address, strconv.Itoa(int(*port))))
		if err != nil {
			return fmt.Errorf("%w; choose another --port or --listen", err)
		}
		bound, token := listener.Addr().(*net.TCPAddr), rand.Text()
		if !bound.IP.IsLoopback() {
			fmt.Fprintln(a.stderr, "warning: other machines can reach the explorer, and it speaks plain HTTP; put a proxy with TLS before it")
		}
		host := *address
		if bound.IP.IsUnspecified() {
			host = "localhost"
		}
		fmt.Fprintf(a.stderr, "Serving %s until Ctrl-C. Anyone with this link can read its personal data:\n", u.Name)
		fmt.Fprintf(a.stdout, "http://%s/?token=%s\n", net.JoinHostPort(host, strconv.Itoa(bound.Port)), token)
		return explorer.New(u, source, explorer.Access{Token: token, Hosts: append(*hosts, host)}).Serve(ctx, listener)
	})
}

// explorerSource does not connect, so that the explorer starts during a run and while the engine is down.
func (a *app) explorerSource(u *config.Unification) (explorer.Source, error) {
	address, err := engine.ParseURL(a.engineURL())
	return explorer.Source{
		IsFile: address.Dialect == "duckdb",
		Open: func(ctx context.Context, work func(*engine.Engine, layout.Schema) error) error {
			return a.withPublished(ctx, u, work)
		},
		Pins: func(ctx context.Context, result *published.Result) (explain.Pins, error) {
			return a.readPins(ctx, u, result)
		},
	}, err
}
