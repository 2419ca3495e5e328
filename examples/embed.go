// Package examples holds the example that `idunify init` writes.
package examples

import "embed"

// Shop is the folder shop: a config and its data.
//
//go:embed shop
var Shop embed.FS
