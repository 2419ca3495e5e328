package engine

import (
	"context"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"
	"time"
)

// tune makes writes cheaper, through the session properties that the server has and the user left alone.
// Current holds the server's properties with their values.
func (e *Engine) tune(ctx context.Context, s *server, current map[string]string) error {
	catalog := e.Catalog + "."
	// Each kind of table takes the settings of those before it too.
	settings := []struct {
		write      Write
		properties map[string]string
	}{
		{Output, allWriters(current, s.options.Session)},
		{KeyedOutput, map[string]string{catalog + "orc_optimized_writer_max_dictionary_memory": "1MB"}},
		{Scratch, map[string]string{
			catalog + "compression_codec":                    "SNAPPY",
			catalog + "collect_column_statistics_on_write":   "false",
			catalog + "collect_extended_statistics_on_write": "false",
		}},
	}
	s.sessions = map[Write]string{}
	properties := map[string]string{}
	for _, setting := range settings {
		for name, value := range setting.properties {
			if _, exists := current[name]; exists {
				properties[name] = value
			}
		}
		maps.Copy(properties, s.options.Session)
		s.sessions[setting.write] = sessionHeader(properties)
	}
	// A cluster may forbid its users to set them.
	probe := Statement{SQL: []string{e.SQL.Render("engine clock", nil)}, Write: Scratch}
	_, err := Value[int64](ctx, e, probe)
	if err != nil && !IsTransient(err) && ctx.Err() == nil {
		s.sessions = nil
		return nil
	}
	return err
}

// allWriters has each worker write on all its cores from the start. Left alone, Presto writes on one,
// and Trino adds a writer only for each further 120 MB. A cluster or a user that has chosen otherwise is left alone.
func allWriters(current, own map[string]string) map[string]string {
	const scaling = "task_scale_writers_enabled"
	for _, count := range []string{"task_min_writer_count", "task_writer_count"} {
		if current[count] == "1" && own[count] == "" && own[scaling] == "" {
			return map[string]string{count: current["task_concurrency"], scaling: "false"}
		}
	}
	return nil
}

// AllowingRetention returns the session properties under which versions that are older than some time may be removed, or nil if none is needed.
func (e *Engine) AllowingRetention(keep time.Duration) map[string]string {
	if keep >= 7*24*time.Hour {
		return nil
	}
	properties := map[string]string{}
	for _, name := range []string{"expire_snapshots_min_retention", "remove_orphan_files_min_retention", "vacuum_min_retention"} {
		if _, exists := e.Session[e.Catalog+"."+name]; exists {
			properties[e.Catalog+"."+name] = fmt.Sprintf("%.0fs", keep.Seconds())
		}
	}
	return properties
}

func sessionHeader(properties map[string]string) string {
	var pairs []string
	for _, name := range sortedKeys(properties) {
		pairs = append(pairs, name+"="+url.QueryEscape(properties[name]))
	}
	return strings.Join(pairs, ",")
}

func sortedKeys(m map[string]string) []string { return slices.Sorted(maps.Keys(m)) }
