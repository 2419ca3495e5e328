package draft

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/idunify/idunify/internal/sqltype"
)

// timePattern matches the times that a run can read from text. It means the same on every engine.
const timePattern = `^ *(-?[0-9]+(\.[0-9]+)?|[1-9][0-9]{3}[-/](0[1-9]|1[0-2])[-/](0[1-9]|[12][0-9]|3[01])` +
	`([T ]([01][0-9]|2[0-3]):[0-5][0-9](:[0-5][0-9](\.[0-9]+)?)?( ?(Z|UTC|[-+][0-9]{2}(:?[0-9]{2})?))?)?) *\z`

// timeColumn is a column that may hold a row's time.
type timeColumn struct {
	*field
	moment moment
	// unit is that of an integer, and "" for other times.
	unit               string
	filled, unreadable int
}

// moment is what a time's name says that it marks.
type moment int

const (
	happened moment = iota
	created
	someTime
	updated
	arrived
	// otherDate is a birthday or an expiry, which says nothing of when a row was written.
	otherDate
)

var moments = []struct {
	moment moment
	names  *regexp.Regexp
}{
	{otherDate, regexp.MustCompile(`birth|\bdob\b|geburt|naissance|nacimiento|nascita|geboorte|生年|expir|\bdue\b|until|renew|cancel|delet|closed|\bends?\b|previous|first|next`)},
	{arrived, regexp.MustCompile(`receiv|load|ingest|sync|insert|import|\betl\b|collector|extract|emitted`)},
	{updated, regexp.MustCompile(`updat|modif|modstamp|changed|andert|aender|actualiz|\bmaj\b|gewijzigd|更新`)},
	{happened, regexp.MustCompile(`^(event |derived )?(time|timestamp|tstamp|ts|datetime|occurred)( at| ms| utc| micros)?$`)},
	{created, regexp.MustCompile(`creat|erstellt|angelegt|cread|作成`)},
}

var timeName = regexp.MustCompile(`time|stamp|date|datum|zeit|fecha|epoch|日|時|\b(ts|at|on|ms|t|when|seen|created|updated|modified)\b`)

func timeColumnsOf(t *table) (columns []*timeColumn) {
	for _, f := range t.fields {
		name := strings.Join(wordsOf(f.column.Name), " ")
		time := &timeColumn{field: f, moment: someTime}
		for _, m := range slices.Backward(moments) {
			if m.names.MatchString(name) {
				time.moment = m.moment
			}
		}
		kind := f.column.Type.Kind()
		if kind == sqltype.Text || kind == sqltype.Integer || t.isFiles && f.column.Type == sqltype.Double {
			time.unit = unitOf(f.examples)
		}
		isCalledTime := time.moment != someTime || timeName.MatchString(name)
		isEpoch := time.unit != "" && !f.name.isID && (isCalledTime || (f.role == unrelated || f.role == unnamed) && time.isRecent())
		if f.path == nil && isEpoch && (isCalledTime || time.unit != "seconds") {
			f.role = unrelated
		}
		if f.path == nil && time.moment != otherDate && (f.shape == times || isEpoch) {
			columns = append(columns, time)
		}
	}
	return columns
}

// isRecent reports whether the numbers would be times from 2014 to 2033, which few other numbers are.
func (c *timeColumn) isRecent() bool {
	return shareOf(c.examples, func(text string) bool { return text >= "14" && text < "2" }) >= 0.95
}

// unitOf is the unit in which the numbers are times between 1990 and 2100, or "".
func unitOf(texts []string) string {
	const earliest, latest = 631_152_000, 4_102_444_800
	for unit, perSecond := range map[string]float64{"seconds": 1, "milliseconds": 1e3, "microseconds": 1e6} {
		fits := func(text string) bool {
			number, err := strconv.ParseFloat(text, 64)
			return err == nil && number >= earliest*perSecond && number < latest*perSecond
		}
		if shareOf(texts, fits) >= 0.95 {
			return unit
		}
	}
	return ""
}

func (c *timeColumn) isReadable() bool { return c.unreadable == 0 || c.column.Type.IsTime() }

func (c *timeColumn) isFull() bool { return share(c.filled, c.table.counted) >= 0.95 }

// chooseTime prefers a full column, and then when the thing happened or, for a person, when the row last changed.
func (t *table) chooseTime(uses []use) (_ *timeColumn, why string) {
	times := where(t.times, func(c *timeColumn) bool { return !isUsed(c.field, uses) })
	readable := where(times, (*timeColumn).isReadable)
	if len(times) == 0 {
		return nil, "no column holds a time"
	}
	if len(readable) == 0 {
		return nil, fmt.Sprintf("%s has %d cells that are neither ISO 8601 nor Unix time", times[0].place(), times[0].unreadable)
	}
	listsPeople := t.listsPeople()
	cost := func(c *timeColumn) int {
		cost := 2 * int(c.moment)
		if c.moment == updated && listsPeople {
			cost = -2
		}
		if !c.isFull() {
			cost += 20
		}
		if c.column.Type.Kind() == sqltype.Date {
			cost++
		}
		return cost
	}
	best := slices.MinFunc(readable, func(a, b *timeColumn) int { return cost(a) - cost(b) })
	return best, fmt.Sprintf("%d of %d rows have a time, such as %s", best.filled, t.counted, strings.TrimSpace(best.cells[0].text))
}

// chooseMark finds a column that grows as rows arrive. A table of people gets none but such a stamp, since its rows are edited.
func (t *table) chooseMark(time *timeColumn) (_ *timeColumn, why string) {
	if time == nil {
		return nil, ""
	}
	// A mark is read in the time column's unit.
	usable := where(t.times, func(c *timeColumn) bool { return c.isReadable() && c.isFull() && (c.unit == "" || c.unit == time.unit) })
	if stamps := where(usable, func(c *timeColumn) bool { return c.moment == arrived }); len(stamps) > 0 {
		return stamps[0], "by its name, when a row arrived"
	}
	if t.listsPeople() {
		return nil, "rows about people are edited, so each run compares the whole table"
	}
	if stamps := where(usable, func(c *timeColumn) bool { return c.moment == updated }); len(stamps) > 0 {
		return stamps[0], "by its name, when a row last changed"
	}
	if time.isFull() {
		return time, "the rows look like events, which are added and not edited"
	}
	return nil, "too many rows have no time"
}
