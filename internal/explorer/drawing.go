package explorer

import (
	"context"
	"encoding/json"
	"errors"
	"slices"

	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/diag"
	"github.com/idunify/idunify/internal/group"
	"github.com/idunify/idunify/internal/published"
)

// drawing is a group as assets/graph.js takes it.
type drawing struct {
	Nodes []node `json:"nodes"`
	Edges []edge `json:"edges"`
	// Chain holds the pairs of the values to stress, in order.
	Chain []string `json:"chain,omitempty"`
}

type node struct {
	// Pair is KEY=VALUE, as a chain's ends are given.
	Pair   string `json:"pair"`
	Text   string `json:"text"`
	Colour int    `json:"colour"`
}

// edge joins two nodes, by their positions, that share rows of some tables.
type edge struct {
	From   int      `json:"from"`
	To     int      `json:"to"`
	Tables []string `json:"tables"`
}

// colours is how many classes such as key-0 the style sheet has.
const colours = 8

func colourOf(id *config.ID, key string) int {
	return slices.IndexFunc(id.Keys, func(k *config.Key) bool { return k.Name == key }) % colours
}

// readDrawing returns nil for a group that is too large, or whose rows are not published.
func readDrawing(ctx context.Context, result *published.Result, heading published.Heading) (*drawing, error) {
	if heading.Size > maxValues {
		return nil, nil
	}
	groups, err := result.Groups(ctx, heading)
	if _, isStale := errors.AsType[*published.StaleError](err); isStale {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	return draw(result.ID, groups[0]), nil
}

// draw links the best value of each row to its others, as a run does.
func draw(id *config.ID, g *group.Group) *drawing {
	d, values := &drawing{Edges: []edge{}}, g.Values()
	edgeAt := map[[2]int]int{}
	for to, value := range values {
		key := id.Keys[value.Key-1].Name
		d.Nodes = append(d.Nodes, node{key + "=" + value.Text, diag.Printable(diag.Shortened(value.Text)), colourOf(id, key)})
		for _, row := range g.Rows(value) {
			from, _ := slices.BinarySearchFunc(values, row.Values[0], group.Compare)
			if from == to {
				continue
			}
			ends := [2]int{from, to}
			if _, isDrawn := edgeAt[ends]; !isDrawn {
				edgeAt[ends], d.Edges = len(d.Edges), append(d.Edges, edge{From: from, To: to})
			}
			if link := &d.Edges[edgeAt[ends]]; !slices.Contains(link.Tables, row.Table) {
				link.Tables = append(link.Tables, row.Table)
			}
		}
	}
	return d
}

// DrawingJSON is the drawing with the chain that is chosen.
func (view *personView) DrawingJSON() (string, error) {
	shown := *view.Drawing
	if view.Chain != nil {
		for _, value := range view.Chain.Path {
			shown.Chain = append(shown.Chain, value.Key+"="+value.Value)
		}
	}
	text, err := json.Marshal(shown)
	return string(text), err
}
