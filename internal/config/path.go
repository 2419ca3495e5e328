package config

import (
	"regexp"
	"slices"
	"strings"

	"github.com/idunify/idunify/internal/diag"
	"github.com/idunify/idunify/internal/yamltree"
)

// EveryElement is the step of a path that takes all elements of an array.
const EveryElement = "[*]"

// Path leads into a row, a map, an array or JSON.
type Path struct {
	Text string
	At   diag.Position
	// Steps are names, and EveryElement once at most.
	Steps []string
}

// IsSet reports whether there is a path.
func (p Path) IsSet() bool { return p.Steps != nil }

// FansOut reports whether the path may find several values.
func (p Path) FansOut() bool { return slices.Contains(p.Steps, EveryElement) }

var (
	pathPiece = regexp.MustCompile(`^([^\[\]"\\\x00-\x1f]*)(\[\*\])?$`)
	index     = regexp.MustCompile(`\[[^\]]*\]`)
)

func (d *decoder) path(node *yamltree.Node, mayFanOut bool) Path {
	if node != nil && node.Kind == yamltree.List {
		d.problems.Add(node.At, `write "[*]", in quotes`, "a path must be a text")
		return Path{}
	}
	text, ok := d.text(node, "path")
	if !ok {
		return Path{}
	}
	path := Path{Text: text, At: node.At}
	problem, fix := path.parse()
	if problem == "" && path.FansOut() && !mayFanOut {
		problem, fix = "can't have [*] here, where one value is needed", ""
	}
	if problem != "" {
		d.problems.Add(node.At, fix, "the path %q %s", text, problem)
		return Path{}
	}
	return path
}

func (p *Path) parse() (problem, fix string) {
	if rest, isJSONPath := strings.CutPrefix(p.Text, "$."); isJSONPath || strings.HasPrefix(p.Text, "$[") {
		return "starts at the column, without a $", `write "` + strings.TrimPrefix(rest, "$") + `"`
	}
	for i, piece := range strings.Split(p.Text, ".") {
		match := pathPiece.FindStringSubmatch(piece)
		switch {
		case strings.Count(p.Text, EveryElement) > 1:
			return "has [*] twice", "keep one, or use an expression"
		case match == nil && index.ReplaceAllString(p.Text, EveryElement) != p.Text:
			return "has something else than * in brackets", `write "` + index.ReplaceAllString(p.Text, EveryElement) + `", or use an expression`
		case match == nil, match[1] == "" && (i > 0 || match[2] == ""):
			return "is not valid", "join names with dots, as in traits.email or ids[*].id"
		}
		p.Steps = append(p.Steps, slices.DeleteFunc(match[1:], func(step string) bool { return step == "" })...)
	}
	if len(p.Steps) > maxPathSteps {
		return "has too many steps", ""
	}
	return "", ""
}
