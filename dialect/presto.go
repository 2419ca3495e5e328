package dialect

// prestoTarget is Trino's, less what Presto lacks.
func prestoTarget(connector string) (Target, error) {
	target, err := trinoTarget().on(connector)
	if err != nil {
		return Target{}, err
	}
	target.Dialect, target.spelling = "presto", presto
	target.Can.ListComments, target.Can.ReplaceTable = false, false
	return target, nil
}

var presto = func() *spelling {
	own := trino
	own.unsizedTimestamp = true
	return &own
}()
