package runner_test

import (
	"context"
	"fmt"
	"log"

	"github.com/idunify/idunify/compiler"
	"github.com/idunify/idunify/runner"
)

// Compile a config for review, and run it on a DuckDB in memory.
func Example() {
	ctx := context.Background()
	config, err := compiler.Load("../examples/shop/unify.yml", compiler.LoadOptions{})
	if err != nil {
		log.Fatal(err)
	}
	plan, err := config.Compile(compiler.Options{Dialect: "duckdb"})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(plan.Tasks[2].Name, "waits for", plan.Tasks[2].After)

	engine, err := runner.Open(ctx, "duckdb::memory:", runner.Connection{})
	if err != nil {
		log.Fatal(err)
	}
	defer engine.Close()
	summary, err := engine.Run(ctx, config, runner.Options{})
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Println(summary.IDs["person_id"].Count, "people from", summary.IDs["person_id"].KeyValues, "key values")
	// Output:
	// rows.visits waits for [get_next_high_water_mark]
	// 30 people from 89 key values
}
