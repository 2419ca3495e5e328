package script

import (
	"regexp"
	"strconv"
)

var (
	loopFile  = regexp.MustCompile(`^\d+_(\w+)\.unify_loop_\d+\.sql$`)
	clockLine = regexp.MustCompile(`(?m)^  CAST\((-?\d+) AS BIGINT\) AS clock,?;?$`)
)

// Like returns the input with the loops and the clock of a script's files, since a run has its own of both.
func (input Input) Like(files map[string]string) Input {
	input.Loops, input.Now = map[string]int{}, nil
	for name, text := range files {
		if match := loopFile.FindStringSubmatch(name); match != nil {
			input.Loops[match[1]]++
		}
		if match := clockLine.FindStringSubmatch(text); match != nil {
			seconds, _ := strconv.ParseInt(match[1], 10, 64) // one that is out of range shows as a difference
			input.Now = &seconds
		}
	}
	return input
}
