package config

// Aggregate is what an attribute makes of all its candidates. Without one, it picks the best.
type Aggregate string

// The aggregates.
const (
	Count         Aggregate = "count"
	CountDistinct Aggregate = "count_distinct"
	Sum           Aggregate = "sum"
	Min           Aggregate = "min"
	Max           Aggregate = "max"
)

// Counts reports whether the aggregate is a count, and so 0 without candidates.
func (a Aggregate) Counts() bool { return a == Count || a == CountDistinct }

// ReadsNumbers reports whether the aggregate takes a file's column of numbers as numbers.
func (a Aggregate) ReadsNumbers() bool { return a == Sum || a == Min || a == Max }

func (o object) aggregate() Aggregate {
	return Aggregate(o.choice(o.optional("aggregate"), "aggregate", string(Count), string(CountDistinct), string(Sum), string(Min), string(Max)))
}

// checkAggregate refuses what can't go with an attribute's aggregate.
func (o object) checkAggregate(attribute *Attribute) {
	if attribute.Aggregate == "" {
		return
	}
	refuse := func(isSet bool, field, fix string) {
		if isSet {
			o.problems.Add(o.optional(field).At, fix, "%s can't go with aggregate, which makes one value of all candidates", field)
		}
	}
	refuse(attribute.ArrayElements > 0, "array_elements", "remove one of them")
	refuse(attribute.Prefer != nil, "prefer", "remove one of them")
	refuse(attribute.Distinct, "distinct", "to count different values, write aggregate: count_distinct")
	if attribute.Aggregate != Sum {
		return
	}
	if attribute.SourceID != nil {
		o.problems.Add(o.optional("aggregate").At, "to count them, write aggregate: count", "the values of %s are text, which can't be summed", attribute.SourceID.Name)
	}
	for _, s := range attribute.Sources {
		if s.Path.IsSet() {
			o.problems.Add(s.Path.At, "make it a column of numbers, in a view or in the file",
				"the path %q in column %q gives text, which can't be summed", s.Path.Text, s.Column.Name)
		}
	}
}

// SourcesBy returns the source columns of the attributes whose aggregate passes a test.
func (u *Unification) SourcesBy(passes func(Aggregate) bool) []*Source {
	var sources []*Source
	for _, master := range u.Masters {
		for _, attribute := range master.Attributes {
			if passes(attribute.Aggregate) {
				sources = append(sources, attribute.Sources...)
			}
		}
	}
	return sources
}

// OrderedSources returns the source columns whose candidates are put in order.
func (u *Unification) OrderedSources() []*Source {
	return u.SourcesBy(func(aggregate Aggregate) bool { return aggregate == "" })
}

// SummedSources returns the source columns whose candidates are added up.
func (u *Unification) SummedSources() []*Source {
	return u.SourcesBy(func(aggregate Aggregate) bool { return aggregate == Sum })
}
