package store

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/idunify/idunify/internal/engine"
	"github.com/idunify/idunify/internal/layout"
)

const beatLabel = "beat_"

// Heartbeat shows that the run is alive until the context ends. It returns ErrLockLost as soon as that is so.
// It reports the first of each series of beats that fail.
func (l *Lock) Heartbeat(ctx context.Context, timeout time.Duration, report func(failure error)) error {
	if l.table == "" {
		return nil
	}
	ticker := time.NewTicker(min(max(timeout/5, 100*time.Millisecond), time.Minute))
	defer ticker.Stop()
	isFailing := false
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-ticker.C:
		}
		if _, err := l.Verify(ctx); errors.Is(err, ErrLockLost) {
			return err
		}
		// A beat is never cut short, so that it can't outlive the lock.
		uncut, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Minute)
		err := l.beat(uncut)
		cancel()
		if err != nil && !isFailing {
			report(err)
		}
		isFailing = err != nil
	}
}

// beat adds the time to the lock. Where INSERT is refused, it puts the time into the name of a scratch table.
func (l *Lock) beat(ctx context.Context) error {
	const task = "lock"
	s := l.store
	if l.beatTable == "" {
		err := s.Exec(ctx, task, s.Engine.SQL.Render("heartbeat", s.Schema.Table(l.table)))
		if !engine.IsRefusal(err) {
			return err
		}
	}
	now, err := engine.Value[int64](ctx, s.Engine, s.Statement(task, s.Engine.SQL.Render("engine clock", nil)))
	earlier, name := l.beatTable, layout.Scratch(l.holder.RunID, fmt.Sprint(beatLabel, now))
	if err != nil || name == earlier {
		return err
	}
	if err := s.Exec(ctx, task, s.Engine.SQL.Render("beat table", s.Schema.Table(name))); err != nil {
		return err
	}
	l.beatTable = name
	if earlier == "" {
		return nil
	}
	return s.Exec(ctx, task, s.Publisher().Drop(earlier))
}

// lastBeatTable is the latest time in the name of one of a run's beats, or 0.
func (l Listing) lastBeatTable(runID string) int64 {
	var last int64
	for name := range l {
		if digits, isBeat := strings.CutPrefix(name, layout.Scratch(runID, beatLabel)); isBeat {
			at, _ := strconv.ParseInt(digits, 10, 64) // an id's table may start like a beat
			last = max(last, at)
		}
	}
	return last
}
