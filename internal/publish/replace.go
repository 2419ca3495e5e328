package publish

// byReplacing writes the rows a second time, and readers never miss the output.
func (p Publisher) byReplacing(move Move) []string {
	return []string{p.SQL.Render("publish/replace", p.copyOf(move)), p.Drop(move.Staged)}
}
