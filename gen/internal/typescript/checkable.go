package typescript

import (
	"slices"
	"strconv"

	"github.com/toolprobe/toolprobe/internal/jsonschema/canon"
	"github.com/toolprobe/toolprobe/internal/jsonschema/pattern"
	"github.com/toolprobe/toolprobe/internal/syntax/jsonvalue"
)

// A schemaTable is a schema as support-schema.ts takes it: a list that starts with the root, where a "$ref" is an index.
type schemaTable struct {
	// entries are as canon encodes them, and stay so for the search for tags.
	entries  []jsonvalue.Object
	targets  []*canon.Schema
	indexes  map[*canon.Schema]int
	patterns map[string]*pattern.Pattern
}

// checkable returns root in the form in which @cfworker/json-schema gives toolprobe's verdicts.
func checkable(root *canon.Schema) []any {
	t := schemaTable{indexes: map[*canon.Schema]int{}, patterns: map[string]*pattern.Pattern{}}
	for _, s := range root.Reachable() {
		for _, p := range []*pattern.Pattern{s.Pattern, s.Format} {
			if p != nil {
				t.patterns[p.Source] = p
			}
		}
		for _, p := range s.PatternProperties {
			t.patterns[p.Pattern.Source] = p.Pattern
		}
	}
	for t.address(root); len(t.entries) < len(t.targets); { // Encoding one target may add others.
		t.entries = append(t.entries, canon.EncodeApart(t.targets[len(t.entries)], canon.Meaning, t.address))
	}
	for _, entry := range t.entries {
		canon.Rewrite(entry, t.gateBranches)
	}
	list := make([]any, len(t.entries))
	for i, entry := range t.entries {
		list[i] = canon.Rewrite(entry, func(schema jsonvalue.Object, _ []string) jsonvalue.Object {
			return isolated(t.respelt(schema))
		})
	}
	return list
}

func (t *schemaTable) address(target *canon.Schema) string {
	if _, isKnown := t.indexes[target]; !isKnown {
		t.indexes[target], t.targets = len(t.targets), append(t.targets, target)
	}
	return strconv.Itoa(t.indexes[target])
}

// respelt writes patterns for RegExp's "u" flag, and an asserted format as one more pattern.
func (t *schemaTable) respelt(schema jsonvalue.Object) jsonvalue.Object {
	if source, ok := schema.Get("pattern"); ok {
		if expression := t.patterns[source.(string)].JavaScript(); expression != source {
			schema.Set("pattern", expression)
			schema.Add("x-pattern", source)
		}
	}
	if source, ok := schema.Take(canon.AssertedFormatKeyword); ok {
		format := t.patterns[source.(string)]
		asserted := jsonvalue.Object{{Key: "pattern", Value: format.JavaScript()}, {Key: "x-format", Value: format.Format()}}
		schema.Set("allOf", append(member[[]any](schema, "allOf"), asserted))
	}
	byPattern := member[jsonvalue.Object](schema, "patternProperties")
	taken := map[string]bool{}
	for i := range byPattern {
		expression := t.patterns[byPattern[i].Key].JavaScript()
		for taken[expression] { // Two spellings of one pattern must stay two keys.
			expression = "(?:" + expression + ")"
		}
		byPattern[i].Key, taken[expression] = expression, true
	}
	return schema
}

// isolated hides from an unevaluated* keyword what the schemas around it have evaluated,
// which the validator would count. It starts afresh only for an "if".
func isolated(schema jsonvalue.Object) jsonvalue.Object {
	isAffected := func(m jsonvalue.Member) bool { return m.Key == "unevaluatedProperties" || m.Key == "unevaluatedItems" }
	if !slices.ContainsFunc(schema, isAffected) {
		return schema
	}
	return jsonvalue.Object{{Key: "if", Value: schema}, {Key: "else", Value: false}}
}

// member returns the zero value for a keyword that schema lacks.
func member[T any](schema jsonvalue.Object, keyword string) T {
	value, _ := schema.Get(keyword)
	typed, _ := value.(T)
	return typed
}
