package explain

import (
	"context"
	"fmt"

	"github.com/idunify/idunify/internal/diag"
	"github.com/idunify/idunify/internal/group"
	"github.com/idunify/idunify/internal/published"
)

// Person is the group that a question leads to.
type Person struct {
	published.Heading
	// Value is the key value as the graph has it, or the leader if an id was asked about.
	Value group.Value
	ByID  bool
	// Groups are all that hold the value, the person's first. Only a claimed value has several.
	Groups []published.Heading
}

// NobodyError says why a question leads to no person.
type NobodyError struct {
	// Asked is the key's or the id's name, with the value.
	Asked string
	// Status is "invalid", "blocked" or "never seen" for a key value, and "gone" or "unknown" for an id.
	Status, Reason string
	// LentTo is the id of whoever used a blocked value last, or "".
	LentTo string
}

func (e *NobodyError) Error() string {
	return fmt.Sprintf("%s is nobody's (%s): %s", e.Asked, e.Status, e.Reason)
}

// AboutID is the question for a value of the id, even if a key has the id's name.
func AboutID(value string) Question { return Question{text: value} }

// FindPerson finds the owner of a key value or of an id, without reading the group. It returns a *NobodyError if there is none.
func FindPerson(ctx context.Context, result *published.Result, question Question) (Person, error) {
	found, err := lookUp(ctx, result, question)
	if err != nil {
		return Person{}, err
	}
	if found.groups != nil {
		return Person{found.groups[0], found.value, question.key == nil, found.groups}, nil
	}
	name := result.Name
	if question.key != nil {
		name = question.key.Name
	}
	return Person{}, &NobodyError{fmt.Sprintf("%s %q", name, diag.Shortened(question.text)), found.status, found.reason, found.lentTo}
}
