package stage

import (
	"strings"

	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/plan"
	"github.com/idunify/idunify/internal/query"
)

// Longer lists of invalid texts go into a table, and are not repeated at each use.
const (
	maxInlineTexts = 100
	maxInlineBytes = 4000
)

// LongLists writes each long list of invalid texts into a table, which the later stages then join.
func LongLists(b *Builder) {
	t, written := b.task(plan.PrepareTask, plan.Condition{}), map[string]query.Relation{}
	b.Config.EachFilter(func(name string, filter *config.Filter) {
		content := strings.Join(filter.InvalidTexts, "\x00")
		if len(filter.InvalidTexts) <= maxInlineTexts && len(content) <= maxInlineBytes {
			return
		}
		if _, done := written[content]; !done {
			written[content] = writeList(t, "invalid_"+name, filter.InvalidTexts)
		}
		b.reader.Lists[filter] = written[content]
	})
}

func writeList(t task, label string, texts []string) query.Relation {
	const purpose, aroundEachText = "A long list of invalid texts, written once.", 10
	batches := query.Batches(texts, t.Target.Can.Stages, func(text string) query.Size {
		return query.Size{Text: len(t.Target.Literal(text)) + aroundEachText}
	})
	parts := each(batches, func(batch []string) query.Relation {
		return t.scratch(label, purpose, t.sql.Render("links/invalid_texts", batch))
	})
	if len(parts) == 1 {
		return parts[0]
	}
	return t.scratch(label, purpose, t.union(label, each(parts, func(part query.Relation) string { return t.sql.Render("all", part) })))
}
