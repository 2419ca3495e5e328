package dialect

// prestoTarget is Trino's, less what Presto lacks.
func prestoTarget(connector string) (Target, error) {
	target, err := trinoTarget().on(connector)
	if err != nil {
		return Target{}, err
	}
	target.Dialect, target.spelling = "presto", presto
	can := &target.Can
	can.ListComments, can.ViewComments, can.ReplaceTable, can.Merge, can.ExpireSnapshots, can.Vacuum = false, false, false, false, false, false
	can.PatchByMerge = false
	return target, nil
}

var presto = func() *spelling {
	own := trino
	own.unsizedTimestamp = true
	return &own
}()
