package publish

// byRenaming writes nothing twice, but outside a transaction the output is missing between its two statements.
func (p Publisher) byRenaming(move Move) []string {
	return []string{p.dropOutput(move), p.Rename(move.Staged, move.Name)}
}

// Rename renames a table of the schema.
func (p Publisher) Rename(from, to string) string {
	return p.SQL.Render("rename", struct{ From, To, ToName string }{p.Schema.Table(from), p.Schema.Table(to), to})
}
