package sourcefile

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/idunify/idunify/internal/sqltype"
)

// part is the files of a table that one call of a DuckDB reader can take. A call for each file would cost far more.
type part struct {
	files []file
	// scan is a query for the stored columns of some of the files, and for each row's file.
	// misfits is a query for those of them that scan would read wrongly. Both take SQL for a list of paths.
	scan, misfits func(paths string) string
	// columns are the stored ones and the partitions, with the types that the conversions give.
	columns     []sqltype.Column
	conversions []conversion
	partitions  []partition
	// fields holds the name keys that each JSON file has, by path.
	fields map[string][]string
}

// conversion retypes a column. Template is given the conversion.
type conversion struct {
	Template, Name string
	Type           sqltype.Type
}

// partition is a column whose value Pattern finds in a row's path.
type partition struct{ Name, Pattern string }

// grouping sorts files into parts, in the order of their first files.
type grouping struct {
	parts []*part
	byKey map[string]*part
}

// add puts a file into the part of its layout, and returns that.
func (g *grouping) add(f file, layout string) *part {
	key := fmt.Sprintf("%s %q", layout, f.partitions)
	if g.byKey == nil {
		g.byKey = map[string]*part{}
	}
	if g.byKey[key] == nil {
		g.byKey[key] = &part{}
		g.parts = append(g.parts, g.byKey[key])
	}
	p := g.byKey[key]
	p.files = append(p.files, f)
	return p
}

func (p *part) family() family { return p.files[0].family() }

func (p *part) isPartition(name string) bool {
	return slices.ContainsFunc(p.partitions, func(column partition) bool { return column.Name == name })
}

// convert adds a conversion, which works on the result of the earlier ones.
func (p *part) convert(template, name string, to sqltype.Type) {
	for i, column := range p.columns {
		if column.Name == name && column.Type != to {
			p.columns[i].Type, p.conversions = to, append(p.conversions, conversion{template, name, to})
		}
	}
}

// addPartitions makes a text column of each name=value folder, unless the files store such a column.
// Text files get only those that the config uses, so that their enriched tables keep the columns of earlier releases.
func (r *reader) addPartitions(p *part) {
	for _, name := range p.files[0].partitions {
		if _, isStored := sqltype.Find(p.columns, name); !isStored && (r.uses(name) || p.files[0].family() == parquetFamily) {
			p.partitions = append(p.partitions, partition{name, `.*[/\\]` + regexp.QuoteMeta(name) + `=([^/\\]*)[/\\]`})
			p.columns = append(p.columns, sqltype.Column{Name: name, Type: sqltype.Varchar})
		}
	}
}

// paths is SQL for a list of files.
func (r *reader) paths(files []file) string { return r.engine.SQL.Render("paths", patterns(files)) }

func (r *reader) pathsOfParts(parts []*part) []string {
	paths := make([]string, len(parts))
	for i, p := range parts {
		paths[i] = r.paths(p.files)
	}
	return paths
}

// rows is a query for all of a part's columns in some of its files, and for each row's file.
func (r *reader) rows(p *part, files []file) string { return r.rowsAt(p, r.paths(files)) }

func (r *reader) rowsAt(p *part, paths string) string {
	rows := p.scan(paths)
	if p.partitions != nil {
		rows = r.engine.SQL.Render("with partitions", struct {
			Rows       string
			Partitions []partition
		}{rows, p.partitions})
	}
	for _, c := range p.conversions {
		rows = r.engine.SQL.Render("with conversion", struct {
			conversion
			Rows string
		}{c, rows})
	}
	return rows
}

// columnQuery is the data of the templates that ask about one column.
type columnQuery struct{ Name, Rows string }
