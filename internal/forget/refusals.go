package forget

import (
	"context"
	"fmt"
	"slices"

	"github.com/idunify/idunify/internal/explain"
	"github.com/idunify/idunify/internal/group"
	"github.com/idunify/idunify/internal/keyexpr"
	"github.com/idunify/idunify/internal/run"
)

// verdict is what the search made of a request; see templates/forget/named.sql. The zero verdict says that it names nothing.
type verdict struct {
	request                 int
	kind, groupID, keyValue string
	groupSize               int64
}

func (v verdict) isFound() bool { return v.kind == "found" }

func readVerdicts(ctx context.Context, found run.Found) (map[int]verdict, error) {
	rows, err := ask(ctx, found.Engine, "verdicts", found, func(v *verdict) []any { return []any{&v.request, &v.kind, &v.groupID, &v.keyValue, &v.groupSize} })
	verdicts := make(map[int]verdict, len(rows))
	for _, row := range rows {
		verdicts[row.request] = row
	}
	return verdicts, err
}

// check refuses a request that names no one person.
func (o *Order) check(request Request, v verdict) error {
	const otherwise = "name the person by another value or by id"
	switch {
	case v.kind == "shared" && request.key == nil:
		return fmt.Errorf("the id in %s is now several people; name the person by a value", request.Place)
	case v.kind == "shared":
		return fmt.Errorf("the value in %s belongs to several people, so it names no one of them; %s", request.Place, otherwise)
	case v.kind == "blocked":
		return fmt.Errorf("the value in %s is blocked, since many share it, so it names no one person; %s", request.Place, otherwise)
	case v.kind == "changed":
		return fmt.Errorf("the id in %s is an earlier one, which became %s; look at that with `idunify explain`, and name the person by it or by a value",
			request.Place, v.groupID)
	case v.groupSize > o.MaxGroupSize:
		return fmt.Errorf("the group of %s has %d key values, more than --max-group-size %d, so it is likelier a bad merge than a person; "+
			"look at it with `idunify explain`, or raise the limit", request.Place, v.groupSize, o.MaxGroupSize)
	case !v.isFound() && request.key != nil && request.isIgnored(o.Config):
		return fmt.Errorf("key %s ignores the value in %s, so the rows that hold it may be anybody's; %s", request.key.Name, request.Place, otherwise)
	}
	return nil
}

// SeveralPeopleError refuses a group with several values of the id's first key.
type SeveralPeopleError struct {
	Place string
	// Finding has those values, and the pins that would part them. It is no part of the message.
	Finding string
}

func (e *SeveralPeopleError) Error() string {
	return fmt.Sprintf("the group of %s may be several people. Nobody was erased; part them with pins, or if they are one person, "+
		"name each value of the id's first key or give --whole-group", e.Place)
}

func (o *Order) refuseSeveralPeople(ctx context.Context, found run.Found, verdicts map[int]verdict) error {
	if o.WholeGroup {
		return nil
	}
	members, err := ask(ctx, found.Engine, "several first values", found, func(row *[2]string) []any { return []any{&row[0], &row[1]} })
	if err != nil {
		return err
	}
	isNamed := map[string]bool{}
	for _, v := range verdicts {
		isNamed[v.keyValue] = true
	}
	unnamed := slices.IndexFunc(members, func(member [2]string) bool { return !isNamed[member[1]] })
	if unnamed < 0 {
		return nil
	}
	groupID, refusal := members[unnamed][0], &SeveralPeopleError{}
	for i, request := range slices.Backward(o.Requests) {
		if verdicts[i].groupID == groupID || request.text == groupID {
			refusal.Place = request.Place
		}
	}
	keyValues, err := ask(ctx, found.Engine, "members of group", struct{ Members, ID string }{found.Members, groupID}, func(keyValue *string) []any { return []any{keyValue} })
	if err != nil {
		return err
	}
	var values []group.Value
	for _, keyValue := range keyValues {
		values = append(values, valueOf(keyValue))
	}
	pins, err := readPins(ctx, found)
	if err != nil {
		return err
	}
	refusal.Finding = explain.SeveralPeople(o.ID.Keys[0].Name, values, pins).Finding
	return refusal
}

func valueOf(keyValue string) group.Value {
	key, text := keyexpr.Split(keyValue)
	return group.Value{Key: key, Text: text}
}

func readPins(ctx context.Context, found run.Found) (explain.Pins, error) {
	pins := explain.Pins{}
	if found.Pins == "" {
		return pins, nil
	}
	rows, err := ask(ctx, found.Engine, "pins in the graph", found, func(row *[2]string) []any { return []any{&row[0], &row[1]} })
	for _, row := range rows {
		pins[valueOf(row[0])] = row[1]
	}
	return pins, err
}
