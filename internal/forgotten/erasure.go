package forgotten

// Revision is how one run changes the record. The zero Revision leaves it as it is.
type Revision struct {
	// From is another schema's record, in SQL, which is taken over.
	From string
	// Graphs are what was last published beside a record of format 2. Its entries count as lifted if their value is in one of them.
	Graphs []Graph
	// Lifted are the hashes of the values whose later rows count from now on.
	Lifted []string
	// Erasure is nil unless the run erases people.
	Erasure *Erasure
}

// Graph names an id's lookup and its list of keys, in SQL.
type Graph struct{ Lookup, KeyList string }

// Erasure is whom one `forget` erases. The tables, which are named in SQL, are those that its search has built.
type Erasure struct {
	// ID is the name of the id that the people were found in.
	ID string
	// Values has the key_name, key_text, kind and absent_until of each new entry, among rows of other kinds. OwnIDs has the group_id of each of their ids.
	Values, OwnIDs string
	Classes        []Class
	Salt           string
	// SpellsAnew says that the config has changed, so the published tables may spell the people's values otherwise.
	SpellsAnew bool
}
