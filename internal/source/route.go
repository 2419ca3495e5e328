package source

import (
	"fmt"

	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/diag"
	"github.com/idunify/idunify/internal/sqltype"
)

// HopKind is a way into a value. Each is also the name of its template.
type HopKind string

// The kinds of hop.
const (
	Field        HopKind = "field of row"
	Entry        HopKind = "entry of map"
	Elements     HopKind = "elements of array"
	ParseJSON    HopKind = "parsed json"
	JSONFields   HopKind = "fields of json"
	JSONElements HopKind = "elements of json"
)

// Hop is one move along a path. JSONFields has several names, Field and Entry one.
type Hop struct {
	Kind  HopKind
	Names []string
}

// Route is a path as it leads through one type.
type Route struct {
	Hops       []Hop
	End        sqltype.Type
	EndsInJSON bool
}

// RouteOf follows a path through a type. A text, and a type that is not known, count as JSON.
func RouteOf(typ sqltype.Type, path config.Path) (Route, error) {
	var route Route
	for i, step := range path.Steps {
		shape, parts := typ.Parts()
		switch kind := typ.Kind(); {
		case kind == sqltype.Text || kind == sqltype.Unknown:
			route.Hops = append(route.Hops, Hop{Kind: ParseJSON})
			return route.inJSON(path.Steps[i:]), nil
		case typ.Lower() == "json":
			return route.inJSON(path.Steps[i:]), nil
		case step == config.EveryElement && shape == sqltype.Array:
			route.Hops, typ = append(route.Hops, Hop{Kind: Elements}), parts[0].Type
		case shape == sqltype.Array:
			return Route{}, fmt.Errorf("it meets an array before %q; put [*] there", step)
		case step == config.EveryElement || shape == sqltype.Plain, shape == sqltype.Map && parts[0].Type.Kind() != sqltype.Text:
			return Route{}, fmt.Errorf("%s has no %q in it", typ.Lower(), step)
		case shape == sqltype.Map:
			route.Hops, typ = append(route.Hops, Hop{Entry, []string{step}}), parts[1].Type
		default:
			field, err := fieldNamed(parts, step)
			if err != nil {
				return Route{}, err
			}
			route.Hops, typ = append(route.Hops, Hop{Field, []string{field.Name}}), field.Type
		}
	}
	route.End, route.EndsInJSON = typ, typ.Lower() == "json"
	return route, nil
}

func fieldNamed(fields []sqltype.Part, name string) (sqltype.Part, error) {
	var names []string
	for _, field := range fields {
		if diag.Fold(field.Name) == diag.Fold(name) {
			return field, nil
		}
		names = append(names, field.Name)
	}
	return sqltype.Part{}, fmt.Errorf("there is no field %q; %s", name, diag.Suggest(name, names))
}

func (r Route) inJSON(steps []string) Route {
	continuesNames := false
	for _, step := range steps {
		switch {
		case step == config.EveryElement:
			r.Hops = append(r.Hops, Hop{Kind: JSONElements})
		case continuesNames:
			last := &r.Hops[len(r.Hops)-1]
			last.Names = append(last.Names, step)
		default:
			r.Hops = append(r.Hops, Hop{JSONFields, []string{step}})
		}
		continuesNames = step != config.EveryElement
	}
	r.EndsInJSON = true
	return r
}
