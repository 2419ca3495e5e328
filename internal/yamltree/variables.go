package yamltree

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/idunify/idunify/internal/diag"
)

const (
	maxExpandedBytes = 8 << 20 // all expansions of one config together
	maxVariableDepth = 100
)

var variableName = regexp.MustCompile(`^[A-Za-z_]\w*(\.[A-Za-z_]\w*)*$`)

// Variables expands ${a.b} in scalars.
type Variables struct {
	values   map[string]*Node
	expanded map[string]string
	chain    []string
	spent    int
}

// NewVariables takes values from flags first, then from the mappings in the order given.
func NewVariables(flags map[string]string, mappings ...*Node) *Variables {
	v := &Variables{values: map[string]*Node{}, expanded: map[string]string{}}
	for name, text := range flags {
		v.values[name] = &Node{Kind: Scalar, Text: text}
	}
	for _, mapping := range mappings {
		v.define("", mapping)
	}
	return v
}

func (v *Variables) define(prefix string, mapping *Node) {
	const longestName = 1000
	for _, field := range mapping.Fields {
		if len(prefix)+len(field.Key.Text) > longestName {
			continue
		}
		name := prefix + field.Key.Text
		if v.values[name] == nil {
			v.values[name] = field.Value
		}
		v.define(name+".", field.Value)
	}
}

// Expand replaces the variables of a scalar. `$${` stands for a plain `${`.
func (v *Variables) Expand(scalar *Node) (string, *diag.Problem) {
	text, problem := v.expand(scalar.Text)
	if problem != nil {
		problem.At = scalar.At
	}
	return text, problem
}

func (v *Variables) expand(text string) (string, *diag.Problem) {
	var out strings.Builder
	for {
		before, rest, found := strings.Cut(text, "${")
		if !found {
			return out.String() + text, nil
		}
		out.WriteString(before)
		if strings.HasSuffix(before, "$") {
			out.WriteString("{")
			text = rest
			continue
		}
		name, after, closed := strings.Cut(rest, "}")
		if !closed {
			return "", &diag.Problem{Message: "${ is not closed", Fix: "add }, or write $${ for the plain text"}
		}
		value, problem := v.value(strings.TrimSpace(name))
		if problem != nil {
			return "", problem
		}
		v.spent += len(value)
		if v.spent > maxExpandedBytes {
			return "", &diag.Problem{Message: fmt.Sprintf("variables expand to more than %d MiB", maxExpandedBytes>>20)}
		}
		out.WriteString(value)
		text = after
	}
}

func (v *Variables) value(name string) (string, *diag.Problem) {
	if text, ok := v.expanded[name]; ok {
		return text, nil
	}
	node := v.values[name]
	switch {
	case !variableName.MatchString(name):
		return "", &diag.Problem{Message: fmt.Sprintf("${%s} is an expression, and only variables are expanded", name),
			Fix: "compute it outside, and pass the result with --param"}
	case node == nil:
		return "", v.undefined(name)
	case node.Kind != Scalar:
		return "", &diag.Problem{Message: fmt.Sprintf("variable %q holds %s, not a single value", name, node.Kind)}
	case slices.Contains(v.chain, name):
		return "", &diag.Problem{Message: fmt.Sprintf("these variables refer to each other: %s -> %s", strings.Join(v.chain, " -> "), name)}
	case len(v.chain) >= maxVariableDepth:
		return "", &diag.Problem{Message: fmt.Sprintf("variables are nested more than %d deep", maxVariableDepth)}
	}
	v.chain = append(v.chain, name)
	text, problem := v.expand(node.Text)
	v.chain = v.chain[:len(v.chain)-1]
	if problem == nil {
		v.expanded[name] = text
	}
	return text, problem
}

func (v *Variables) undefined(name string) *diag.Problem {
	const mostCompared = 1000
	problem := &diag.Problem{Message: fmt.Sprintf("undefined variable %q", name), Fix: fmt.Sprintf("pass --param %s=VALUE", name)}
	if len(v.chain) > 0 {
		problem.Message += fmt.Sprintf(" in the value of %q", v.chain[len(v.chain)-1])
	}
	if len(v.values) <= mostCompared {
		if similar, ok := diag.Closest(name, slices.Sorted(maps.Keys(v.values))); ok {
			problem.Fix = fmt.Sprintf("did you mean %q? If not, %s", similar, problem.Fix)
		}
	}
	return problem
}
