package yamltree

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/idunify/idunify/internal/diag"
)

func FuzzVariables(f *testing.F) {
	for _, seed := range [][2]string{{"${a}", "x"}, {"${a}${a}", "${a}"}, {"$${a} ${", "}"}, {"${ a }${b.c}", "$${a}"}, {"${a ? 1 : 2}", "$"}} {
		f.Add(seed[0], seed[1])
	}
	f.Fuzz(func(t *testing.T, text, value string) {
		variables := NewVariables(map[string]string{"a": value})
		expand := func(text string) (string, *diag.Problem) { return variables.Expand(&Node{Kind: Scalar, Text: text}) }
		if got, problem := expand(strings.ReplaceAll(text, "${", "$${")); got != text || problem != nil {
			t.Errorf("escaped, %q gives %q and %v", text, got, problem)
		}
		got, problem := expand(text)
		if plain := strings.ReplaceAll(text, "${a}", ""); !strings.Contains(plain+value, "$") && got != strings.ReplaceAll(text, "${a}", value) {
			t.Errorf("%q with a = %q gives %q and %v", text, value, got, problem)
		}
	})
}

// size counts a tree's values with aliases written out, and checks that each fault can be shown.
func size(t *testing.T, node *Node) int {
	if node.Faults != nil && !strings.Contains(node.Faults.Error(), ".yml") {
		t.Errorf("a fault has no place: %v", node.Faults)
	}
	total := 1
	for _, item := range node.Items {
		total += size(t, item)
	}
	for _, field := range node.Fields {
		total += size(t, field.Value)
	}
	return total
}

func FuzzIncludes(f *testing.F) {
	for _, seed := range [][2]string{
		{"!include : b.yml\nx: {y: 1}\n!include : b.yml", "x: {z: 2}"}, {"!include : b.yml", "!include : a.yml"},
		{"x: &x [*x]\n<<: 1", ""}, {"? [a]\n: !include b.yml", "\xff"}, {"!include : [b.yml]\n!include : b.yml", "- 1"}, {"\tx: [${y}]", "---\n---"},
	} {
		f.Add(seed[0], seed[1])
	}
	f.Fuzz(func(t *testing.T, outer, inner string) {
		if strings.ContainsAny(outer+inner, `/\`) {
			t.Skip("it may name a file outside the folder")
		}
		dir := t.TempDir()
		if err := errors.Join(os.WriteFile(filepath.Join(dir, "a.yml"), []byte(outer), 0o600), os.WriteFile(filepath.Join(dir, "b.yml"), []byte(inner), 0o600)); err != nil {
			t.Fatal(err)
		}
		root, err := Read(filepath.Join(dir, "a.yml"))
		if err != nil && !strings.Contains(err.Error(), ".yml") {
			t.Errorf("the error has no place: %v", err)
		}
		if err == nil && size(t, root) > maxValues {
			t.Error("the tree is past the limit")
		}
	})
}
