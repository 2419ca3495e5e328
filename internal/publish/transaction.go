package publish

// Transaction publishes a whole run at once: its state, the patches and the moves.
// The state goes first, so that the transaction fails there, and changes nothing, if it is sent a second time.
func (p Publisher) Transaction(stagedState string, patches []string, moves []Move) []string {
	statements := append(p.Statements(StateMove(stagedState)), patches...)
	for _, move := range moves {
		statements = append(statements, p.Statements(move)...)
	}
	return statements
}
