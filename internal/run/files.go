package run

import (
	"cmp"
	"context"
	"fmt"
)

// checkFiles fails if a source file has changed, since the run's steps may then have seen different rows.
func (r *runner) checkFiles() error {
	if err := r.sources.Files.Check(); err != nil {
		return fmt.Errorf("%w\nNothing was published", err)
	}
	return nil
}

// blameChangedFile replaces a failure that a changed file may have caused.
func (r *runner) blameChangedFile(ctx context.Context, failure error) error {
	if failure == nil || ctx.Err() != nil || r.hasSentCommit {
		return failure
	}
	return cmp.Or(r.checkFiles(), failure)
}
