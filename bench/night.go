package main

import (
	"context"
	"fmt"
)

// filesOfANight brings the year's last day, expires its first, and edits three emails in a thousand of the CRM's.
func filesOfANight(table string) map[fate]string {
	if table == "crm" {
		return map[fate]string{leaves: "FROM crm", arrives: "SELECT * REPLACE (IF(pick(member_id, 'edited', 1000) < 3, 'moved.' || email, email) AS email) FROM crm"}
	}
	return map[fate]string{
		leaves: between(table, yearStart, yearStart+day), stays: between(table, yearStart+day, yearEnd-day), arrives: between(table, yearEnd-day, yearEnd),
	}
}

// measureNight times an ordinary night between two full runs, with the options that a careful user sets.
func measureNight(ctx context.Context, s site) error {
	rows, err := s.generate(ctx, filesOfANight)
	if err != nil {
		return err
	}
	if err := s.configure(ctx, "night.yml"); err != nil {
		return err
	}
	first, night, err := s.runBeforeAndAfter(ctx)
	if err != nil {
		return err
	}
	again, err := s.run(ctx, "full")
	if err != nil {
		return err
	}
	if night.found() != again.found() {
		return fmt.Errorf("the night found %v ids and key values, and a full run %v", night.found(), again.found())
	}
	full := min(first.seconds, again.seconds)
	fmt.Printf("%s, %d rows: full runs %.1f s and %.1f s; the night %.1f s, %.1f times as fast as the quicker one\n",
		s.shape, rows, first.seconds, again.seconds, night.seconds, full/night.seconds)
	return printTasks(first, night)
}

// runBeforeAndAfter makes a full run, changes the sources, and makes an incremental one.
func (s site) runBeforeAndAfter(ctx context.Context) (full, incremental timedRun, err error) {
	full, err = s.run(ctx, "full")
	if err == nil {
		err = s.change()
	}
	if err == nil {
		incremental, err = s.run(ctx, "incremental")
	}
	return full, incremental, err
}
