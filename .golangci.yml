version: "2"

linters:
  default: standard
  enable: [bodyclose, depguard, errorlint, gocognit, misspell, nolintlint, revive, rowserrcheck, unconvert, unparam]
  settings:
    gocognit:
      min-complexity: 30
    depguard:
      # Imports run one way: cli, runner, compiler, templates, dialect.
      rules:
        compiler:
          files:
            - "**/{compiler,dialect,templates}/*.go"
            - "**/internal/{bind,config,diag,javaregexp,keyexpr,layout,plan,planner,publish,query,script,source,sqltype,stage,state,yamltree}/*.go"
            - "!$test"
          deny:
            - {pkg: github.com/idunify/idunify/internal/engine, desc: the compiler needs no engine}
            - {pkg: github.com/idunify/idunify/internal/run, desc: the compiler needs no runner}
            - {pkg: github.com/idunify/idunify/runner, desc: the compiler needs no runner}
            - {pkg: database/sql, desc: the compiler needs no engine}
        templates:
          files: ["**/{dialect,templates}/*.go", "!$test"]
          deny:
            - {pkg: github.com/idunify/idunify/compiler, desc: the compiler uses the templates}
            - {pkg: github.com/idunify/idunify/internal/planner, desc: the compiler uses the templates}
            - {pkg: github.com/idunify/idunify/internal/config, desc: the compiler uses the templates}
        cli:
          files: ["!**/cmd/idunify/*.go", "!$test"]
          deny:
            - {pkg: github.com/idunify/idunify/internal/cli, desc: only main calls the command line}
        drivers:
          files: ["!**/internal/engine/*.go"]
          deny:
            - {pkg: github.com/duckdb, desc: statements go through package engine}
            - {pkg: github.com/trinodb, desc: statements go through package engine}
  exclusions:
    presets: [std-error-handling]
    rules:
      # These names are deprecated for users of the module, not for the module itself.
      - {linters: [staticcheck], text: 'SA1019: .*(templates\.(Set|For)|\.Funcs|StoredType|LoadedType) is deprecated'}

formatters:
  enable: [gofmt]
