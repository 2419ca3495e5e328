package generate

import (
	"regexp"
	"strconv"

	"gopkg.in/yaml.v3"
)

// The types of this file are the part of dbt's properties format that Sources writes.

type properties struct {
	Version int      `yaml:"version"`
	Sources []source `yaml:"sources"`
}

type source struct {
	Name        string  `yaml:"name"`
	Description text    `yaml:"description"`
	Database    text    `yaml:"database"`
	Schema      text    `yaml:"schema"`
	Quoting     quoting `yaml:"quoting"`
	Tables      []table `yaml:"tables"`
}

type quoting struct{ Database, Schema, Identifier bool }

type table struct {
	Name        string      `yaml:"name"`
	Description text        `yaml:"description"`
	Config      tableConfig `yaml:"config,omitempty"`
	Tests       []test      `yaml:"data_tests,omitempty"`
	Columns     []column    `yaml:"columns"`
}

type tableConfig struct {
	LoadedAt  string    `yaml:"loaded_at_field"`
	Freshness freshness `yaml:"freshness"`
}

type freshness struct {
	WarnAfter  duration `yaml:"warn_after,flow"`
	ErrorAfter duration `yaml:"error_after,flow"`
}

type duration struct {
	Count  int
	Period string
}

type column struct {
	Name        string `yaml:"name"`
	Description text   `yaml:"description"`
	Quote       bool   `yaml:"quote,omitempty"`
	Tests       []test `yaml:"data_tests,omitempty"`
}

// test is one of dbt's built-in tests. One without arguments is written as its kind alone.
type test struct {
	kind      string
	Name      string     `yaml:"name,omitempty"`
	Arguments *arguments `yaml:"arguments"`
}

type arguments struct {
	Expression string   `yaml:"column_name,omitempty"`
	To         string   `yaml:"to,omitempty"`
	Field      string   `yaml:"field,omitempty"`
	Values     []string `yaml:"values,omitempty,flow"`
}

// MarshalYAML implements yaml.Marshaler.
func (t test) MarshalYAML() (any, error) {
	if t.Arguments == nil {
		return t.kind, nil
	}
	type fields test // without this method
	return map[string]fields{t.kind: fields(t)}, nil
}

// text may hold any name. dbt renders it with Jinja, and gets it back as it is.
type text string

// jinjaSyntax matches what makes dbt render a text. Jinja would also change line ends.
var jinjaSyntax = regexp.MustCompile(`\{[{%#]|[#}%]\}|[\r\n]`)

// MarshalYAML implements yaml.Marshaler.
func (t text) MarshalYAML() (any, error) {
	// Always in quotes, since dbt reads YAML 1.1, where more plain words than in 1.2 are not text.
	node := yaml.Node{Kind: yaml.ScalarNode, Style: yaml.DoubleQuotedStyle, Value: string(t)}
	if jinjaSyntax.MatchString(node.Value) {
		node.Style, node.Value = yaml.SingleQuotedStyle, "{{ "+strconv.QuoteToASCII(node.Value)+" }}"
	}
	return node, nil
}
