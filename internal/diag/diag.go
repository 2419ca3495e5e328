// Package diag reports mistakes in what a user wrote: where each is, and the likely fix.
package diag

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// File is a text that positions point into.
type File struct {
	Name string
	Text string
}

// Line returns line n, counted from 1, or "" past the end.
func (f *File) Line(n int) string {
	for line := range strings.Lines(f.Text) {
		n--
		if n == 0 {
			return strings.TrimRight(line, "\r\n")
		}
	}
	return ""
}

// Position is a span of one line. Column counts characters from 1, and is 0 if unknown.
type Position struct {
	File                *File
	Line, Column, Width int
}

func (p Position) String() string {
	switch {
	case p.File == nil:
		return ""
	case p.Line == 0:
		return p.File.Name
	case p.Column == 0:
		return fmt.Sprintf("%s:%d", p.File.Name, p.Line)
	}
	return fmt.Sprintf("%s:%d:%d", p.File.Name, p.Line, p.Column)
}

// Problem is one mistake.
type Problem struct {
	At      Position
	Message string
	Fix     string
}

// Brief is the problem on one line.
func (p Problem) Brief() string {
	if p.Fix == "" {
		return p.headline()
	}
	return p.headline() + "; " + Printable(p.Fix)
}

func (p Problem) headline() string {
	return Printable(strings.TrimPrefix(p.At.String()+": "+p.Message, ": "))
}

// String shows the problem with its line and a caret.
func (p Problem) String() string {
	if p.At.File == nil || p.At.Line == 0 {
		return p.Brief()
	}
	const margin, shown = 60, 160
	line := []rune(strings.ReplaceAll(p.At.File.Line(p.At.Line), "\t", " "))
	column := min(max(p.At.Column-1, 0), len(line))
	if cut := column - margin; len(line) > shown && cut > 0 {
		line, column = line[cut:], margin
	}
	line = line[:min(len(line), shown)]
	caret := ""
	if p.At.Column > 0 {
		caret = strings.Repeat(" ", column) + strings.Repeat("^", max(1, min(p.At.Width, len(line)-column))) + " "
	}
	text := fmt.Sprintf("%s\n%5d | %s", p.headline(), p.At.Line, Printable(string(line)))
	if note := strings.TrimRight(caret+Printable(p.Fix), " "); note != "" {
		text += "\n      | " + note
	}
	return text
}

// MaxProblems is where a list stops growing: past it the input is of some other kind altogether.
const MaxProblems = 100

// Problems is an error that lists mistakes. A command that meets one exits with status 2.
type Problems []Problem

// Add records a mistake, once.
func (ps *Problems) Add(at Position, fix, format string, args ...any) {
	ps.Append(Problem{At: at, Message: fmt.Sprintf(format, args...), Fix: fix})
}

// Append records mistakes, once each.
func (ps *Problems) Append(more ...Problem) {
	for _, p := range more {
		if !ps.Full() && !slices.Contains(*ps, p) {
			*ps = append(*ps, p)
		}
	}
}

// Full reports whether further mistakes are dropped.
func (ps Problems) Full() bool { return len(ps) >= MaxProblems }

// Err returns the mistakes in file order, or nil if there are none.
func (ps Problems) Err() error {
	if len(ps) == 0 {
		return nil
	}
	name := func(p Problem) string { return Position{File: p.At.File}.String() }
	slices.SortStableFunc(ps, func(a, b Problem) int {
		return cmp.Or(cmp.Compare(name(a), name(b)), a.At.Line-b.At.Line, a.At.Column-b.At.Column)
	})
	return ps
}

func (ps Problems) Error() string {
	texts := make([]string, len(ps))
	for i, p := range ps {
		texts[i] = p.String()
	}
	if ps.Full() {
		texts = append(texts, fmt.Sprintf("stopped after %d errors", MaxProblems))
	}
	return strings.Join(texts, "\n")
}

// Errorf is a mistake that has no place in a file, such as a wrong flag.
func Errorf(format string, args ...any) error {
	return Problems{{Message: fmt.Sprintf(format, args...)}}
}
