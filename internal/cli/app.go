package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"al.essio.dev/pkg/shellescape"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/diag"
	"github.com/idunify/idunify/internal/engine"
	"github.com/idunify/idunify/internal/planner"
	"github.com/idunify/idunify/internal/safefile"
)

const defaultEngine = "duckdb:idunify.duckdb"

// app holds the flags that all commands take, so that one set of flags can be passed to any of them.
type app struct {
	args           []string // the command line
	stdout, stderr io.Writer
	started        bool // the command line was understood
	// configPath is the command's config, if it has one, and loaded is nil until that has been read.
	configPath string
	loaded     *config.Unification

	config               config.Options
	connection           engine.Options
	engine, data, schema string
	location             string
	buckets, parallel    int
	now                  time.Time
	json                 bool
}

func (a *app) addCommonFlags(flags *pflag.FlagSet) {
	a.buckets = planner.DefaultBuckets
	flags.StringVar(&a.engine, "engine", "", "`URL`: duckdb:FILE, trino://user@host:port/catalog or presto://... (default $IDUNIFY_ENGINE, else "+defaultEngine+")")
	flags.StringVar(&a.data, "data", "", "`DIR` of the source files, for DuckDB and load (default: the config's folder)")
	flags.StringVar(&a.schema, "schema", "", "`NAME` of the output schema (default cdp_unification_<name>)")
	flags.Var(atLeast{&a.buckets, 1}, "buckets", "buckets of the graph and lookup tables")
	flags.Var(clock{&a.now}, "now", "the run's clock, as RFC 3339 or Unix seconds (default: the present)")
	flags.BoolVar(&a.json, "json", false, "print one JSON object (run, rollback, status, doctor, plan, explain, profile, compare)")
	flags.Var(atLeast{&a.parallel, 1}, "parallel", "tasks to run at once (default: what measures best)")
	flags.Var(assignments{&a.config.Params}, "param", "the value of a ${variable}; may be repeated")
	flags.StringVar(&a.config.ParamsFile, "params", "", "YAML `FILE` with values of variables")
	flags.StringVar(&a.config.Task, "task", "", "`NAME` of the workflow's task, if several have a unification")
	flags.StringVar(&a.location, "location", "", "`URI` where a new output schema's files go")

	c := &a.connection
	flags.StringVar(&c.MemoryLimit, "memory-limit", "", "`SIZE`, such as 4GB, past which DuckDB spills to disk")
	flags.Var(newChoice(&c.Connector, "hive", "iceberg", "delta", "plain", "td"), "connector", "what holds the output tables (default: ask the server, else hive)")
	flags.Var(assignments{&c.Session}, "session", "a session property; may be repeated")
	flags.StringVar(&c.Role, "role", "", "a system role's `NAME`, or CATALOG=NAME for a catalog's own role")
	flags.StringSliceVar(&c.ClientTags, "client-tags", nil, "`TAGS` by which the server chooses a resource group")
	flags.StringVar(&c.RoutingGroup, "routing-group", "", "`NAME` of the clusters to which a Trino Gateway sends the queries")
	flags.StringVar(&c.TokenFile, "token-file", "", "`FILE` with a token, which is read again when it changes")
	flags.DurationVar(&c.ReaderPatience, "reader-timeout", 30*time.Second, "how long to wait for readers to close a DuckDB file")
	flags.StringVar(&c.CAFile, "ca-file", "", "PEM `FILE` of the CA that signed the server's certificate")
	flags.StringVar(&c.ClientCert, "client-cert", "", "PEM `FILE` of a client certificate")
	flags.StringVar(&c.ClientKey, "client-key", "", "PEM `FILE` of its private key (default: the certificate's file)")
	flags.StringVar(&c.Kerberos.Principal, "kerberos-principal", "", "sign in with Kerberos as this `NAME`")
	flags.StringVar(&c.Kerberos.Realm, "kerberos-realm", "", "the principal's `REALM`")
	flags.StringVar(&c.Kerberos.Keytab, "kerberos-keytab", "", "the principal's keytab `FILE`")
	flags.StringVar(&c.Kerberos.CredentialCache, "kerberos-cache", "", "sign in with the ticket in this credential cache `FILE`")
	flags.StringVar(&c.Kerberos.Config, "kerberos-config", "/etc/krb5.conf", "the krb5.conf `FILE`")
	flags.StringVar(&c.Kerberos.Service, "kerberos-service", "trino", "the server's service `NAME`")
}

// configCommand makes a command whose first argument is a config.
func (a *app) configCommand(command *cobra.Command, work func(ctx context.Context, u *config.Unification, rest []string) error) *cobra.Command {
	if command.Args == nil {
		command.Args = arguments(1, 1)
	}
	command.ValidArgsFunction = completeConfig
	command.RunE = func(command *cobra.Command, args []string) error {
		a.configPath = args[0]
		u, err := config.Load(a.configPath, a.config)
		if err != nil {
			return err
		}
		a.loaded = u
		return work(command.Context(), u, args[1:])
	}
	return command
}

func (a *app) engineURL() string { return cmp.Or(a.engine, os.Getenv("IDUNIFY_ENGINE"), defaultEngine) }

func (a *app) dataDir(u *config.Unification) string { return cmp.Or(a.data, filepath.Dir(u.Path)) }

func (a *app) outputSchema(u *config.Unification) string {
	return diag.Fold(cmp.Or(a.schema, u.Schema()))
}

// access is what a command needs of its engine; see engine.Options.
type access struct{ readOnly, skipSession bool }

var (
	toRun  = access{}
	toPlan = access{readOnly: true}
	toLoad = access{skipSession: true}
	toRead = access{readOnly: true, skipSession: true}
)

func (a *app) withEngine(ctx context.Context, mode access, work func(*engine.Engine) error) error {
	if !mode.readOnly {
		if err := a.protectInputsFromDatabase(); err != nil {
			return err
		}
	}
	options := a.connection
	options.Password, options.Token = os.Getenv("IDUNIFY_PASSWORD"), os.Getenv("IDUNIFY_TOKEN")
	for pair := range strings.FieldsFuncSeq(os.Getenv("IDUNIFY_EXTRA_CREDENTIALS"), func(r rune) bool { return r == ',' || r == '\n' }) {
		if (assignments{&options.ExtraCredentials}).Set(strings.TrimSpace(pair)) != nil {
			return diag.Errorf("IDUNIFY_EXTRA_CREDENTIALS must hold NAME=VALUE pairs, with commas between them")
		}
	}
	options.ReadOnly, options.SkipSession = mode.readOnly, mode.skipSession
	return withOpen(ctx, a.engineURL(), options, work)
}

// withFiles opens a DuckDB that stores nothing, to read source files.
func (a *app) withFiles(ctx context.Context, work func(*engine.Engine) error) error {
	return withOpen(ctx, "duckdb::memory:", engine.Options{MemoryLimit: a.connection.MemoryLimit}, work)
}

func withOpen(ctx context.Context, url string, options engine.Options, work func(*engine.Engine) error) error {
	// DuckDB leaves the modes of its files to the umask.
	restoreUmask := safefile.TightenUmask()
	defer restoreUmask()
	e, err := engine.Open(ctx, url, options)
	if err != nil {
		return err
	}
	return errors.Join(work(e), e.Close())
}

func (a *app) warn(warnings ...diag.Problem) {
	for _, warning := range warnings {
		fmt.Fprintln(a.stderr, "warning:", warning.Brief())
	}
}

func printJSON[T any](w io.Writer, value T) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

// commandLine words another command on the same config and schema, ready to be pasted.
func (a *app) commandLine(name string, u *config.Unification, args ...string) string {
	words := append([]string{"idunify", name, u.Path}, args...)
	for _, flag := range [][2]string{{"--engine", a.engine}, {"--schema", a.schema}, {"--params", a.config.ParamsFile}, {"--task", a.config.Task}, {"--ca-file", a.connection.CAFile}} {
		if flag[1] != "" {
			words = append(words, flag[:]...)
		}
	}
	for _, pair := range (assignments{&a.config.Params}).pairs() {
		words = append(words, "--param", pair)
	}
	return diag.Printable(shellescape.QuoteCommand(words))
}

// printableLines keeps an engine's message, which may quote data, from acting on the terminal.
func printableLines(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = diag.Printable(line)
	}
	return strings.Join(lines, "\n")
}
