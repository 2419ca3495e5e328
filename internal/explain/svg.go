package explain

import (
	_ "embed"
	"fmt"
	"html/template"
	"io"
	"strconv"

	"github.com/d2lang/dagro"
	"github.com/mattn/go-runewidth"
)

//go:embed drawing.svg
var svgSource string

// Sizes in pixels. The font is monospaced, so a text's width is known without it.
const (
	characterWidth = 7.3
	lineHeight     = 16
	padding        = 10
)

// box is a rectangle around its centre.
type box struct{ X, Y, Width, Height float64 }

func (b box) Left() float64 { return b.X - b.Width/2 }
func (b box) Top() float64  { return b.Y - b.Height/2 }

func textWidth(lines ...string) float64 {
	columns := 0
	for _, line := range lines {
		columns = max(columns, runewidth.StringWidth(line))
	}
	return float64(columns)*characterWidth + 2*padding
}

func boxOf(attributes dagro.Attrs) box {
	number := func(name string) float64 { n, _ := attributes[name].(float64); return n }
	return box{number("x"), number("y"), number("width"), number("height")}
}

// picture is a drawing that is laid out. Boxes, Labels and Routes go with its nodes and edges by position.
type picture struct {
	drawing
	Width, Height, CaptionHeight float64
	Boxes, Labels                []box
	Routes                       [][]dagro.Point
}

func layOut(d drawing) (picture, error) {
	g := dagro.NewGraph(dagro.GraphOptions{Compound: true, Multigraph: true}).
		SetGraph(dagro.Attrs{"rankdir": "TB", "nodesep": 24.0, "ranksep": 36.0})
	for i, n := range d.Nodes {
		g.SetNode(strconv.Itoa(i), dagro.Attrs{"width": textWidth(n.Key, n.Text), "height": 2.0*lineHeight + padding})
	}
	for _, e := range d.Edges {
		g.SetEdge(strconv.Itoa(e.From), strconv.Itoa(e.To), dagro.Attrs{"width": textWidth(e.Lines...) - padding, "height": float64(len(e.Lines) * lineHeight), "labelpos": "c"})
	}
	if err := dagro.Layout(g); err != nil {
		return picture{}, fmt.Errorf("laying out the group: %w", err)
	}
	whole := boxOf(g.Graph().(dagro.Attrs))
	p := picture{drawing: d, CaptionHeight: float64(len(d.Captions)*lineHeight + 2*padding)}
	p.Width, p.Height = max(whole.Width+2*padding, textWidth(d.Captions...)), whole.Height+p.CaptionHeight+padding
	for i := range d.Nodes {
		p.Boxes = append(p.Boxes, boxOf(g.Node(strconv.Itoa(i)).(dagro.Attrs)))
	}
	for _, e := range d.Edges {
		placed := g.EdgeByArgs(strconv.Itoa(e.From), strconv.Itoa(e.To)).(dagro.Attrs)
		p.Labels, p.Routes = append(p.Labels, boxOf(placed)), append(p.Routes, placed["points"].([]dagro.Point))
	}
	return p, nil
}

// WriteSVG writes the picture.
func (x *Explanation) WriteSVG(w io.Writer) error {
	p, err := layOut(x.draw())
	if err != nil {
		return err
	}
	funcs := template.FuncMap{"px": func(n float64) string { return strconv.FormatFloat(n, 'f', 1, 64) }}
	return template.Must(template.New("svg").Funcs(funcs).Parse(svgSource)).Execute(w, p)
}
