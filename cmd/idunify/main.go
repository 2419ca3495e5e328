// Command idunify turns cookies, emails and member numbers into one id for each person.
package main

import (
	"os"

	"github.com/idunify/idunify/internal/cli"
)

func main() { os.Exit(cli.Run(os.Args[1:], os.Stdout, os.Stderr)) }
