package sourcefile

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/idunify/idunify/internal/source"
)

// script returns the statements with which a compiled script makes the view. It may run on a later day, so it lists a folder itself,
// reads new files as it does the last that is known, and fails on a file that it would read wrongly.
func (r *reader) script(view source.Table, files []file, parts []*part) []string {
	var statements, misnamed, misfits []string
	paths, allPaths := r.pathsOfParts(parts), r.paths(files)
	for _, f := range filesOutside(files, parts...) { // they are empty
		misnamed = append(misnamed, r.engine.SQL.Render("resized file", struct {
			Paths string
			Size  int64
		}{r.paths([]file{f}), f.info.Size()}))
	}
	if r.folder != "" {
		statements, allPaths = append(statements, r.listing(files[0].family())), r.listedExcept(nil)
		names := fileNames{Paths: r.listedExcept(files)}
		if len(parts) > 0 {
			last := slices.Index(parts, slices.MaxFunc(parts, func(a, b *part) int { return strings.Compare(a.lastPath(), b.lastPath()) }))
			paths[last] = r.listedExcept(filesOutside(files, parts[last]))
			names = fileNames{paths[last], endingsLike(parts[last].files[0]), parts[last].partitions}
		}
		misnamed = append(misnamed, r.engine.SQL.Render("misnamed files", names))
	}
	for i, p := range parts {
		misfits = append(misfits, p.misfits(paths[i]))
	}
	stamps := struct{ Alias, Catalog, Paths string }{r.table.Alias, view.Catalog, allPaths}
	return slices.Concat(statements, []string{r.engine.SQL.Render("stamps of files", stamps), r.engine.SQL.Render("note stamps", stamps)},
		r.refusal("Each file of the source must be one that can be read.", misnamed),
		r.refusal("Each file of the source must have the columns that are read.", misfits),
		[]string{r.definition(view, parts, paths)})
}

func (p *part) lastPath() string { return p.files[len(p.files)-1].path }

// fileNames says what the names of some files must be like. Without Endings, there may be no such file.
type fileNames struct {
	Paths, Endings string
	Partitions     []partition
}

// filesOutside returns the files that are in none of the parts.
func filesOutside(files []file, parts ...*part) (others []file) {
	isInside := map[string]bool{}
	for _, p := range parts {
		for _, f := range p.files {
			isInside[f.path] = true
		}
	}
	for _, f := range files {
		if !isInside[f.path] {
			others = append(others, f)
		}
	}
	return others
}

// endings is a pattern for the names of the kinds of file that are wanted.
func endings(isWanted func(file) bool) string {
	var wanted []string
	for _, extension := range extensions {
		if isWanted(kindOf(extension)) {
			wanted = append(wanted, regexp.QuoteMeta(extension))
		}
	}
	return "(" + strings.Join(wanted, "|") + ")$"
}

func endingsLike(model file) string {
	return endings(func(f file) bool { return f.family() == model.family() && f.gzip == model.gzip })
}

func (r *reader) variable() string { return "files of " + r.table.Alias }

// listing is the statement that does what walk does. It lists unreadable files too, which the script then refuses.
func (r *reader) listing(of family) string {
	listed := endings(func(f file) bool { return !f.isManifestAmong(of) }) + "|" + unreadable.String()
	return r.engine.SQL.Render("list files", struct {
		Variable, Folder, Pattern, Endings string
		HasBackslashes                     bool
	}{r.variable(), r.folder, patternOf(r.folder) + "/**/*", listed, filepath.Separator == '\\'})
}

// listedExcept is SQL for the files that the script has listed, but for some.
func (r *reader) listedExcept(files []file) string {
	return r.engine.SQL.Render("listed files", struct {
		Variable string
		Except   []string
	}{r.variable(), patterns(files)})
}

// refusal is a statement that fails if one of the queries finds a file, or none if there are no queries.
func (r *reader) refusal(purpose string, misfits []string) []string {
	if misfits == nil {
		return nil
	}
	return []string{r.engine.SQL.Render("refuse files", struct {
		Purpose string
		Misfits []string
	}{purpose, misfits})}
}
