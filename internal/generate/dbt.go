package generate

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/dataset"
)

// Sources are a config's outputs as one dbt source, which has the config's name.
type Sources struct {
	Config          *config.Unification
	Catalog, Schema string
	// Skip and AppendOnly are those of the runs.
	Skip       config.Stages
	AppendOnly bool
}

// Write writes the properties file.
func (s Sources) Write(w io.Writer) error {
	if _, err := io.WriteString(w, "# Written by `idunify generate dbt`. Generate it again when the config changes.\n"); err != nil {
		return err
	}
	encoder := yaml.NewEncoder(w)
	encoder.SetIndent(2)
	err := encoder.Encode(properties{2, []source{{
		Name: s.Config.Name, Description: "The tables that idunify publishes. Their times are Unix seconds.",
		Database: text(s.Catalog), Schema: text(s.Schema), Quoting: quoting{true, true, true}, Tables: s.tables(),
	}}})
	return errors.Join(err, encoder.Close())
}

func (s Sources) tables() []table {
	var tables []table
	for _, master := range s.Config.Masters {
		tables = append(tables, s.master(master))
		if master.HasChangedAt {
			tables = append(tables, removedIDs(master))
		}
	}
	for _, source := range s.Config.Tables {
		tables = append(tables, s.enriched(source))
	}
	for _, id := range s.Config.IDs {
		tables = append(tables, idTables{s, id}.all()...)
	}
	published := dataset.Published(s.Config, s.Skip)
	return slices.DeleteFunc(tables, func(t table) bool { return !slices.Contains(published, t.Name) })
}

var (
	notNull = test{kind: "not_null"}
	unique  = test{kind: "unique"}

	timeColumn = column{Name: "time", Description: "The clock of the run that wrote the row.", Quote: true}
)

func oneOf(values []string) test {
	return test{kind: "accepted_values", Arguments: &arguments{Values: values}}
}

// foundIn tests that a column's values, NULL aside, are in a column of one of the id's tables.
// There is no such test for an id that is skipped, whose tables are not listed.
func (s Sources) foundIn(id *config.ID, output config.Output, field string) []test {
	if s.Skip.Has(id) {
		return nil
	}
	return []test{{kind: "relationships", Arguments: &arguments{To: fmt.Sprintf("source('%s', '%s')", s.Config.Name, id.Output(output)), Field: field}}}
}

func (s Sources) isLive(id *config.ID) []test { return s.foundIn(id, config.Lookup, id.Kind()) }

func describef(format string, args ...any) text { return text(fmt.Sprintf(format, args...)) }

func removedIDs(master *config.Master) table {
	return table{Name: master.Removed(), Description: describef("The ids that have left %s in the last 30 days, and not come back.", master.Name), Columns: []column{
		{Name: master.ID.Name, Description: "The id that has left.", Quote: true, Tests: []test{notNull, unique}},
		described(config.RemovedAtColumn, "The clock of the run in which it left.", notNull),
		timeColumn,
	}}
}

func (s Sources) master(master *config.Master) table {
	columns := []column{{Name: master.ID.Name, Description: "The person's id.", Quote: true, Tests: append([]test{notNull, unique}, s.isLive(master.ID)...)}}
	for _, attribute := range master.Attributes {
		column := column{Name: attribute.Name, Description: describeAttribute(attribute), Quote: true}
		if attribute.Aggregate.Counts() {
			column.Tests = []test{notNull}
		}
		columns = append(columns, column)
	}
	if master.HasChangedAt {
		columns = append(columns, described(config.ChangedAtColumn, "The clock of the last run in which the id appeared or an attribute changed.", notNull))
	}
	return table{Name: master.Name, Description: describef("A row for each %s, with its attributes.", master.ID.Name), Columns: append(columns, timeColumn)}
}

func describeAttribute(attribute *config.Attribute) text {
	var origins []string
	for _, source := range slices.Concat(attribute.Pools()...) {
		origins = append(origins, source.Table.Alias+"."+source.Column.Name)
	}
	if attribute.SourceID != nil {
		origins = []string{"the id " + attribute.SourceID.Name}
	}
	if attribute.Aggregate != "" {
		return describef("The %s of %s.", attribute.Aggregate, strings.Join(origins, ", "))
	}
	if attribute.ArrayElements > 0 {
		return describef("An array of at most %d, from %s.", attribute.ArrayElements, strings.Join(origins, ", "))
	}
	return describef("From %s.", strings.Join(origins, ", "))
}

func (s Sources) enriched(source *config.Table) table {
	var columns []column
	for _, id := range source.IDs {
		column := column{Name: id.Name, Description: "The id of the row's person. NULL if the row has no valid key value.", Quote: true}
		if !s.AppendOnly {
			column.Tests = s.isLive(id)
		}
		columns = append(columns, column)
	}
	return table{Name: source.Enriched(), Description: describef("The rows and columns of %s.%s, and their ids.", source.Database, source.Name), Columns: columns}
}
