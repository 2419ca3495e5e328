package store

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/user"
	"sync"
	"time"

	"github.com/shirou/gopsutil/v4/process"
)

// Holder is who holds a lock. It is the lock table's comment, as JSON.
type Holder struct {
	RunID string `json:"run"`
	User  string `json:"user"`
	Host  string `json:"host"`
	PID   int    `json:"pid"`
	// Space tells apart containers that share a host name, and so can't see each other's processes.
	Space string `json:"space,omitempty"`
	// Since and Beat are on the engine's clock, so that no two machines' clocks are compared.
	Since int64 `json:"since"`
	Beat  int64 `json:"last_heartbeat,omitempty"`
}

func (h Holder) String() string {
	text := fmt.Sprintf("run %s of %s on %s (pid %d), since %s", h.RunID, h.User, h.Host, h.PID, time.Unix(h.Since, 0).UTC().Format(time.RFC3339))
	if h.Beat > h.Since {
		text += ", last heard at " + time.Unix(h.Beat, 0).UTC().Format(time.RFC3339)
	}
	return text
}

func thisProcess(runID string, now int64) Holder {
	holder := Holder{RunID: runID, User: "an unknown user", PID: os.Getpid(), Since: now}
	if account, err := user.Current(); err == nil {
		holder.User = account.Username
	}
	holder.Host, _ = os.Hostname() // without these two, a dead run's lock waits for its timeout
	holder.Space, _ = os.Readlink("/proc/self/ns/pid")
	return holder
}

func (h Holder) comment() string {
	text, _ := json.Marshal(h) // strings and numbers can't fail
	return string(text)
}

// liveRuns holds the ids of this process's runs, and the names of the embedded databases that they write to.
var liveRuns sync.Map

// isGone reports whether the holder is known to be dead, which only its own host can know.
func (h Holder) isGone(ctx context.Context) bool {
	here := thisProcess("", 0)
	if here.Host == "" || h.Host != here.Host || h.Space != here.Space {
		return false
	}
	if h.PID == here.PID {
		_, live := liveRuns.Load(h.RunID)
		return !live
	}
	exists, err := process.PidExistsWithContext(ctx, int32(h.PID))
	return err == nil && !exists
}
