package explain

import (
	"fmt"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"github.com/idunify/idunify/internal/diag"
	"github.com/idunify/idunify/internal/group"
)

// How many values the text gives in a list, and in a sentence.
const (
	maxListed     = 50
	maxInSentence = 10
)

func (x *Explanation) quoted(value group.Value) string {
	return fmt.Sprintf("%s %q", x.keyName(value), diag.Shortened(value.Text))
}

func when(row *group.Row) string {
	if row.Time == nil {
		return "no time"
	}
	return time.Unix(*row.Time, 0).UTC().Format(time.RFC3339)
}

// Text is the answer for a terminal.
func (x *Explanation) Text() string {
	var text strings.Builder
	line := func(format string, args ...any) {
		text.WriteString(diag.Printable(fmt.Sprintf(format, args...)) + "\n")
	}
	for _, s := range x.subjects {
		if s.way != nil && (s.groups == nil || s.value.Text != s.typed) {
			line("%q goes through the steps of key %s:", diag.Shortened(s.typed), x.keyName(s.value))
			for _, step := range s.way {
				line("  %-12s %q", step.Step, diag.Shortened(step.Text))
			}
		}
		switch asked := fmt.Sprintf("%s %s", x.result.Name, diag.Shortened(s.askedID)); {
		case s.askedID != "" && s.groups == nil:
			line("%s is %s: %s.", asked, s.status, s.reason)
			continue
		case s.status == "merged":
			line("%s was merged into %s.", asked, s.groups[0].ID)
		}
		if s.groups == nil {
			line("%s has no %s (%s): %s.", x.quoted(s.value), x.result.Name, s.status, s.reason)
			continue
		}
		own := s.groups[0]
		line("%s has %s %s: a group of %s, led by %s.", x.quoted(s.value), x.result.Name, own.ID, humanize.Comma(own.Size), x.quoted(own.Leader))
		if others := len(s.groups) - 1; others > 0 {
			line("  It also belongs to %s, which do_not_merge_key keeps apart.", english.Plural(others, "other group", ""))
		}
	}
	switch {
	case !x.Complete():
	case len(x.subjects) == 2 && !x.shared && x.pinned != nil:
		line("They are different people.")
	case len(x.subjects) == 2 && !x.shared:
		line("No rows join them: they are different people.")
	case x.chain != nil:
		x.writeChain(line)
	case len(x.subjects) == 1 && x.group != nil:
		x.writeMembers(line)
	}
	if cut := x.cut; cut != nil {
		fix, place := x.fix(cut.Value)
		line("")
		line("Without %s the group would split into %s, and %s of its values would leave the largest part.",
			x.quoted(cut.Value), humanize.Comma(int64(cut.Pieces)), humanize.Comma(int64(cut.Detached)))
		line("If that value is not one person's, give key %s (%s) this:", x.keyName(cut.Value), place)
		line("    %s", fix)
	} else if x.chain != nil {
		line("")
		line("Removing any one of these values would not split the group.")
	}
	x.writePins(line)
	x.writeParting(line)
	for _, note := range x.notes {
		line("%s", note)
	}
	return text.String()
}

func (x *Explanation) writeChain(line func(string, ...any)) {
	line("")
	line("A shortest chain has %s:", english.Plural(len(x.chain), "row", ""))
	line("  %s", x.quoted(x.chain[0].From))
	for _, step := range x.chain {
		more := ""
		if step.Row.Count > 1 {
			more = fmt.Sprintf(" (the first of %s such rows)", humanize.Comma(step.Row.Count))
		}
		line("    | %s, %s%s", step.Row.Table, when(step.Row), more)
		line("  %s", x.quoted(step.To))
	}
}

func (x *Explanation) writeMembers(line func(string, ...any)) {
	values := x.group.Values()
	for _, value := range values[:min(len(values), maxListed)] {
		line("  %s", x.quoted(value))
	}
	if len(values) > maxListed {
		line("  and %s more, which --format json lists", humanize.Comma(int64(len(values)-maxListed)))
	}
}
