package config

import (
	"maps"
	"slices"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"gopkg.in/yaml.v3"

	"github.com/idunify/idunify/examples"
)

const schemaPath = "../../examples/shop/unify.schema.json"

func definition(t *testing.T, pointer string) *jsonschema.Schema {
	t.Helper()
	schema, err := jsonschema.NewCompiler().Compile(schemaPath + "#" + pointer)
	if err != nil {
		t.Fatal(err)
	}
	return schema
}

func TestTheSchemaHasTheParsersFieldsAndLimits(t *testing.T) {
	for pointer, fields := range map[string][]string{
		"": rootFields, "/$defs/key": keyFields, "/$defs/table": tableFields, "/$defs/key_column": keyColumnFields,
		"/$defs/pins": pinsFields, "/$defs/part": partFields, "/$defs/canonical_id": canonicalFields, "/$defs/persistent_id": persistentFields,
		"/$defs/master_table": masterFields, "/$defs/attribute": attributeFields, "/$defs/source_column": sourceFields,
	} {
		properties := definition(t, pointer).Properties
		if listed := slices.Sorted(maps.Keys(properties)); !slices.Equal(listed, slices.Sorted(slices.Values(fields))) {
			t.Errorf("at %q the schema has %v, and the parser %v", pointer, listed, fields)
		}
		for field, most := range map[string]int{
			"keys": maxKeys, "tables": maxTables, "invalid_texts": maxInvalidTexts, "normalize": maxNormalizeSteps, "key_columns": maxKeyColumns,
			"columns": maxParts, "attributes": maxAttributes, "prefer": maxPreferred, "merge_by_canonical_ids": maxParents, "merge_by_persistent_ids": maxParents,
		} {
			if list := properties[field]; list != nil && (list.MaxItems == nil || *list.MaxItems != most) {
				t.Errorf("the schema's limit on %s is not %d", field, most)
			}
		}
	}
}

func TestTheSchemaAndTheParserAgree(t *testing.T) {
	schema := definition(t, "")
	shop, err := examples.Shop.ReadFile("shop/unify.yml")
	if err != nil {
		t.Fatal(err)
	}
	for text, isValid := range map[string]bool{
		string(shop): true, valid: true, edit("table: logins\n", "table: logins\n    time_column: null\n"): true,
		edit("database", "db"): false, edit("shop", "my shop"): false, edit("{table: logins}", "{table: logins, order: newest}"): false,
	} {
		var document any
		if err := yaml.Unmarshal([]byte(text), &document); err != nil {
			t.Fatal(err)
		}
		_, parserErr := loadText(t, text)
		if schemaErr := schema.Validate(document); (schemaErr == nil) != isValid || (parserErr == nil) != isValid {
			t.Errorf("the schema says %v, and the parser %v, of:\n%s", schemaErr, parserErr, text)
		}
	}
}
