package planner

import (
	"strings"

	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/keyexpr"
)

// Longer lists of invalid texts go into a table, and are not repeated at each use.
const (
	maxInlineTexts = 100
	maxInlineBytes = 4000
)

func (p *planner) reader() *keyexpr.Reader {
	return &keyexpr.Reader{SQL: p.sql, ListTable: func(filter *config.Filter) string { return p.lists[filter] }}
}

func (p *planner) writeLists() {
	written := map[string]string{}
	p.Config.EachFilter(func(name string, filter *config.Filter) {
		content := strings.Join(filter.InvalidTexts, "\x00")
		if len(filter.InvalidTexts) <= maxInlineTexts && len(content) <= maxInlineBytes {
			return
		}
		if written[content] == "" {
			var branches []branch
			for _, texts := range batches(p, filter.InvalidTexts, func(text string) (int, int) { return 0, len(p.Target.Literal(text)) + 8 }) {
				branches = append(branches, branch{p.sql.Render("plan/invalid_texts", texts), 1})
			}
			written[content] = p.gather(&p.prepare, "invalid_"+name, "", branches)
		}
		p.lists[filter] = written[content]
	})
}
