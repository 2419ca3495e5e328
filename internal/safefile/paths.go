package safefile

import (
	"io/fs"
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

// Place is where a path leads. Neither the file nor its folders need exist.
type Place struct {
	resolved string
	// names lead from the root to the file, and folders holds the one that each name is in. What does not exist is nil.
	names   []string
	folders []fs.FileInfo
	file    fs.FileInfo
}

// PlaceOf looks a path up.
func PlaceOf(path string) Place {
	place := Place{resolved: Resolve(path)}
	place.file, _ = os.Stat(path)
	for path = place.resolved; path != filepath.Dir(path); path = filepath.Dir(path) {
		folder, _ := os.Stat(filepath.Dir(path))
		place.names, place.folders = slices.Insert(place.names, 0, filepath.Base(path)), slices.Insert(place.folders, 0, folder)
	}
	return place
}

// Exists reports whether there is a file.
func (p Place) Exists() bool { return p.file != nil }

// Is reports whether that file is there.
func (p Place) Is(file fs.FileInfo) bool { return os.SameFile(p.file, file) }

// Same reports whether two paths lead to one file, by whatever links.
func (p Place) Same(other Place) bool { return p.resolved == other.resolved || p.Is(other.file) }

// Below returns the names that lead from a folder to the place, or none if that is not in the folder.
func (p Place) Below(folder fs.FileInfo) []string {
	at := slices.IndexFunc(p.folders, func(own fs.FileInfo) bool { return os.SameFile(own, folder) })
	if at < 0 {
		return nil
	}
	return p.names[at:]
}
