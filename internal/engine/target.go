package engine

import (
	"cmp"
	"context"
	"slices"

	"github.com/idunify/idunify/dialect"
	"github.com/idunify/idunify/internal/diag"
	"github.com/idunify/idunify/templates"
)

// connectorSigns tell a catalog's connector: by the server's name for it, or else by a session property that it alone has.
var connectorSigns = []struct{ connector, name, property string }{
	{"iceberg", "iceberg", "expire_snapshots_min_retention"},
	{"delta", "delta_lake", "vacuum_min_retention"},
	{"hive", "hive", "insert_existing_partitions_behavior"},
}

// findCatalog asks the server what holds the catalog's tables. Presto doesn't say, and Trino may not let the user ask.
func (e *Engine) findCatalog(ctx context.Context, s *server) error {
	if err := e.useConnector(s, "plain"); err != nil {
		return err
	}
	catalogs, err := e.pairs(ctx, e.SQL.Render("catalogs", nil), "connector_name")
	if HasName(err, "PERMISSION_DENIED") {
		e.deniesSystemTables.Store(true)
		catalogs, err = e.pairs(ctx, e.SQL.Render("show catalogs", nil), "")
	}
	if err != nil {
		return err
	}
	name, exists := catalogs[e.Catalog]
	if !exists {
		return diag.Errorf("the server has no catalog %q; %s", e.Catalog, diag.Suggest(e.Catalog, sortedKeys(catalogs)))
	}
	s.knowsConnector = name != "" || s.options.Connector != ""
	for _, sign := range connectorSigns {
		if sign.name == name {
			return e.useConnector(s, sign.connector)
		}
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
	session, err := e.pairs(ctx, e.SQL.Render("session", nil), "Value")
	if err != nil {
		return err
	}
	e.Session = session
	for _, sign := range connectorSigns {
		if _, has := session[e.Catalog+"."+sign.property]; has && !s.knowsConnector {
			if err := e.useConnector(s, sign.connector); err != nil {
				return err
			}
			break
		}
	}
	if digits, ok := map[string]int{"MICROSECONDS": 6, "NANOSECONDS": 9}[session[e.Catalog+".timestamp_precision"]]; ok && e.Target.Connector != "delta" {
		e.Target.TimestampDigits = digits
		e.SQL = templates.For(e.Target)
	}
	return e.tune(ctx, s, session)
}

// useConnector sets the target to a connector, unless the user has named one.
func (e *Engine) useConnector(s *server, connector string) error {
	target, err := dialect.New(s.address.Dialect, cmp.Or(s.options.Connector, connector))
	if err != nil {
		return err
	}
	e.Target, e.SQL = target, templates.For(target)
	return nil
}

// pairs maps a query's first column to the one of that name, or to "" if it has none.
func (e *Engine) pairs(ctx context.Context, query, column string) (map[string]string, error) {
	values := map[string]string{}
	err := e.Each(ctx, SQL(query), func(row Row) error {
		cells, err := Texts(row)
		if err != nil {
			return err
		}
		names, err := row.Columns()
		values[cells[0].String] = ""
		if i := slices.Index(names, column); i >= 0 {
			values[cells[0].String] = cells[i].String
		}
		return err
	})
	return values, err
}
