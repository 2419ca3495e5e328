// Package templates holds all of idunify's SQL, one file for each statement.
//
// The files and the data that they take belong to the compiler and the runner, and change with them.
package templates

import (
	"embed"
	"fmt"
	"io/fs"
	"strings"
	"text/template"

	"github.com/idunify/idunify/dialect"
)

//go:embed */*.sql
var files embed.FS

// Set renders the templates for one target.
type Set struct{ root *template.Template }

// For returns the templates as a target spells them.
func For(target dialect.Target) Set {
	set := Set{template.New("")}
	set.root.Funcs(target.Funcs()).Funcs(template.FuncMap{
		"include": set.Render,
		"indent":  indent,
		"join":    func(separator string, items []string) string { return strings.Join(items, separator) },
		"add":     func(a, b int) int { return a + b },
		"comma":   func(index int) string { return strings.Repeat(",", min(index, 1)) },
	})
	paths, _ := fs.Glob(files, "*/*.sql")
	for _, path := range paths {
		text, _ := files.ReadFile(path)
		template.Must(set.root.New(strings.TrimSuffix(path, ".sql")).Parse(string(text)))
	}
	return set
}

// Render fills in a template, named by its path without ".sql" or by its define.
// It panics if the data doesn't fit the template, which no input can cause.
func (s Set) Render(name string, data any) string {
	var sql strings.Builder
	if err := s.root.ExecuteTemplate(&sql, name, data); err != nil {
		panic(fmt.Errorf("rendering %s: %w", name, err))
	}
	return strings.TrimSpace(sql.String())
}

// indent shifts every line but the first. A line end inside a quoted name is part of the name, and is left alone.
func indent(width int, sql string) string {
	var out strings.Builder
	var closer byte
	margin := strings.Repeat(" ", width)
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
