package store

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/idunify/idunify/internal/engine"
	"github.com/idunify/idunify/internal/layout"
)

// ErrLockLost stops a run whose lock was taken over or removed.
var ErrLockLost = errors.New("this run has lost its lock, so it publishes nothing")

// Lock is the right to write to an output schema.
//
// It is a table, since only one of many can create a table. Dropping a dead run's table and creating it again would let
// two takers both succeed, so a taker creates the next number instead.
type Lock struct {
	store  Store
	table  string
	holder Holder
	// beatTable is the last heartbeat, where rows can't be inserted.
	beatTable string
	// Previous holds the dead runs whose locks were taken over.
	Previous []Holder
}

// locks returns the schema's locks by table name. A table without a holder is no lock of ours.
func (l Listing) locks() map[string]Holder {
	locks := map[string]Holder{}
	for name, listed := range l {
		var holder Holder
		if IsLock(name) && json.Unmarshal([]byte(listed.Comment), &holder) == nil && holder.RunID != "" {
			locks[name] = holder
		}
	}
	return locks
}

// holders returns who holds locks, with their last heartbeats, and the engine's clock.
func (s Store) holders(ctx context.Context, listing Listing) (map[string]Holder, int64) {
	locks, now := listing.locks(), int64(0)
	for name, holder := range locks {
		type beat struct{ now, last int64 }
		// A lock that can't be read just now, perhaps because it is being released, counts as live.
		beats, _ := engine.Collect(ctx, s.Engine, s.Statement("lock", s.Engine.SQL.Render("last heartbeat", s.Schema.Table(name))),
			func(b *beat) []any { return []any{&b.now, &b.last} })
		for _, b := range beats {
			holder.Beat, now = max(b.last, holder.Since, listing.lastBeatTable(holder.RunID)), b.now
		}
		locks[name] = holder
	}
	return locks, now
}

// Holders returns who holds the schema's lock: nobody, or one run unless a takeover is under way.
func (s Store) Holders(ctx context.Context, listing Listing) []Holder {
	locks, _ := s.holders(ctx, listing)
	return slices.Collect(maps.Values(locks))
}

// Acquire takes the lock, or gives an *engine.BusyError. It returns the schema's tables as they are under the lock.
func (s Store) Acquire(ctx context.Context, listing Listing, runID string, timeout time.Duration) (*Lock, Listing, error) {
	lock := &Lock{store: s, holder: thisProcess(runID, time.Now().Unix())}
	if s.Engine.Embedded {
		// DuckDB keeps other processes out of the file, so only this one's runs must be kept apart.
		if other, taken := liveRuns.LoadOrStore(s.Engine.Database, lock.holder); taken {
			return nil, nil, &engine.BusyError{Holder: fmt.Sprint(other)}
		}
		return lock, listing, nil
	}
	dead, now := s.holders(ctx, listing)
	for _, holder := range dead {
		if holder.RunID == runID {
			continue // an earlier try of this run left it
		}
		if !holder.isGone(ctx) && (holder.Beat == 0 || now-holder.Beat <= int64(timeout.Seconds())) {
			return nil, nil, &engine.BusyError{Holder: holder.String()}
		}
		lock.Previous = append(lock.Previous, holder)
	}
	since, err := engine.Value[int64](ctx, s.Engine, engine.SQL(s.Engine.SQL.Render("engine clock", nil)))
	if err != nil {
		return nil, nil, err
	}
	lock.holder.Since = since
	liveRuns.Store(runID, lock.holder)
	listing, err = lock.create(ctx, listing, dead)
	if err != nil {
		return nil, nil, errors.Join(err, lock.Release(context.WithoutCancel(ctx)))
	}
	for name := range dead {
		if err := s.Engine.Exec(ctx, engine.SQL(s.Publisher().Drop(name))); err != nil {
			return nil, nil, errors.Join(err, lock.Release(context.WithoutCancel(ctx)))
		}
	}
	return lock, listing, nil
}

// create makes the next lock table, and then looks: whatever the statement reported, the listing says who won.
func (l *Lock) create(ctx context.Context, listing Listing, dead map[string]Holder) (Listing, error) {
	const tries, settle = 20, time.Second
	number := 0
	for name := range listing {
		if suffix, ok := strings.CutPrefix(name, layout.LockPrefix); ok {
			n, _ := strconv.Atoi(suffix)
			number = max(number, n)
		}
	}
	s := l.store
	for try := 1; ; try++ {
		l.table = fmt.Sprint(layout.LockPrefix, number+try)
		table := struct{ Table, Comment string }{s.Schema.Table(l.table), l.holder.comment()}
		failure := s.Engine.Exec(ctx, engine.SQL(s.Engine.SQL.Render("take lock", table)))
		if failure != nil {
			time.Sleep(settle) // the winner's table may not show yet
		}
		listing, err := s.ListWithLocks(ctx)
		if err != nil {
			return nil, err
		}
		for name, holder := range listing.locks() {
			if holder.RunID != l.holder.RunID && holder.RunID != dead[name].RunID {
				return nil, &engine.BusyError{Holder: holder.String()}
			}
		}
		if listing.locks()[l.table].RunID == l.holder.RunID {
			return listing, nil
		}
		// On some object stores a dropped table leaves its folder, which blocks the name for good.
		if failure == nil || try == tries || !engine.IsNameTaken(failure) {
			return nil, cmp.Or(failure, ErrLockLost)
		}
	}
}

// Verify returns ErrLockLost unless the lock is still this run's.
func (l *Lock) Verify(ctx context.Context) (Listing, error) {
	// A metastore that is under load may leave a table out of one listing.
	const looks = 2
	for range looks {
		listing, err := l.store.ListWithLocks(ctx)
		if err != nil || l.table == "" || listing.locks()[l.table].RunID == l.holder.RunID {
			return listing, err
		}
	}
	return nil, ErrLockLost
}

// Release frees the lock, if it is still this run's.
func (l *Lock) Release(ctx context.Context) error {
	if l.store.Engine.Embedded {
		liveRuns.Delete(l.store.Engine.Database)
		return nil
	}
	defer liveRuns.Delete(l.holder.RunID)
	if _, err := l.Verify(ctx); errors.Is(err, ErrLockLost) {
		return nil
	} else if err != nil {
		return err
	}
	return l.store.Engine.Exec(ctx, engine.SQL(l.store.Publisher().Drop(l.table)))
}

// Unlock removes the schema's locks, and returns whose they were.
func (s Store) Unlock(ctx context.Context) ([]Holder, error) {
	listing, err := s.ListWithLocks(ctx)
	if err != nil {
		return nil, err
	}
	holders := s.Holders(ctx, listing)
	for name := range listing.locks() {
		err = errors.Join(err, s.Engine.Exec(ctx, engine.SQL(s.Publisher().Drop(name))))
	}
	return holders, err
}
