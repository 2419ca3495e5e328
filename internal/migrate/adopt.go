package migrate

import (
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/base64"
	"fmt"
	"slices"

	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/engine"
)

// Adoption is the masks that give every id of another result.
type Adoption struct {
	// Masks are by key name. A key that leads no group has none.
	Masks map[string]config.Mask
	IDs   int64
}

// Adopt recovers each key's mask from a few of its leaders, and checks the masks against every id.
func (o Other) Adopt(ctx context.Context) (Adoption, error) {
	masks, err := o.likeliestMasks(ctx)
	if err != nil {
		return Adoption{}, err
	}
	type check struct {
		ids, unexplained int64
		example          string
	}
	query := o.engine.SQL.Render("unexplained ids", struct {
		Other
		Masks map[string]config.Mask
	}{o, masks})
	checks, err := engine.Collect(ctx, o.engine, engine.SQL(query), func(c *check) []any { return []any{&c.ids, &c.unexplained, &c.example} })
	switch {
	case err != nil:
		return Adoption{}, err
	case checks[0].ids == 0:
		return Adoption{}, fmt.Errorf("%s is empty, so there are no masks to recover", o.ID.Output(config.Lookup))
	case checks[0].unexplained > 0 && o.ID.Salt != "":
		return Adoption{}, fmt.Errorf("the values of %s there were not made with the config's salt, and the vendor has none. "+
			"To keep them, remove salt (%s); with stable, it can come back after the first run", o.ID.Name, o.ID.At)
	case checks[0].unexplained > 0:
		return Adoption{}, fmt.Errorf("no single mask for each key explains the values of %s: %d of %d don't fit, such as %q. "+
			"The graph and the lookup may come from different runs", o.ID.Name, checks[0].unexplained, checks[0].ids, checks[0].example)
	}
	return Adoption{masks, checks[0].ids}, nil
}

// likeliestMasks takes the mask that most sampled leaders agree on, so that an error can name an odd id out.
func (o Other) likeliestMasks(ctx context.Context) (map[string]config.Mask, error) {
	type sample struct{ key, leader, id string }
	type vote struct {
		key  string
		mask config.Mask
	}
	samples, err := engine.Collect(ctx, o.engine, engine.SQL(o.engine.SQL.Render("sample of leaders", o)),
		func(s *sample) []any { return []any{&s.key, &s.leader, &s.id} })
	masks, votes := map[string]config.Mask{}, map[vote]int{}
	for _, s := range samples {
		if !slices.ContainsFunc(o.ID.Keys, func(key *config.Key) bool { return key.Name == s.key }) {
			return nil, fmt.Errorf("values of key %q lead groups there, and %s has no such key, so those ids can't be kept", s.key, o.ID.Name)
		}
		if mask, ok := maskOf(o.ID.Salt, s.leader, s.id); ok {
			if votes[vote{s.key, mask}]++; votes[vote{s.key, mask}] > votes[vote{s.key, masks[s.key]}] || mask == masks[s.key] {
				masks[s.key] = mask
			}
		}
	}
	return masks, err
}

// maskOf undoes the id's formula.
func maskOf(salt, leader, id string) (mask config.Mask, ok bool) {
	bytes, err := base64.RawURLEncoding.DecodeString(id)
	if err != nil || len(bytes) != len(mask) {
		return mask, false
	}
	if salt != "" {
		leader = salt + "\n" + leader
	}
	digest := sha256.Sum256([]byte(leader))
	subtle.XORBytes(bytes, bytes, digest[:len(mask)-1])
	return config.Mask(bytes), true
}
