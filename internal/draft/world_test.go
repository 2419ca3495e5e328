//go:build cgo

package draft_test

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// person is someone made up. Each layout writes some of this down.
type person struct {
	n                         int
	first, last, email, phone string // the phone is national, without its 0
	devices                   []string
}

// world makes a layout's files, and remembers whose each row is.
type world struct {
	*rand.Rand
	t      *testing.T
	dir    string
	people []*person
	// kiosks are devices that anybody may use.
	kiosks []string
	// truth holds, by table alias, the person of each row. A row is known by its cell in the table's rowColumn.
	truth     map[string]map[string]int
	rowColumn map[string]string
}

// newWorld has 150 people with one to three devices. Every tenth shares a laptop with the next.
func newWorld(t *testing.T, seed uint64, device func(*world) string) *world {
	w := &world{Rand: rand.New(rand.NewPCG(seed, 0)), t: t, dir: t.TempDir(), truth: map[string]map[string]int{}, rowColumn: map[string]string{}}
	firsts := strings.Fields("Ann Bo Cy Dee Eli Fay Gus Hal Ida Jo Kit Léo Mia Ned Ola Pia Quin Rex Sol Tia Uma Vic Wyn")
	lasts := strings.Fields("Ash Berg Cole Dale Elm Frey Glen Holm Ito Lund Moss")
	for n := range 150 {
		p := &person{n: n, first: pick(w, firsts), last: pick(w, lasts), phone: fmt.Sprint(1510000000 + w.IntN(80000000))}
		p.email = strings.ToLower(fmt.Sprintf("%s.%s%d@%s", p.first[:1], p.last, n, pick(w, []string{"gmail.com", "mail.example", "post.example"})))
		for range 1 + w.IntN(3) {
			p.devices = append(p.devices, device(w))
		}
		if n%10 == 1 {
			p.devices = append(p.devices, w.people[n-1].devices[0])
		}
		w.people = append(w.people, p)
	}
	w.kiosks = []string{device(w), device(w)}
	return w
}

func pick[T any](w *world, items []T) T { return items[w.IntN(len(items))] }

// sometimes gives a text in some percent of calls, and else another.
func (w *world) sometimes(percent int, text, otherwise string) string {
	if w.IntN(100) < percent {
		return text
	}
	return otherwise
}

func (w *world) uuid() string {
	return fmt.Sprintf("%08x-%04x-4%03x-a%03x-%012x", w.Uint32(), w.IntN(1<<16), w.IntN(1<<12), w.IntN(1<<12), w.Int64N(1<<48))
}

func (w *world) time() time.Time {
	return time.Date(2025, 3, 1, 0, 0, w.IntN(30*86400), 0, time.UTC)
}

func (w *world) deviceOf(p *person) string {
	return w.sometimes(4, pick(w, w.kiosks), pick(w, p.devices))
}

// row records that a row is a person's, and returns the cell by which it is known.
func (w *world) row(alias, column, cell string, p *person) string {
	if w.truth[alias] == nil {
		w.truth[alias], w.rowColumn[alias] = map[string]int{}, column
	}
	w.truth[alias][cell] = p.n
	return cell
}

func (w *world) writeCSV(name string, delimiter rune, rows [][]string) {
	var text strings.Builder
	writer := csv.NewWriter(&text)
	writer.Comma = delimiter
	must(w.t, writer.WriteAll(rows))
	write(w.t, filepath.Join(w.dir, name), text.String())
}

type object = map[string]any

func (w *world) writeJSON(name string, rows []object) {
	var text strings.Builder
	for _, row := range rows {
		must(w.t, json.NewEncoder(&text).Encode(row))
	}
	write(w.t, filepath.Join(w.dir, name), text.String())
}

func write(t *testing.T, path, text string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o700))
	must(t, os.WriteFile(path, []byte(text), 0o600))
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
