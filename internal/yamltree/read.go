package yamltree

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/idunify/idunify/internal/diag"
)

// The limits hold for a file and its includes together.
const (
	maxBytes        = 8 << 20
	maxValues       = 400_000
	maxIncludeDepth = 32
)

// Read reads a file and all that it includes.
func Read(path string) (*Node, error) {
	r := reader{files: map[string]*Node{}}
	root := r.file(path, diag.Position{})
	if r.tooLarge != nil {
		return nil, r.tooLarge
	}
	if root.Kind == Null && root.Faults != nil {
		return nil, root.Faults
	}
	return root, nil
}

type reader struct {
	files    map[string]*Node
	chain    []string // the files being read, outermost first
	bytes    int
	marks    int
	merged   int
	tooLarge diag.Problems
}

func fault(at diag.Position, fix, format string, args ...any) *Node {
	node := &Node{At: at, weight: 1}
	node.Faults.Add(at, fix, format, args...)
	return node
}

func (r *reader) refuse(at diag.Position, limit string) *Node {
	if r.tooLarge == nil {
		r.tooLarge.Add(at, "", "the config is too large: it has more than %s, with includes and aliases written out", limit)
	}
	return &Node{At: at, weight: 1}
}

func (r *reader) refuseValues(at diag.Position) *Node {
	return r.refuse(at, fmt.Sprint(maxValues, " values"))
}

// file reads one file; from is the !include that names it.
func (r *reader) file(path string, from diag.Position) *Node {
	path = filepath.Clean(path)
	switch {
	case r.files[path] != nil:
		return r.files[path]
	case slices.Contains(r.chain, path):
		return fault(from, "", "these files include each other: %s -> %s", strings.Join(r.chain, " -> "), path)
	case len(r.chain) > maxIncludeDepth:
		return fault(from, "", "includes are nested more than %d deep", maxIncludeDepth)
	}
	text, err := readText(path, maxBytes-r.bytes+1)
	if err != nil {
		return unreadable(path, from, err)
	}
	file := &diag.File{Name: path, Text: text}
	// The parser takes memory for each value, so their number is bounded beforehand by the marks that part them.
	for _, mark := range []string{",", ":", "- ", "-\n", "[", "{", "? "} {
		r.marks += strings.Count(text, mark)
	}
	r.bytes += len(text)
	if r.bytes > maxBytes {
		return r.refuse(diag.Position{File: file}, fmt.Sprint(maxBytes>>20, " MiB"))
	}
	if r.marks > maxValues {
		return r.refuseValues(diag.Position{File: file})
	}
	document, problems := parse(file)
	node := &Node{At: diag.Position{File: file, Line: 1}, Faults: problems, weight: 1}
	if document != nil {
		r.chain = append(r.chain, path)
		node = newConverter(r, file).convert(document)
		r.chain = r.chain[:len(r.chain)-1]
	}
	r.files[path] = node
	return node
}

func readText(path string, limit int) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), int64(limit)))
	return string(text), err
}

func unreadable(path string, from diag.Position, err error) *Node {
	if !errors.Is(err, fs.ErrNotExist) {
		return fault(from, "", "%v", err)
	}
	entries, _ := os.ReadDir(filepath.Dir(path))
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	fix := ""
	if similar, ok := diag.Closest(filepath.Base(path), names); ok {
		fix = fmt.Sprintf("did you mean %q?", similar)
	}
	return fault(from, fix, "there is no file %s", path)
}
