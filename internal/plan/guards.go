package plan

// Guard is a limit on what a run may publish. A question about guards gives rows of (guard, subject, found, most, out_of, recorded).
// The guard trips if found is above most. Recorded is what the state keeps for the next run's guard, in a row of the guard's kind, or 0.
type Guard string

// The guards. The subject of each is an id's name, or for SourceRows a table's alias.
const (
	// GroupValues counts the key values of the largest group, and GroupContacts the most emails and phones that a group has.
	GroupValues   Guard = "group values"
	GroupContacts Guard = "group contacts"
	// ChangedIDs counts the previous ids that change, and DepartedIDs those of an id that has left the config.
	ChangedIDs  Guard = "changed ids"
	DepartedIDs Guard = "departed ids"
	// SourceRows counts the rows that a table has lost.
	SourceRows Guard = "source rows"
)
