package draft

import (
	_ "embed" // for the template
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"text/template"

	"github.com/idunify/idunify/internal/diag"
	"github.com/idunify/idunify/internal/normalize"
)

//go:embed unify.yml.tmpl
var layoutText string

// yaml fills in the template, where each text of the user's goes through scalar or comment.
func (d document) yaml() (string, error) {
	layout, err := template.New("").Funcs(template.FuncMap{"scalar": scalar, "comment": diag.Printable, "steps": stepList}).Parse(layoutText)
	if err != nil {
		return "", err
	}
	var text strings.Builder
	err = layout.Execute(&text, d)
	return text.String(), err
}

var (
	plainScalar = regexp.MustCompile(`^[A-Za-z_][\w.@-]*$`)
	yamlWord    = regexp.MustCompile(`(?i)^(null|true|false|yes|no|on|off|y|n)$`)
)

// scalar spells a text so that a config reads it back as it is: on one line, and with no variable in it.
func scalar(text string) string {
	if plainScalar.MatchString(text) && !yamlWord.MatchString(text) {
		return text
	}
	return strconv.Quote(strings.ReplaceAll(text, "${", "$${"))
}

func stepList(steps []normalize.Step) string {
	var names []string
	for _, step := range steps {
		if step.Name == normalize.Phone {
			names = append(names, fmt.Sprintf(`{phone: "%d"}`, step.Number))
		} else {
			names = append(names, step.Name)
		}
	}
	return "[" + strings.Join(names, ", ") + "]"
}
