package explorer

import (
	"context"
	"strings"

	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/explain"
	"github.com/idunify/idunify/internal/published"
)

// chainView says why two values are one person, and how to part them.
type chainView struct {
	Of *config.ID
	explain.Answer
	PinRows []string
	// PinsProblem says why the answer leaves out the pins that exist.
	PinsProblem string
}

func (v *visit) chain(ctx context.Context, result *published.Result, ends ...string) (*chainView, error) {
	var questions []explain.Question
	for _, end := range ends {
		question, err := explain.ParseQuestion(result.ID, end)
		if err != nil {
			return nil, err
		}
		questions = append(questions, question)
	}
	view := &chainView{Of: result.ID}
	pins, err := v.source.Pins(ctx, result)
	if err != nil {
		view.PinsProblem = err.Error()
	}
	explanation, err := explain.Explain(ctx, result, questions, pins)
	if err != nil {
		return nil, err
	}
	view.Answer, view.PinRows = explanation.Answer(), explanation.PartingRows()
	return view, nil
}

// IsOnePerson reports whether both values are in one group.
func (c *chainView) IsOnePerson() bool {
	first, second := c.Values[0].ID, c.Values[1].ID
	// A claimed value has its owner's id, yet may be in the other value's group too.
	return c.Parting != nil || len(c.Path) > 0 || first != nil && second != nil && *first == *second
}

// PinHeader names the columns of PinRows.
func (c *chainView) PinHeader() string { return strings.Join(config.PinColumns, ",") }

// PinText is what is copied: the rows, and the header too if there is no table yet.
func (c *chainView) PinText() string {
	text := strings.Join(c.PinRows, "\n") + "\n"
	if c.Of.Pins == nil {
		return c.PinHeader() + "\n" + text
	}
	return text
}
