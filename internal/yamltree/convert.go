package yamltree

import (
	"path/filepath"
	"unicode/utf8"

	"gopkg.in/yaml.v3"

	"github.com/idunify/idunify/internal/diag"
)

// bytesPerValue makes a long text weigh as several values, so that aliases can't multiply it freely.
const bytesPerValue = 64

// converter turns one parsed file into Nodes.
type converter struct {
	*reader
	source  *diag.File
	anchors map[*yaml.Node]*Node
}

func newConverter(r *reader, source *diag.File) converter {
	return converter{r, source, map[*yaml.Node]*Node{}}
}

func (c converter) position(n *yaml.Node) diag.Position {
	width := utf8.RuneCountInString(n.Value)
	if n.Style&(yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle) != 0 {
		width += 2
	}
	return diag.Position{File: c.source, Line: n.Line, Column: n.Column, Width: width}
}

func (c converter) convert(n *yaml.Node) *Node {
	at := c.position(n)
	var node *Node
	switch {
	case c.tooLarge != nil:
		return &Node{At: at}
	case n.Kind == yaml.AliasNode:
		node = c.anchors[n.Alias]
		if node == nil {
			return fault(at, "", "the alias *%s stands inside its own anchor", n.Value)
		}
		return node
	case n.Tag == "!include" || n.Tag == "!include:":
		node = fault(at, "write `!include : PATH`, with a space on both sides of the colon", "an include must be an entry of a mapping")
	case n.Style&yaml.TaggedStyle != 0 && len(n.Tag) > 1 && n.Tag[1] != '!':
		node = fault(at, "quote a text that starts with !", "unknown tag %s", n.Tag)
	case n.Kind == yaml.MappingNode:
		node = c.mapping(n, at)
	case n.Kind == yaml.SequenceNode:
		node = &Node{Kind: List, At: at, weight: 1}
		for _, item := range n.Content {
			child := c.convert(item)
			node.Items = append(node.Items, child)
			node.weight += child.weight
		}
	case n.Tag == "!!null":
		node = &Node{At: at, weight: 1}
	default:
		node = &Node{Kind: Scalar, At: at, Text: n.Value, weight: 1 + len(n.Value)/bytesPerValue}
	}
	if node.weight > maxValues {
		return c.refuseValues(at)
	}
	if n.Anchor != "" {
		c.anchors[n] = node
	}
	return node
}

func (c converter) mapping(n *yaml.Node, at diag.Position) *Node {
	node := newMapping(at)
	written := map[string]diag.Position{}
	var defaults []*Node
	for i := 0; i+1 < len(n.Content); i += 2 {
		rawKey, value := n.Content[i], c.convert(n.Content[i+1])
		if rawKey.Tag == "!include" {
			c.include(node, diag.Position{File: c.source, Line: rawKey.Line, Column: rawKey.Column, Width: len("!include")}, value)
			continue
		}
		if rawKey.Tag == "!!merge" {
			defaults = append(defaults, value.Items...)
			if value.Kind != List {
				defaults = append(defaults, value)
			}
			continue
		}
		key := c.convert(rawKey)
		if first, repeated := written[key.Text]; repeated {
			node.Faults.Add(key.At, "keep one of them", "%q is given twice, on lines %d and %d", key.Text, first.Line, key.At.Line)
		} else if key.Kind != Scalar {
			node.Faults.Add(key.At, "", "a field's name must be a single value, not %s", key.Kind)
		} else {
			written[key.Text] = key.At
			c.overlay(node, Field{key, value})
		}
	}
	for _, inherited := range defaults {
		c.inherit(node, inherited)
	}
	return node
}

// inherit applies a YAML merge key: fields that the mapping has already are kept.
func (c converter) inherit(node, from *Node) {
	if from.Kind != Mapping {
		node.Faults.Add(from.At, "", "<< takes a mapping, not %s", from.Kind)
	}
	node.Faults.Append(from.Faults...)
	for _, field := range from.Fields {
		if c.spend(node.At) && node.Get(field.Key.Text) == nil {
			node.set(field)
		}
	}
}

func (c converter) include(node *Node, at diag.Position, path *Node) {
	if path.Kind != Scalar {
		node.Faults.Add(at, "", "!include takes a file's path")
		return
	}
	name := filepath.FromSlash(path.Text)
	if !filepath.IsAbs(name) {
		name = filepath.Join(filepath.Dir(c.source.Name), name)
	}
	included := c.file(name, at)
	if included.Kind != Mapping && included.Kind != Null {
		node.Faults.Add(at, "", "an included file must hold a mapping, and %s holds %s", name, included.Kind)
	}
	c.overlayAll(node, included)
}

func (c converter) overlayAll(node, from *Node) {
	node.Faults.Append(from.Faults...)
	for _, field := range from.Fields {
		if c.spend(node.At) {
			c.overlay(node, field)
		}
	}
}

// overlay sets a field as an include does: mappings merge, and otherwise the later value wins.
func (c converter) overlay(node *Node, field Field) {
	if earlier := node.Get(field.Key.Text); earlier != nil && earlier.Kind == Mapping && field.Value.Kind == Mapping {
		both := newMapping(field.Value.At)
		c.overlayAll(both, earlier)
		c.overlayAll(both, field.Value)
		field.Value = both
	}
	node.set(field)
}

// spend counts a copied field, and reports whether copying may go on.
func (c converter) spend(at diag.Position) bool {
	c.merged++
	if c.merged > maxValues {
		c.refuseValues(at)
	}
	return c.tooLarge == nil
}
