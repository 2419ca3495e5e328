package templates

import (
	"fmt"
	"strings"
)

// indent shifts every line but the first. A line end inside quotes is part of a name or a text, and is left alone.
func indent(width int, text any) string {
	var out strings.Builder
	var closer byte
	sql, margin := fmt.Sprint(text), strings.Repeat(" ", width)
	for i := range len(sql) {
		c := sql[i]
		out.WriteByte(c)
		switch {
		case closer != 0 && c == closer:
			closer = 0
		case closer == 0 && (c == '"' || c == '\''):
			closer = c
		case closer == 0 && strings.HasPrefix(sql[i:], "--"):
			closer = '\n'
		}
		if c == '\n' && closer == 0 {
			out.WriteString(margin)
		}
	}
	return out.String()
}

// list joins items with commas, and goes on in a further line where one grows long.
func list(items []string) string {
	const longestLine = 90
	var out strings.Builder
	width := 0
	for i, item := range items {
		switch {
		case i == 0:
		case width+len(item) > longestLine:
			out.WriteString(",\n  ")
			width = 0
		default:
			out.WriteString(", ")
		}
		out.WriteString(item)
		width += len(item) + len(", ")
	}
	return out.String()
}

func listOf[T any](items []T, spell func(T) string) string {
	spelt := make([]string, len(items))
	for i, item := range items {
		spelt[i] = spell(item)
	}
	return list(spelt)
}
