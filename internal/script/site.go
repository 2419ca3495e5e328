package script

import (
	"github.com/idunify/idunify/dialect"
	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/forgotten"
	"github.com/idunify/idunify/internal/layout"
	"github.com/idunify/idunify/internal/source"
)

// Site is what an engine has said of itself, and of a config's sources.
type Site struct {
	Config  *config.Unification
	Target  dialect.Target
	Sources source.Tables
	Views   []string
	// Forgotten holds the record of erased people of each output schema that was looked at, by the schema's name.
	Forgotten map[string]forgotten.Record
	// Schema spells the name of one of the engine's schemas.
	Schema func(name string) layout.Schema
}

// At is the same input, for the script that a run on that site would follow.
func (input Input) At(site Site) Input {
	input.Target, input.Schema, input.Sources, input.Views = site.Target, site.Schema(input.Schema.Name), site.Sources, site.Views
	input.Forgotten = site.Forgotten[input.Schema.Name]
	return input
}

// Sealed lets a public type hold a Site without showing its fields.
type Sealed struct{ site Site }

// Seal hides a site.
func Seal(site Site) *Sealed { return &Sealed{site} }

// Unseal is the reverse of Seal.
func Unseal(sealed *Sealed) Site { return sealed.site }
