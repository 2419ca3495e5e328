package report

import (
	"fmt"
	"regexp"

	"github.com/idunify/idunify/internal/group"
	"github.com/idunify/idunify/internal/normalize"
)

// remedy is how a value that holds a group together is best dealt with.
type remedy string

const (
	listIt   remedy = "list"  // it is junk
	limitKey remedy = "limit" // it is a shared device
	pinIt    remedy = "pin"   // it may well be a real customer's
)

// crowd is how many values of one better key a value must join before it is unlikely to be one person's.
const crowd = 3

var junkText = regexp.MustCompile(`(?i)^(test\w*|no-?reply|do-?not-?reply|no-?e?mail|none|null|unknown|dummy|asdf\w*|x+)(@|$)|^\+?\d{0,3}(0{6,}|1{6,}|9{6,}|0?1234567\d*)$`)

// advise returns the remedy, and the line of config that applies it.
func (s *section) advise(g *group.Group, value group.Value) (remedy, string) {
	key, neighbours, busiest := s.Keys[value.Key-1], map[int]int{}, 0
	for _, other := range g.Neighbours(value) {
		neighbours[other.Key]++
		if other.Key < value.Key && (busiest == 0 || neighbours[other.Key] > neighbours[busiest]) {
			busiest = other.Key
		}
	}
	switch joinsCrowd := busiest > 0 && neighbours[busiest] >= crowd; {
	case normalize.IsPlaceholder(value.Text) || junkText.MatchString(value.Text), joinsCrowd && value.Key < len(s.Keys):
		return listIt, key.Exclusion(value.Text)
	case joinsCrowd:
		return limitKey, fmt.Sprintf("max_links: {%s: %d}", s.Keys[busiest-1].Name, crowd-1)
	}
	return pinIt, ""
}
