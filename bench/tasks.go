package main

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"text/tabwriter"
)

// instance is what tells a task from others of its kind.
var instance = regexp.MustCompile(`^person_id\.|_\d+$|\.\w+$`)

// printTasks prints the seconds of each kind of task in two runs, if -tasks asks for it.
func printTasks(full, incremental timedRun) error {
	if !*byTask {
		return nil
	}
	var kinds []string
	seconds := map[string][2]float64{}
	for i, one := range []timedRun{full, incremental} {
		for _, task := range one.Tasks {
			kind := instance.ReplaceAllString(task.Name, "")
			if !slices.Contains(kinds, kind) {
				kinds = append(kinds, kind)
			}
			sums := seconds[kind]
			sums[i] += task.Seconds
			seconds[kind] = sums
		}
	}
	out := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', tabwriter.AlignRight)
	fmt.Fprint(out, "seconds\tfull\tincremental\t\n")
	for _, kind := range kinds {
		fmt.Fprintf(out, "%s\t%.1f\t%.1f\t\n", kind, seconds[kind][0], seconds[kind][1])
	}
	return out.Flush()
}
