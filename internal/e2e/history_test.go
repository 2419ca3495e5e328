package e2e

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/idunify/idunify/compiler"
	"github.com/idunify/idunify/internal/run"
)

// history is a site that goes through runs, erasures and rollbacks, beside the oracle and the copies downstream.
type history struct {
	*site
	world *world
	// solved and want are of what is published.
	solved map[*identity]*solution
	want   tables
	copies []*downstream
}

func newHistory(s *site, w *world) *history {
	h := &history{site: s, world: w}
	w.record, w.readings = map[value]entry{}, map[reading]bool{}
	for _, id := range w.ids {
		id.hasChangedAt, h.copies = true, append(h.copies, newDownstream("m_"+id.name, selected))
	}
	if w.chance(60) {
		w.drawIdentityOptions(s)
	}
	w.drawPins(s)
	s.configure(w.yaml())
	return h
}

// solve is what a run would publish now. The heirless ids pass to nobody.
func (h *history) solve(heirless map[string]bool, of *identity) map[*identity]*solution {
	solved := h.world.solve()
	for id, solution := range solved {
		if id == of {
			solution.heirless = heirless
		}
		if id.isStable {
			solution.keepIDs(h.solved[id], h.clock.Unix())
		}
	}
	return solved
}

// check compares the tables of the command that has just ended, and moves the clock on.
func (h *history) check(command string, solved map[*identity]*solution, want tables) {
	h.t.Helper()
	same(h.t, "tables after "+command, want, h.latest(h.clock, slices.Collect(maps.Keys(want))...))
	for _, other := range h.copies {
		other.sync(h.site, command)
	}
	h.solved, h.want, h.clock = solved, want, h.clock.Add(aRunsTime)
}

func (h *history) night(changes ...func(*run.Options)) {
	h.t.Helper()
	solved := h.solve(nil, nil)
	summary, err := h.try(append(changes, func(o *run.Options) { o.FullRefreshDays = 0 })...)
	must(h.t, err)
	h.check("a run", solved, h.world.expectedOf(solved, h.solved, summary.Mode == "full"))
}

func (h *history) script() {
	h.t.Helper()
	solved, clock := h.solve(nil, nil), h.clock
	if len(h.world.record) == 0 {
		must(h.t, h.send(h.blindScript(compiler.Options{Loops: 5})))
	} else {
		must(h.t, h.send(h.output("compile", "--loops=5", "--now", fmt.Sprint(clock.Unix()))))
	}
	h.clock = clock
	h.check("a script", solved, h.world.expectedOf(solved, h.solved, true))
}

func (h *history) undoneNight() {
	h.t.Helper()
	restored, want := h.solved, maps.Clone(h.want)
	h.night(keepPrevious)
	_, err := h.rollBack()
	must(h.t, err)
	for id, solution := range restored {
		want[id.name+"_source_key_stats"], want[id.name+"_result_key_stats"], want[id.name+"_changes"] = nil, nil, nil
		want.add(id.name+"_changes", solution.changes(h.solved[id])...)
	}
	h.check("a rollback", restored, want)
}

// somebody picks a value that names one person.
func (h *history) somebody(s *solution) (value, bool) {
	values := slices.DeleteFunc(slices.SortedFunc(maps.Keys(s.owner), s.byRank), func(v value) bool {
		return len(s.idsSharing([]value{v})) > 1 || s.blocked[v] > 0 || strings.TrimSpace(v.text) == "" || len(s.groups[s.owner[v]]) > len(s.owner)/2
	})
	if len(values) == 0 {
		return value{}, false
	}
	return pick(h.world, values), true
}

func (h *history) erasure() {
	h.t.Helper()
	w, id := h.world, pick(h.world, h.world.ids)
	now := h.solve(nil, nil)[id]
	named, exists := h.somebody(now)
	if !exists {
		h.night()
		return
	}
	theirs := map[string]bool{now.idOf(now.owner[named]): true}
	for issued, row := range now.issued {
		theirs[issued] = row.current == now.idOf(now.owner[named])
	}
	w.erase(now, now.owner[named], named, h.clock.Unix())
	solved := h.solve(theirs, id)

	receipt, summary, err := h.forgetWith(id.name, named.key.name+"="+named.text)
	must(h.t, err)
	changes := map[*identity][]record{}
	for _, other := range w.ids {
		erased := receipt.ErasedIDs[other.name]
		changes[other] = slices.DeleteFunc(solved[other].changes(h.solved[other]), func(r record) bool {
			return slices.ContainsFunc(erased, func(gone string) bool { return r["previous_id"] == gone || r["new_id"] == gone })
		})
		h.takeOut(solved[other], erased)
	}
	for leader := range h.solved[id].groups {
		if earlier := h.solved[id].idOf(leader); theirs[earlier] && !solved[id].leadsToSomebody(earlier) {
			same(h.t, "their id "+earlier+" is erased", true, slices.Contains(receipt.ErasedIDs[id.name], earlier))
		}
	}
	want := w.expectedOf(solved, nil, summary.Mode == "full")
	for other, rows := range changes {
		want.add(other.name+"_changes", rows...)
	}
	w.now = max(w.now, h.clock.Unix()) // so that rows come that are later than the erasure
	h.check("forget", solved, want)
}

func (s *solution) leadsToSomebody(id string) bool {
	return s.issued[id].current != "" || slices.Contains(each(slices.Collect(maps.Keys(s.groups)), s.idOf), id)
}

// takeOut drops the erased ids, none of which may be somebody else's, and the forgotten keepers.
func (h *history) takeOut(s *solution, erased []string) {
	h.t.Helper()
	for _, id := range erased {
		same(h.t, "the erased id "+id+" leads to somebody", false, s.leadsToSomebody(id))
		delete(s.issued, id)
	}
	for id, row := range s.issued {
		if h.world.record[row.keeper].isBarred && s.seen[row.keeper] == nil {
			row.keeper, row.absentSince = value{}, nil
			s.issued[id] = row
		}
	}
}

func (h *history) lift() {
	h.t.Helper()
	barred := slices.DeleteFunc(slices.Collect(maps.Keys(h.world.record)), func(v value) bool {
		return !h.world.record[v].isBarred || v.text != strings.ToLower(strings.TrimSpace(v.text))
	})
	if len(barred) == 0 {
		h.night()
		return
	}
	slices.SortFunc(barred, func(a, b value) int { return strings.Compare(a.key.name+a.text, b.key.name+b.text) })
	v := pick(h.world, barred)
	lifted := h.world.record[v]
	lifted.isBarred = false
	h.world.record[v] = lifted
	id := h.world.ids[slices.IndexFunc(h.world.ids, func(id *identity) bool { return slices.Contains(id.keys(), v.key) })]
	solved := h.solve(nil, nil)
	h.output("forget", "--lift", v.key.name+"="+v.text, "--id", id.name, "--yes", "--now", fmt.Sprint(h.clock.Unix()))
	h.check("a lift", solved, h.world.expectedOf(solved, h.solved, true))
}

func TestEditsErasuresAndRollbacksAgreeWithTheOracleAndReachACopy(t *testing.T) {
	on(t, "duckdb viewing iceberg + stepwise hive", func(t *testing.T, kind string) {
		seeds := tries(kind, 1, 1)
		if kind == "duckdb" {
			seeds = tries(kind, 3, 1)
		}
		forSeeds(t, kind, 1000+50*len(kind), seeds, func(_ *testing.T, s *site, w *world) {
			h := newHistory(s, w)
			h.night()
			commands := []func(){func() { h.night() }, h.undoneNight, h.erasure, func() { h.night() }}
			if isEmbedded(kind) {
				commands = append(commands, h.erasure, h.lift, func() { h.night() })
			}
			if kind == "duckdb" {
				commands = append(commands, h.script)
				w.random.Shuffle(len(commands), func(i, j int) { commands[i], commands[j] = commands[j], commands[i] })
			}
			for _, command := range commands {
				upset(s, w)
				command()
			}
		})
	})
}
