package yamltree

import (
	"errors"
	"io"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"gopkg.in/yaml.v3"

	"github.com/idunify/idunify/internal/diag"
)

// parse returns a file's one document, or nil if it is empty.
func parse(file *diag.File) (*yaml.Node, diag.Problems) {
	if !utf8.ValidString(file.Text) {
		line := 1
		for utf8.ValidString(file.Line(line)) {
			line++
		}
		return nil, diag.Problems{{At: diag.Position{File: file, Line: line}, Message: "this text is not UTF-8", Fix: "save the file as UTF-8"}}
	}
	decoder := yaml.NewDecoder(strings.NewReader(file.Text))
	var root *yaml.Node
	for {
		var document yaml.Node
		err := decoder.Decode(&document)
		switch {
		case errors.Is(err, io.EOF):
			return root, nil
		case err != nil:
			return nil, diag.Problems{syntaxProblem(file, err)}
		case len(document.Content) == 0 || document.Content[0].Tag == "!!null":
		case root != nil:
			at := diag.Position{File: file, Line: document.Line}
			return nil, diag.Problems{{At: at, Message: "a second YAML document starts here", Fix: "remove the --- line"}}
		default:
			root = document.Content[0]
		}
	}
}

var (
	syntaxError    = regexp.MustCompile(`^yaml: (?:line (\d+): )?`)
	variableInFlow = regexp.MustCompile(`[\[{,][^'"#]*\$\{`)
	tabIndent      = regexp.MustCompile(`^[ -]*\t`)
)

// syntaxProblem looks for the usual causes near the line that the parser names, which may be off by a line or two.
func syntaxProblem(file *diag.File, err error) diag.Problem {
	problem := diag.Problem{At: diag.Position{File: file, Line: 1}, Message: syntaxError.ReplaceAllString(err.Error(), "")}
	if match := syntaxError.FindStringSubmatch(err.Error()); match != nil && match[1] != "" {
		problem.At.Line, _ = strconv.Atoi(match[1])
	}
	for n := problem.At.Line; n <= problem.At.Line+2; n++ {
		line := file.Line(n)
		if found := tabIndent.FindString(line); found != "" {
			return diag.Problem{At: diag.Position{File: file, Line: n, Column: len(found), Width: 1},
				Message: "YAML can't be indented with a tab", Fix: "indent with spaces"}
		}
		if variableInFlow.MatchString(line) && strings.Contains(problem.Message, "','") {
			problem.At.Line, problem.Fix = n, `inside [] or {} a variable must be quoted: "${name}"`
			break
		}
	}
	if strings.Contains(problem.Message, "escape") {
		problem.Fix = "put text that has backslashes in 'single quotes'"
	}
	return problem
}
