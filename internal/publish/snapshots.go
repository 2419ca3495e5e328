package publish

import "time"

// DefaultKeepSnapshots is the least that a Trino allows unless it is told otherwise.
const DefaultKeepSnapshots = 7 * 24 * time.Hour

// Expire removes a table's versions that are older than some time. Thoroughly, it also looks for files that no version names.
// It returns nothing where tables have no versions.
func (p Publisher) Expire(name string, keep time.Duration, thoroughly bool) []string {
	data := struct {
		Table, Schema, Name string
		Seconds             int64
	}{p.Schema.Table(name), p.Schema.Name, name, int64(keep.Seconds())}
	switch {
	case p.Can.ExpireSnapshots && thoroughly:
		return []string{p.SQL.Render("expire snapshots", data), p.SQL.Render("remove orphan files", data)}
	case p.Can.ExpireSnapshots:
		return []string{p.SQL.Render("expire snapshots", data)}
	case p.Can.Vacuum && p.Can.ReplaceTable: // otherwise a table is dropped, with all its files, to be replaced
		return []string{p.SQL.Render("vacuum", data)}
	}
	return nil
}
