package state

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/idunify/idunify/internal/layout"
	"github.com/idunify/idunify/internal/plan"
	"github.com/idunify/idunify/internal/publish"
	"github.com/idunify/idunify/internal/sqltype"
	"github.com/idunify/idunify/templates"
)

// The kinds of row that Go code reads or writes. The templates have more, which only SQL reads.
const (
	runRow        = "run"
	baselineRow   = "baseline"
	columnsRow    = "columns"
	sourceRow     = "source"
	stampRow      = "stamp"
	markRow       = "mark"
	masterRow     = "master"
	idRow         = "id"
	outputRow     = "output"
	backingRow    = "backing"
	keptRow       = "kept"
	forgottenRow  = "forgotten"
	rowsBeforeRow = "rows before"
	rowsAddedRow  = "rows added"
	rowsAfterRow  = "rows after" // format 1 has this sum of the two, and ReadQuery gives it alone
	// totalRow is not stored: ReadQuery makes it, with the rows that are there as its amount, and the format as its table id.
	totalRow = "total"
)

// moveKinds are the kinds of the rows that record moves.
var moveKinds = []string{
	string(publish.Replace), string(publish.Append), string(publish.Swap), string(publish.Drop), string(publish.View), string(publish.ViewOfCopy),
}

// Row is a row that ReadQuery gives.
type Row struct {
	Kind, Name string
	Table      int
	Amount     int64
	Detail     string
	Time       int64
	// Written is how many rows the table had when it was written.
	Written int64
}

// Fields are the cells of ReadQuery.
func (r *Row) Fields() []any {
	return []any{&r.Kind, &r.Name, &r.Table, &r.Amount, &r.Detail, &r.Time, &r.Written}
}

// ReadQuery selects the rows that Decode takes from a state or a commit.
func ReadQuery(sql templates.Set, table string) string { return sql.Render("state/read", table) }

// FormatQuery selects the format of a state or a commit, in a way that every format allows.
func FormatQuery(sql templates.Set, table string) string { return sql.Render("read format", table) }

// MarksQuery selects table_id and mark.
func MarksQuery(sql templates.Set, schema layout.Schema) string {
	return sql.Render("stored marks", schema.Table(layout.StateTable))
}

// DaysQuery selects table_id, utc_day, row_count and checksum.
func DaysQuery(sql templates.Set, schema layout.Schema) string {
	return sql.Render("stored days", schema.Table(layout.StateTable))
}

// HistogramQuery selects an id's table_id, key_type, group_size and amount.
func HistogramQuery(sql templates.Set, schema layout.Schema, id string) string {
	return sql.Render("stored histogram", struct{ State, ID string }{schema.Table(layout.StateTable), id})
}

// TiesQuery selects, as group_id, those of an id's groups that every incremental run finds again.
func TiesQuery(sql templates.Set, schema layout.Schema, id string) string {
	return sql.Render("stored ties", struct{ State, ID string }{schema.Table(layout.StateTable), id})
}

// Stamp is the time that a run writes into changed_at and removed_at: its clock, or if an earlier run has used that or a later one, the next free second.
func Stamp(sql templates.Set) string {
	return sql.Render("stamp", struct{ Clock, Free plan.Parameter }{plan.Parameter{Kind: plan.Clock}, plan.Parameter{Kind: plan.FreeStamp}})
}

// FreeStampQuery selects the value of the parameter plan.FreeStamp.
func FreeStampQuery(sql templates.Set, schema layout.Schema) string {
	return sql.Render("free stamp", schema.Table(layout.StateTable))
}

// FormatColumn is the one column that the state has in every format.
const FormatColumn = "format_version"

var columnKinds = []struct {
	name string
	kind sqltype.Kind
}{
	{FormatColumn, sqltype.Integer}, {"kind", sqltype.Text}, {"name", sqltype.Text}, {"table_id", sqltype.Integer}, {"amount", sqltype.Integer},
	{"detail", sqltype.Text}, {"time", sqltype.Integer}, {"state_rows", sqltype.Integer},
}

// MissingColumn names the first column that ReadQuery needs and a table lacks, or returns "".
func MissingColumn(columns []sqltype.Column) string {
	for _, wanted := range columnKinds {
		if column, _ := sqltype.Find(columns, wanted.name); column.Type.Kind() != wanted.kind {
			return wanted.name
		}
	}
	return ""
}

// Decode makes the state of its rows. It returns nil for a table without rows, which a script makes before the first run.
func Decode(rows []Row) *State {
	s := &State{Sources: map[int]Source{}, Masters: map[string]string{}, RowsAfter: map[string]int64{}, Backing: map[string]string{}, Kept: map[string]string{}}
	baselines := 0
	for _, row := range rows {
		switch row.Kind {
		case totalRow:
			if row.Amount == 0 {
				return nil
			}
			s.Format = row.Table
			if row.Amount != row.Written {
				s.Damage = fmt.Sprintf("it has %d rows, and was written with %d", row.Amount, row.Written)
			}
		case baselineRow:
			s.Baseline, baselines = Baseline{Quality(row.Detail), row.Name, time.Unix(row.Time, 0).UTC()}, baselines+1
		default:
			s.add(row)
		}
	}
	slices.SortFunc(s.Runs, func(a, b PastRun) int { return cmp.Compare(b.Number, a.Number) })
	slices.Sort(s.IDs)
	s.IDs = slices.Compact(s.IDs)
	if s.Damage == "" && (baselines != 1 || len(s.Runs) == 0) {
		s.Damage = "it records no run"
	}
	return s
}

func (s *State) add(row Row) {
	switch row.Kind {
	case runRow:
		past := PastRun{RunID: row.Name, Time: time.Unix(row.Time, 0).UTC(), Number: row.Amount}
		if json.Unmarshal([]byte(row.Detail), &past.Run) != nil {
			past.Reason = "its record is damaged"
		}
		s.Runs, s.LastStamp = append(s.Runs, past), max(s.LastStamp, row.Time)
	case columnsRow, markRow, sourceRow:
		s.addToSource(row)
	case stampRow:
		s.LastStamp = max(s.LastStamp, row.Time)
	case masterRow:
		s.Masters[row.Name] = row.Detail
	case outputRow:
		s.Outputs = append(s.Outputs, row.Name)
	case backingRow:
		s.Backing[row.Name] = row.Detail
	case keptRow:
		s.Kept[row.Name] = row.Detail
	case forgottenRow:
		s.Forgotten = row.Amount
	case idRow:
		s.IDs = append(s.IDs, row.Name)
	case rowsBeforeRow, rowsAddedRow, rowsAfterRow:
		s.RowsAfter[row.Name] += row.Amount
	default:
		if slices.Contains(moveKinds, row.Kind) {
			s.addMove(row)
		}
	}
}

func (s *State) addToSource(row Row) {
	source := s.Sources[row.Table]
	switch row.Kind {
	case columnsRow:
		source.ColumnsDigest = row.Detail
	case markRow:
		source.Mark = row.Detail
	default:
		source.Name = row.Detail
	}
	s.Sources[row.Table] = source
}

func (s *State) addMove(row Row) {
	staged, rest, _ := strings.Cut(row.Detail, " ")
	move := publish.Move{Kind: publish.Kind(row.Kind), Name: row.Name, Staged: staged}
	if move.Kind != publish.Swap {
		move.BucketColumn, move.Buckets = rest, int(row.Amount)
	} else if json.Unmarshal([]byte(rest), &move.Stale) != nil {
		s.Damage = "its move of " + row.Name + " can't be read"
	}
	s.Moves = append(s.Moves, move)
}

func moveRow(move publish.Move) Row {
	rest := move.BucketColumn
	if move.Kind == publish.Swap {
		stale, _ := json.Marshal(move.Stale) // strings can't fail
		rest = string(stale)
	}
	return Row{Kind: string(move.Kind), Name: move.Name, Amount: int64(move.Buckets), Detail: strings.TrimSpace(move.Staged + " " + rest)}
}
