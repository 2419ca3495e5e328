package config

import (
	"maps"
	"testing"
)

var workflow = files{
	"flow.dig": `_export:
  !include : conf/params.yml
  src: {db: "${env}_web"}
  unused: ${moment().format()}
+broken:
  !include : gone.yml
+nightly:
  if>: ${never_defined}
  _do:
    +unify:
      _export: {env: inner}
      http>: ${url}
      content:
        run_master_tables: false
        full_refresh: ${refresh}
        unification:
          name: overridden
          !include : conf/unify.yml
`,
	"conf/params.yml": "env: outer\nrefresh: true\nsrc: {table: logins}\n",
	"conf/unify.yml":  edit("web", "${src.db}", "table: logins\n", "table: ${src.table}\n"),
	"params.yml":      "env: file\n",
}

func TestVariablesComeFromFlagsThenTheFileThenExports(t *testing.T) {
	for database, options := range map[string]Options{
		"inner_web":    {},
		"file_web":     {ParamsFile: "params.yml"},
		"a: [b]\n_web": {ParamsFile: "params.yml", Params: map[string]string{"env": "a: [b]\n"}},
	} {
		u, err := workflow.load(t, "flow.dig", options)
		if err != nil {
			t.Fatal(err)
		}
		if u.Tables[0].Database != database || u.Name != "shop" || u.Workflow != (Workflow{Skip: Stages{MasterTables: true}, FullRefresh: true}) {
			t.Errorf("want database %q; got %q in %s, with %+v", database, u.Tables[0].Database, u.Name, u.Workflow)
		}
	}
}

func TestWorkflowMistakes(t *testing.T) {
	const second = "+second:\n  content: {unification: {}}\n"
	for message, changed := range map[string]files{
		`conf/unify.yml:11:21: unknown key "mail"`:  {"conf/unify.yml": edit("[email, d", "[mail, d")},
		"conf/unify.yml:1:1: there is no file":      {"conf/unify.yml": "!include : param.yml\n"},
		`did you mean "params.yml"?`:                {"conf/unify.yml": "!include : param.yml\n"},
		"these files include each other":            {"conf/params.yml": "!include : ../flow.dig\n"},
		"refresh -> again -> refresh":               {"conf/params.yml": "refresh: ${again}\nagain: ${refresh}\n"},
		"name one with --task: +nightly+unify, +se": {"flow.dig": workflow["flow.dig"] + second},
	} {
		all := maps.Clone(workflow)
		maps.Copy(all, changed)
		_, err := all.load(t, "flow.dig", Options{})
		wantError(t, err, message)
	}
	all := maps.Clone(workflow)
	all["flow.dig"] += second
	if _, err := all.load(t, "flow.dig", Options{Task: "unify"}); err != nil {
		t.Error(err)
	}
}
