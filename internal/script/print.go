package script

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/idunify/idunify/internal/sqlfiles"
)

func (s Script) header() string {
	var text strings.Builder
	for _, line := range s.Header {
		text.WriteString(strings.TrimSpace("-- "+line) + "\n")
	}
	return text.String() + "\n"
}

// SQL returns the task as part of a script.
func (t Task) SQL() string {
	var sql strings.Builder
	sql.WriteString(sqlfiles.Heading(t.Name))
	for _, statement := range t.Statements {
		sql.WriteString("\n" + statement + ";\n")
	}
	return sql.String()
}

// SQL returns the whole script.
func (s Script) SQL() string {
	tasks := make([]string, len(s.Tasks))
	for i, task := range s.Tasks {
		tasks[i] = task.SQL()
	}
	return s.header() + strings.Join(tasks, "\n")
}

// Files returns a file for each task, by name. The names sort in running order.
func (s Script) Files() map[string]string {
	files := map[string]string{}
	digits := max(3, len(fmt.Sprint(len(s.Tasks))))
	for i, task := range s.Tasks {
		sql := task.SQL()
		if i == 0 {
			sql = s.header() + sql
		}
		files[fmt.Sprintf("%0*d_%s.sql", digits, i+1, task.Name)] = sql
	}
	return files
}

// Text lists the tasks, each with those that it waits for.
func (s Script) Text() string {
	width := 0
	for _, task := range s.Tasks {
		width = max(width, len(task.Name))
	}
	var text strings.Builder
	for i, task := range s.Tasks {
		line := fmt.Sprintf("%3d  %s", i+1, task.Name)
		if len(task.After) > 0 {
			line = fmt.Sprintf("%-*s  after %s", width+5, line, strings.Join(task.After, ", "))
		}
		text.WriteString(line + "\n")
	}
	return text.String()
}

// JSON gives the tasks with their statements.
func (s Script) JSON() string {
	whole := struct {
		Tasks []Task `json:"tasks"`
	}{s.Tasks}
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	_ = encoder.Encode(whole) // strings into a Builder can't fail
	return text.String()
}

// DOT draws the tasks for Graphviz. Task names hold only letters, digits, _ and dots.
func (s Script) DOT() string {
	var text strings.Builder
	text.WriteString("digraph plan {\n  node [shape=box];\n")
	for _, task := range s.Tasks {
		fmt.Fprintf(&text, "  %q;\n", task.Name)
		for _, earlier := range task.After {
			fmt.Fprintf(&text, "  %q -> %q;\n", earlier, task.Name)
		}
	}
	return text.String() + "}\n"
}

// Mermaid draws the tasks as a Mermaid flowchart.
func (s Script) Mermaid() string {
	var text strings.Builder
	text.WriteString("flowchart TD\n")
	numbers := map[string]int{}
	for i, task := range s.Tasks {
		numbers[task.Name] = i + 1
		fmt.Fprintf(&text, "  t%d[%q]\n", i+1, task.Name)
		for _, earlier := range task.After {
			fmt.Fprintf(&text, "  t%d --> t%d\n", numbers[earlier], i+1)
		}
	}
	return text.String()
}
