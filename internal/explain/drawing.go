package explain

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/mattn/go-runewidth"

	"github.com/idunify/idunify/internal/diag"
	"github.com/idunify/idunify/internal/group"
)

const (
	// maxDrawn is how many values a picture holds, and maxChainDrawn how long its chain may be.
	maxDrawn      = 40
	maxChainDrawn = 200
	// maxExtraEdges bounds the links beyond those that connect the picture, since layout time grows fast with them.
	maxExtraEdges = 60
	maxLabelWidth = 48
)

// drawing is a picture before it is laid out. Its texts are printable, and not yet escaped for any format.
type drawing struct {
	Captions []string
	Nodes    []node
	Edges    []edge
}

type node struct {
	Key, Text               string
	Asked, OnChain, Weakest bool
}

type edge struct {
	From, To int
	Lines    []string
	OnChain  bool
}

// sketch fills a drawing.
type sketch struct {
	drawing
	x      *Explanation
	index  map[group.Value]int
	values []group.Value
	joined map[[2]int]bool
}

func (s *sketch) add(value group.Value) *node {
	if _, drawn := s.index[value]; !drawn {
		s.index[value], s.values = len(s.Nodes), append(s.values, value)
		s.Nodes = append(s.Nodes, node{
			Key: s.x.keyName(value), Text: runewidth.Truncate(diag.Printable(value.Text), maxLabelWidth, "…"),
			Weakest: s.x.cut != nil && s.x.cut.Value == value,
		})
	}
	return &s.Nodes[s.index[value]]
}

func (s *sketch) join(step group.Step, onChain bool) {
	s.add(step.To)
	from, to := s.index[step.From], s.index[step.To]
	if pair := [2]int{min(from, to), max(from, to)}; from != to && !s.joined[pair] {
		s.joined[pair] = true
		lines := []string{step.Row.Table}
		if onChain {
			lines = append(lines, when(step.Row))
			s.Nodes[from].OnChain, s.Nodes[to].OnChain = true, true
		}
		s.Edges = append(s.Edges, edge{from, to, lines, onChain})
	}
}

// draw shows the chain, and as much of the group around it as fits.
func (x *Explanation) draw() drawing {
	s := sketch{x: x, index: map[group.Value]int{}, joined: map[[2]int]bool{}}
	for _, subject := range x.subjects {
		s.add(subject.value).Asked = true
		if subject.groups == nil {
			s.Captions = append(s.Captions, fmt.Sprintf("%s: %s", x.quoted(subject.value), subject.status))
		} else {
			s.Captions = append(s.Captions, fmt.Sprintf("%s %s", x.result.Name, subject.groups[0].ID))
		}
	}
	s.Captions = append(slices.Compact(s.Captions), x.notes...)
	if x.Complete() && len(x.subjects) == 2 && !x.shared {
		s.Captions = append(s.Captions, "No rows join them. This is the first value's group.")
	}
	if len(x.chain) > maxChainDrawn {
		s.Captions = append(s.Captions, fmt.Sprintf("The chain of %d rows is too large to draw; --format text lists it.", len(x.chain)))
	} else if x.group != nil {
		s.fill()
	}
	for i, caption := range s.Captions {
		s.Captions[i] = diag.Printable(caption)
	}
	return s.drawing
}

func (s *sketch) fill() {
	g := s.x.group
	for _, step := range s.x.chain {
		s.join(step, true)
	}
	for step := range g.Walk(s.values...) {
		if len(s.Nodes) >= maxDrawn {
			s.Captions = append(s.Captions, fmt.Sprintf("The group of %s values is too large to draw whole; these are the nearest.", humanize.Comma(s.x.heading.Size)))
			break
		}
		s.join(step, false)
	}
	limit := len(s.Edges) + maxExtraEdges
	for _, value := range s.values {
		for _, row := range g.Rows(value) {
			if _, drawn := s.index[row.Values[0]]; drawn && len(s.Edges) < limit {
				s.join(group.Step{From: row.Values[0], To: value, Row: row}, false)
			}
		}
	}
	if slices.ContainsFunc(s.Nodes, func(n node) bool { return n.Weakest }) {
		s.Captions = append(s.Captions, "Removing the dashed value would split the group most.")
	}
}

// DOT is the picture for Graphviz.
func (x *Explanation) DOT() string {
	escape := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;", "\n", `\n`)
	label := func(lines ...string) string { return `"` + escape.Replace(strings.Join(lines, "\n")) + `"` }
	optional := func(wanted bool, attributes string) string {
		if wanted {
			return ", " + attributes
		}
		return ""
	}
	d := x.draw()
	var text strings.Builder
	fmt.Fprintf(&text, "graph explain {\n  label=%s;\n  node [shape=box];\n", label(d.Captions...))
	for i, n := range d.Nodes {
		fmt.Fprintf(&text, "  v%d [label=%s%s%s];\n", i, label(n.Key, n.Text), optional(n.Asked, "penwidth=3"), optional(n.Weakest, "style=dashed, color=firebrick"))
	}
	for _, e := range d.Edges {
		fmt.Fprintf(&text, "  v%d -- v%d [label=%s%s];\n", e.From, e.To, label(e.Lines...), optional(e.OnChain, "penwidth=3, color=royalblue"))
	}
	return text.String() + "}\n"
}
