package e2e

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/idunify/idunify/internal/engine"
	"github.com/idunify/idunify/internal/keyexpr"
	"github.com/idunify/idunify/internal/normalize"
)

// awkwardPieces make texts that each step has something to decide about.
var awkwardPieces = slices.Concat(
	strings.Fields(`a Z 0 1 7 00 011 44 2025550123 7946 . .0 + - ' # x (0) ( @ @gmail.com @GoogleMail.com @x.io | \ _`),
	strings.Split("ÉßİıΣςǅÅẞếệǖΐёйЇøłđ≠ﬁ½٣²が한ガक़ि😀～＠", ""),
	[]string{" ", "\t", "\r\n", "\u0085", "\u00a0", "\u00ad", "\u200b", "\u2003", "\u2028", "\u3000", "\ufeff", "\u0301", "\u0323", "\u0345", "\u3099", "\u1112\u1161", "\u212b", "\u0385"},
)

// Both engines are held to the steps in Go, and so to each other.
func TestEachStepGivesTheSameTextEverywhere(t *testing.T) {
	steps := []normalize.Step{{Name: "first", Number: 2}, {Name: "phone", Number: 1}, {Name: "phone", Number: 44}, {Name: "phone", Number: 39}}
	for _, name := range normalize.PlainSteps {
		steps = append(steps, normalize.Step{Name: name})
	}
	random := rand.New(rand.NewPCG(12, 1))
	texts := []string{"", "'-01.00", "1.", "+44 (0)20 7946 0000 x1", "1 202 555 0123", "A.b+c@gmail.com", "+a@gmail.com"}
	for range 1500 {
		var text strings.Builder
		pieces := awkwardPieces[:[]int{18, 22, len(awkwardPieces)}[random.IntN(3)]]
		for range 1 + random.IntN(5) {
			text.WriteString(pieces[random.IntN(len(pieces))])
		}
		texts = append(texts, text.String())
	}
	for letter := rune(0xa1); letter < 0x2b00; letter++ {
		if bare := (normalize.Step{Name: "unaccent"}).Apply(string(letter)); bare != string(letter) {
			texts = append(texts, string(letter))
		}
	}
	on(t, "duckdb hive", func(t *testing.T, kind string) {
		s := newSite(t, engineURL(t, kind))
		e, table := s.engine, s.expand("{src}.texts")
		// Over VALUES, Trino's planner would work each step out itself, row by row, which takes minutes.
		rows := strings.Join(each(texts, e.Target.Literal), "), (")
		must(t, e.Exec(t.Context(), engine.SQL(fmt.Sprintf("CREATE TABLE %s AS SELECT CAST(cell AS VARCHAR) AS cell FROM (VALUES (%s)) AS t (cell)", table, rows))))
		for _, step := range steps {
			query := fmt.Sprintf("SELECT cell, coalesce(%s, '') FROM %s", keyexpr.Reader{SQL: e.SQL}.Normalized("cell", []normalize.Step{step}), table)
			pairs, err := engine.Collect(t.Context(), e, engine.SQL(query), func(pair *[2]string) []any { return []any{&pair[0], &pair[1]} })
			must(t, err)
			same(t, "texts", len(texts), len(pairs))
			for _, pair := range pairs {
				if want := step.Apply(pair[0]); pair[1] != want {
					t.Errorf("%s makes %+q of %+q, and should make %+q", step, pair[1], pair[0], want)
				}
			}
		}
	})
}
