package config

import "testing"

func TestWhatCannotGoWithAProfilesOptionsIsRefused(t *testing.T) {
	for master, message := range map[string]string{
		"attributes: [{name: a, aggregate: avg, source_columns: [{table: logins}]}]":                       `aggregate can't be "avg"`,
		"attributes: [{name: a, aggregate: min, array_elements: 2, source_columns: [{table: logins}]}]":    "array_elements can't go with aggregate",
		"attributes: [{name: a, aggregate: min, prefer: [x], source_columns: [{table: logins}]}]":          "prefer can't go with aggregate",
		"attributes: [{name: a, aggregate: count, distinct: true, source_columns: [{table: logins}]}]":     "count_distinct",
		"attributes: [{name: a, aggregate: sum, source_columns: [{table: logins, path: total}]}]":          "can't be summed",
		"attributes: [{name: a, aggregate: sum, source_canonical_id: id}]":                                 "can't be summed",
		"attributes: [{name: a, source_columns: [{table: logins, where: 'true; DROP TABLE logins'}]}]":     "must be one expression",
		"changed_at: true, attributes: [{name: changed_at, source_columns: [{table: logins, column: a}]}]": "two columns named changed_at",
	} {
		_, err := loadText(t, withMaster(master))
		wantError(t, err, message)
	}
}

func withMaster(fields string) string {
	return `{name: shop, keys: [{name: email}], canonical_ids: [{name: id, merge_by_keys: [email]}],
  tables: [{database: web, table: logins, key_columns: [{column: email, key: email}]}], master_tables: [{name: people, canonical_id: id, ` + fields + "}]}"
}

func TestEachOptionOfAProfileChangesOnlyTheMastersDigest(t *testing.T) {
	masters, ids := map[string]bool{}, map[string]bool{}
	variants := []string{
		"attributes: [{name: a, source_columns: [{table: logins}]}]",
		"attributes: [{name: a, source_columns: [{table: logins}]}], changed_at: true",
		"attributes: [{name: a, source_columns: [{table: logins, where: a > 1}]}]",
		"attributes: [{name: a, source_columns: [{table: logins}], aggregate: min}]",
		"attributes: [{name: a, source_columns: [{table: logins}], distinct: true}]",
		"attributes: [{name: a, source_columns: [{table: logins}], prefer: [b, c]}]",
		"attributes: [{name: a, source_columns: [{table: logins}], prefer: [c, b]}]",
	}
	for _, fields := range variants {
		u, err := loadText(t, withMaster(fields))
		if err != nil {
			t.Fatal(err)
		}
		masters[u.Masters[0].Digest()], ids[u.IDsDigest()] = true, true
	}
	if len(masters) != len(variants) || len(ids) != 1 {
		t.Errorf("%d configs have %d digests of the master, and %d of the ids", len(variants), len(masters), len(ids))
	}
}
