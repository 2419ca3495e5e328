package cli

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/diag"
)

// choice is a flag that takes one of a few words.
type choice struct {
	value   *string
	choices []string
}

func newChoice(value *string, choices ...string) choice { return choice{value, choices} }

func (c choice) String() string { return *c.value }
func (c choice) Type() string   { return strings.Join(c.choices, "|") }
func (c choice) Set(text string) error {
	if !slices.Contains(c.choices, text) {
		return errors.New(diag.Suggest(text, c.choices))
	}
	*c.value = text
	return nil
}

// atLeast is a whole number with a lower bound.
type atLeast struct {
	value *int
	least int
}

func (n atLeast) String() string { return strconv.Itoa(*n.value) }
func (atLeast) Type() string     { return "N" }
func (n atLeast) Set(text string) (err error) {
	*n.value, err = strconv.Atoi(text)
	if err != nil || *n.value < n.least {
		return fmt.Errorf("it must be a whole number, %d or more", n.least)
	}
	return nil
}

// percent is a share that may be left unset.
type percent struct{ value **float64 }

func (percent) String() string { return "" }
func (percent) Type() string   { return "PERCENT" }
func (p percent) Set(text string) error {
	share, err := strconv.ParseFloat(strings.TrimSuffix(text, "%"), 64)
	*p.value = &share
	if err == nil && share >= 0 && share <= 100 {
		return nil
	}
	return errors.New("it must be a number from 0 to 100")
}

// age is a length of time. A number alone is days.
type age struct{ value *time.Duration }

func (a age) String() string { return fmt.Sprintf("%gd", a.value.Hours()/24) }
func (age) Type() string     { return "AGE" }
func (a age) Set(text string) (err error) {
	if days, notDays := strconv.ParseFloat(strings.TrimSuffix(text, "d"), 64); notDays == nil {
		text = fmt.Sprintf("%fh", 24*days)
	}
	*a.value, err = time.ParseDuration(text)
	if err != nil || *a.value < 0 {
		return errors.New("it must be a length of time such as 7d, 12h or 0s")
	}
	return nil
}

type clock struct{ value *time.Time }

func (clock) String() string { return "" }
func (clock) Type() string   { return "TIME" }
func (c clock) Set(text string) (err error) {
	if seconds, err := strconv.ParseInt(text, 10, 64); err == nil {
		*c.value = time.Unix(seconds, 0)
		return nil
	}
	*c.value, err = time.Parse(time.RFC3339, text)
	if err != nil {
		return errors.New("it must be Unix seconds, or a time such as 2025-03-01T02:00:00Z")
	}
	return nil
}

// assignments is a repeated NAME=VALUE. Unlike pflag's map, it leaves commas and quotes in a value alone.
type assignments struct{ values *map[string]string }

func (assignments) String() string { return "" }
func (assignments) Type() string   { return "NAME=VALUE" }
func (a assignments) Set(text string) error {
	name, value, ok := strings.Cut(text, "=")
	if !ok || name == "" {
		return errors.New("write NAME=VALUE")
	}
	if *a.values == nil {
		*a.values = map[string]string{}
	}
	(*a.values)[name] = value
	return nil
}

func (a assignments) pairs() []string {
	var pairs []string
	for _, name := range slices.Sorted(maps.Keys(*a.values)) {
		pairs = append(pairs, name+"="+(*a.values)[name])
	}
	return pairs
}

// stages is --skip. An empty value skips nothing, whatever a workflow says.
type stages struct{ value *config.Stages }

func (stages) String() string { return "" }
func (stages) Type() string   { return "STAGES" }
func (s stages) Set(text string) error {
	switches := map[string]*bool{
		"canonical_ids": &s.value.CanonicalIDs, "persistent_ids": &s.value.PersistentIDs,
		"enrichments": &s.value.Enrichments, "master_tables": &s.value.MasterTables,
	}
	for _, name := range strings.Fields(strings.ReplaceAll(text, ",", " ")) {
		if switches[name] == nil {
			return errors.New(diag.Suggest(name, slices.Sorted(maps.Keys(switches))))
		}
		*switches[name] = true
	}
	return nil
}

// arguments checks their number; a negative most means any.
func arguments(least, most int) cobra.PositionalArgs {
	return func(command *cobra.Command, args []string) error {
		if len(args) < least || most >= 0 && len(args) > most {
			return fmt.Errorf("usage: %s", command.UseLine())
		}
		return nil
	}
}

func completeConfig(_ *cobra.Command, args []string, _ string) ([]cobra.Completion, cobra.ShellCompDirective) {
	if len(args) > 0 {
		return nil, cobra.ShellCompDirectiveDefault
	}
	return []cobra.Completion{"yml", "yaml", "dig"}, cobra.ShellCompDirectiveFilterFileExt
}

func completeChoices(command *cobra.Command) {
	command.Flags().VisitAll(func(flag *pflag.Flag) {
		if c, ok := flag.Value.(choice); ok {
			_ = command.RegisterFlagCompletionFunc(flag.Name, cobra.FixedCompletions(c.choices, cobra.ShellCompDirectiveNoFileComp)) // the flag exists
		}
	})
}
