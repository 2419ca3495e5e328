package monitor

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/google/uuid"

	"github.com/idunify/idunify/internal/dataset"
	"github.com/idunify/idunify/internal/safefile"
)

// Patience is how long an event may take, and the most that lineage adds to a run.
const Patience = 4 * time.Second

var errNoAnswer = errors.New("no answer in time")

// Job is what a run reads and writes, under the name that all its runs share.
type Job struct {
	Namespace, Name string
	Inputs, Outputs []dataset.Dataset
}

// Lineage reports one run to a collector.
type Lineage struct {
	collector Collector
	patience  time.Duration
	start     event
	started   chan error
}

// StartLineage sends the START event in the background.
func StartLineage(collector Collector, job Job, patience time.Duration) *Lineage {
	if path := FileOf(collector); path != "" {
		// The file is made now, since the command tightens the umask once it has an engine. Delivering reports a failure.
		if file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, safefile.Ordinary); err == nil {
			_ = file.Close()
		}
	}
	l := &Lineage{collector, patience, startEvent(job, uuid.Must(uuid.NewV7()).String()), make(chan error, 1)}
	go func() { l.started <- l.send(l.start, time.Now().Add(patience)) }()
	return l
}

// Finish sends COMPLETE or FAIL once START is through. Its error names the events that were lost, and holds no secret.
func (l *Lineage) Finish(outcome Outcome) error {
	deadline, end := time.Now().Add(l.patience), endEvent(l.start, outcome)
	startErr := <-l.started
	switch endErr := l.send(end, deadline); {
	case startErr != nil && endErr != nil:
		return fmt.Errorf("the events START and %s did not reach %s: %w", end.Type, l.collector, startErr)
	case startErr != nil:
		return fmt.Errorf("the event START did not reach %s: %w", l.collector, startErr)
	case endErr != nil:
		return fmt.Errorf("the event %s did not reach %s: %w", end.Type, l.collector, endErr)
	}
	return nil
}

// send returns by the deadline even if the collector can't be interrupted, as a pipe without a reader can't.
func (l *Lineage) send(e event, deadline time.Time) error {
	line, err := json.Marshal(e)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithDeadline(context.Background(), deadline)
	defer cancel()
	delivered := make(chan error, 1)
	go func() { delivered <- l.collector.deliver(ctx, append(line, '\n')) }()
	select {
	case err := <-delivered:
		return err
	case <-ctx.Done():
		return errNoAnswer
	}
}
