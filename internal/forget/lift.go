package forget

import (
	"context"
	"slices"

	"github.com/idunify/idunify/internal/forgotten"
	"github.com/idunify/idunify/internal/layout"
	"github.com/idunify/idunify/internal/run"
)

// textsInStatement keeps a statement well below a server's limit on its length.
const textsInStatement = 2000

// Lifted returns the hashes that the requested values have in the record, under today's steps or the recorded ones, and reports the receipt.
func (o *Order) Lifted(ctx context.Context, site run.Site) ([]string, error) {
	ofRequest := make([][]string, len(o.Requests))
	for i, request := range o.Requests {
		for _, text := range request.spellings(o.Config, site.Record.StepsOf(request.key)) {
			ofRequest[i] = append(ofRequest[i], forgotten.Hash(site.Record.Salt, request.key.Name, text))
		}
	}
	var lifted []string
	for chunk := range slices.Chunk(slices.Concat(ofRequest...), textsInStatement) {
		if !site.Record.Exists() {
			break
		}
		recorded, err := ask(ctx, site.Engine, "forgotten hashes among", struct {
			Record string
			Hashes []string
		}{site.Schema.Table(layout.ForgottenTable), chunk}, func(hash *string) []any { return []any{hash} })
		if err != nil {
			return nil, err
		}
		lifted = append(lifted, recorded...)
	}
	slices.Sort(lifted)
	isLifted := func(hash string) bool {
		_, found := slices.BinarySearch(lifted, hash)
		return found
	}
	receipt := NewReceipt()
	for i, request := range o.Requests {
		outcome := Outcome{Place: request.Place, Found: slices.ContainsFunc(ofRequest[i], isLifted)}
		if !outcome.Found {
			o.Warn(request.Place + " is not a forgotten value, so there is nothing to lift")
		}
		receipt.Requests = append(receipt.Requests, outcome)
	}
	return lifted, o.Report(receipt)
}
