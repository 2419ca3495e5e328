package explorer

import (
	"testing"
	"testing/synctest"
	"time"
)

func TestASteadyStreamOfRequestsLeavesAGapForARun(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const request = 500 * time.Millisecond
		turns, gaps := newTurns(), 0
		for range 20 {
			asked := time.Now()
			if err := turns.take(t.Context()); err != nil {
				t.Fatal(err)
			}
			if time.Since(asked) >= gap {
				gaps++
			}
			time.Sleep(request)
			turns.end()
		}
		if gaps != 2 {
			t.Errorf("ten seconds of requests left %d gaps", gaps)
		}
	})
}
