package cli

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/diag"
	"github.com/idunify/idunify/internal/forget"
	"github.com/idunify/idunify/internal/forgotten"
)

func (a *app) printReceipt(receipt *forget.Receipt, id *config.ID, lifts bool) error {
	if a.json {
		return printJSON(a.stdout, receipt)
	}
	out := bufio.NewWriter(a.stdout)
	if lifts {
		printLifts(out, receipt)
	} else {
		printPeople(out, receipt, id)
		printErasure(out, receipt)
	}
	return out.Flush()
}

// printRefusal shows on standard output what the error must not, since that goes to a log: the values of a group that may be several people.
func (a *app) printRefusal(failure error, warnings []string, isDryRun bool) {
	finding := ""
	if several, isSeveral := errors.AsType[*forget.SeveralPeopleError](failure); isSeveral {
		finding = several.Finding + "\n"
	}
	if !a.json {
		fmt.Fprint(a.stdout, finding)
		return
	}
	receipt := forget.NewReceipt()
	receipt.DryRun, receipt.Warnings, receipt.Error = isDryRun, warnings, finding+failure.Error()
	_ = printJSON(a.stdout, receipt) // the command fails already
}

func printLifts(out io.Writer, receipt *forget.Receipt) {
	for _, request := range receipt.Requests {
		outcome := "its later rows count again"
		switch {
		case !request.Found:
			outcome = "not forgotten"
		case receipt.DryRun:
			outcome = "its later rows would count again"
		}
		fmt.Fprintf(out, "%s: %s\n", diag.Printable(request.Place), outcome)
	}
	if receipt.DryRun {
		fmt.Fprintln(out, "\nNothing was changed. To lift, run this again with --yes.")
	}
}

// printPeople shows the values only in a dry run.
func printPeople(out io.Writer, receipt *forget.Receipt, id *config.ID) {
	notes := map[forgotten.Kind]string{forgotten.Forgotten: "", forgotten.Lent: ": only lent, so only the rows that have no other key value"}
	for _, request := range receipt.Requests {
		name := "nobody was found"
		if request.Found {
			name = id.Name + " " + request.ID
		}
		var values []forget.Value
		if request.Person != nil {
			values = slices.DeleteFunc(slices.Clone(request.Person.Values), func(value forget.Value) bool {
				_, isShown := notes[value.Kind]
				return !isShown
			})
			name += ", " + count(int64(len(values)), "key value")
		}
		fmt.Fprintf(out, "%s: %s\n", diag.Printable(request.Place), diag.Printable(name))
		for _, value := range values {
			if receipt.DryRun {
				fmt.Fprintf(out, "  %s %q%s\n", value.Key.Name, diag.Shortened(value.Text), notes[value.Kind])
			}
		}
	}
}

func printErasure(out io.Writer, receipt *forget.Receipt) {
	var erased, changed, deletions []string
	for _, name := range slices.Sorted(maps.Keys(receipt.ErasedIDs)) {
		for _, id := range receipt.ErasedIDs[name] {
			erased = append(erased, fmt.Sprintf("  %s %s", name, id))
		}
	}
	for _, change := range receipt.ChangedIDs {
		changed = append(changed, strings.TrimSuffix(fmt.Sprintf("  %s %s: %s, to %s", change.Name, change.Previous, change.Kind, change.New), ", to "))
	}
	for _, deletion := range receipt.Deletions {
		deletions = append(deletions, deletion.SQL)
	}
	section := func(heading, ofDryRun string, lines []string) {
		if receipt.DryRun {
			heading = ofDryRun
		}
		if lines == nil {
			heading += " none"
		}
		fmt.Fprintln(out, "\n"+heading)
		for _, line := range lines {
			fmt.Fprintln(out, printableLines(line))
		}
	}
	section("Erased ids:", "Ids that would be erased:", erased)
	section("Other ids that changed:", "Other ids that would change:", changed)
	const inSources = "idunify never writes to a source. To delete the rows there:"
	section(inSources, inSources, deletions)
	if receipt.DryRun {
		fmt.Fprintln(out, "\nNothing was erased. To erase, run this again with --yes.")
	}
}
