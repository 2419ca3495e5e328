package engine

import (
	"cmp"
	"context"

	"github.com/idunify/idunify/dialect"
	"github.com/idunify/idunify/internal/diag"
	"github.com/idunify/idunify/templates"
)

// findCatalog asks the server what holds the catalog's tables.
func (e *Engine) findCatalog(ctx context.Context, s *server) error {
	if err := e.useConnector(s, "plain"); err != nil {
		return err
	}
	catalogs, err := e.pairs(ctx, "catalogs", -1)
	if err != nil {
		return err
	}
	switch connector, exists := catalogs[e.Catalog]; {
	case !exists:
		return diag.Errorf("the server has no catalog %q; %s", e.Catalog, diag.Suggest(e.Catalog, sortedKeys(catalogs)))
	case connector == "hive" || connector == "iceberg":
		return e.useConnector(s, connector)
	}
	return nil
}

// ReadSession completes Target from a server's session properties, and tunes writing. Only planning and storing
// a timestamp need that, and it is among a server's slowest small queries. Call it before the engine is shared.
func (e *Engine) ReadSession(ctx context.Context) error {
	s, isServer := e.driver.(*server)
	if !isServer {
		return nil
	}
	session, err := e.pairs(ctx, "session", 1)
	if err != nil {
		return err
	}
	// Presto doesn't name a catalog's connector, so its session properties tell.
	if _, hive := session[e.Catalog+".bucket_execution_enabled"]; hive && e.Target.Connector == "plain" {
		if err := e.useConnector(s, "hive"); err != nil {
			return err
		}
	}
	if digits, ok := map[string]int{"MICROSECONDS": 6, "NANOSECONDS": 9}[session[e.Catalog+".timestamp_precision"]]; ok {
		e.Target.TimestampDigits = digits
		e.SQL = templates.For(e.Target)
	}
	return e.tune(ctx, s, session)
}

// useConnector sets the target to a connector, unless the user has named one.
func (e *Engine) useConnector(s *server, connector string) (err error) {
	if e.Target, err = dialect.New(s.address.Dialect, cmp.Or(s.options.Connector, connector)); err == nil {
		e.SQL = templates.For(e.Target)
	}
	return err
}

// pairs maps a query's first column to another; a negative position counts from the end.
func (e *Engine) pairs(ctx context.Context, template string, position int) (map[string]string, error) {
	values := map[string]string{}
	err := e.Each(ctx, SQL(e.SQL.Render(template, nil)), func(row Row) error {
		cells, err := Texts(row)
		if err == nil {
			values[cells[0].String] = cells[(position+len(cells))%len(cells)].String
		}
		return err
	})
	return values, err
}
