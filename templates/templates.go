// Package templates holds all of idunify's SQL: a folder for each stage, and in it a file for each table that the stage builds.
//
// The files and the data that they take belong to the compiler and the runner, and change with them.
package templates

import (
	"embed"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"text/template"

	"github.com/idunify/idunify/dialect"
)

//go:embed */*.sql
var files embed.FS

// Set renders the templates for one target.
//
// Deprecated: only idunify itself can give the templates their data. Use package compiler to get SQL.
type Set struct{ root *template.Template }

// For returns the templates as a target spells them.
//
// Deprecated: see Set.
func For(target dialect.Target) Set {
	set := Set{template.New("")}
	set.root.Funcs(target.Funcs()).Funcs(template.FuncMap{
		"include": set.Render,
		"indent":  indent,
		"list":    list,
		"names": func(names []string) string {
			return listOf(names, func(name string) string { return dialect.Identifier(name) })
		},
		"identifiers": func(names []string, more ...string) []string {
			var spelt []string
			for _, name := range slices.Concat(names, more) {
				spelt = append(spelt, dialect.Identifier(name))
			}
			return spelt
		},
		"literals": func(texts []string) string { return listOf(texts, target.Literal) },
		"numbers":  func(numbers []int) string { return listOf(numbers, func(n int) string { return fmt.Sprint(n) }) },
		"join":     func(separator string, items []string) string { return strings.Join(items, separator) },
		"pair":     func(first, second any) struct{ First, Second any } { return struct{ First, Second any }{first, second} },
		"add":      func(a, b int) int { return a + b },
		"comma":    func(index int) string { return strings.Repeat(",", min(index, 1)) },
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
