package engine

import (
	"context"
	"maps"
	"net/url"
	"slices"
	"strings"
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

func sessionHeader(properties map[string]string) string {
	var pairs []string
	for _, name := range sortedKeys(properties) {
		pairs = append(pairs, name+"="+url.QueryEscape(properties[name]))
	}
	return strings.Join(pairs, ",")
}

func sortedKeys(m map[string]string) []string { return slices.Sorted(maps.Keys(m)) }
