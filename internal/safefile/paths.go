package safefile

import (
	"os"
	"path/filepath"
	"slices"
)

// maxLinks ends a cycle of links.
const maxLinks = 40

// Resolve is the absolute path, without links, of the file that writing to a path would reach. Neither the file nor its folders need exist.
func Resolve(path string) string {
	if here, err := os.Getwd(); err == nil && !filepath.IsAbs(path) {
		path = here + string(filepath.Separator) + path // not cleaned, since a .. may follow a link
	}
	return resolve(path, maxLinks)
}

func resolve(path string, linksLeft int) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	for path != "" && os.IsPathSeparator(path[len(path)-1]) {
		path = path[:len(path)-1]
	}
	dir, name := filepath.Split(path)
	if dir == "" {
		return path
	}
	dir = resolve(dir, linksLeft)
	link, err := os.Readlink(filepath.Join(dir, name))
	switch {
	case err != nil || linksLeft == 0:
		return filepath.Join(dir, name)
	case !filepath.IsAbs(link):
		link = dir + string(filepath.Separator) + link
	}
	return resolve(link, linksLeft-1)
}

// Same reports whether two paths lead to one file, which need not exist.
func Same(a, b string) bool {
	first, firstErr := os.Stat(a)
	second, secondErr := os.Stat(b)
	if firstErr == nil && secondErr == nil {
		return os.SameFile(first, second)
	}
	return Resolve(a) == Resolve(b)
}

// Below returns the names that lead from a folder to where a path leads, or none if that is not in the folder.
func Below(folder, path string) []string {
	var names []string
	for path = Resolve(path); path != filepath.Dir(path); path = filepath.Dir(path) {
		names = slices.Insert(names, 0, filepath.Base(path))
		if Same(folder, filepath.Dir(path)) {
			return names
		}
	}
	return nil
}
