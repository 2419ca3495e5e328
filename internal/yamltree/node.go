// Package yamltree reads YAML as Digdag does: with `!include`, anchors, merge keys and ${...} variables.
// Scalars stay as they were written, and every value knows its place.
package yamltree

import "github.com/idunify/idunify/internal/diag"

// Kind is the shape of a value.
type Kind int

// The shapes of a value.
const (
	Null Kind = iota
	Scalar
	List
	Mapping
)

func (k Kind) String() string {
	return [...]string{"nothing", "a single value", "a list", "a mapping"}[k]
}

// Node is a value. Aliases and includes share nodes, so a Node is never changed once read.
type Node struct {
	Kind   Kind
	At     diag.Position
	Text   string
	Items  []*Node
	Fields []Field
	// Faults matter only to a reader of this node: a workflow's other tasks may be broken.
	Faults diag.Problems

	index  map[string]int
	weight int // the size with aliases written out, in values
}

// Field is an entry of a mapping.
type Field struct {
	Key, Value *Node
}

// Get returns a mapping's value, or nil. It may be called on nil.
func (n *Node) Get(name string) *Node {
	if n == nil {
		return nil
	}
	if i, ok := n.index[name]; ok {
		return n.Fields[i].Value
	}
	return nil
}

func newMapping(at diag.Position) *Node {
	return &Node{Kind: Mapping, At: at, index: map[string]int{}, weight: 1}
}

func (n *Node) set(field Field) {
	n.weight += field.Value.weight
	if i, ok := n.index[field.Key.Text]; ok {
		n.weight -= n.Fields[i].Value.weight
		n.Fields[i] = field
		return
	}
	n.index[field.Key.Text] = len(n.Fields)
	n.Fields = append(n.Fields, field)
}
