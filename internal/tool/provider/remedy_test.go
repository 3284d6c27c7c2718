package provider

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/toolprobe/toolprobe/internal/syntax/jsonvalue"
	"github.com/toolprobe/toolprobe/internal/syntax/source"
	"github.com/toolprobe/toolprobe/internal/tool/model"
)

type object = map[string]any

// An edit does what a remedy says to the schema that has the keyword. root is the whole.
type edit func(s object, keyword string, root object)

func remove(s object, keyword string, _ object) { delete(s, keyword) }

func within(s object, keyword string) object {
	held, isObject := s[keyword].(object)
	if !isObject {
		held = object{}
		s[keyword] = held
	}
	return held
}

func listAt(s object, keyword string) []any {
	list, _ := s[keyword].([]any)
	return list
}

// typed gives a schema the one type that its keywords suggest.
func typed(s object, _ string, _ object) {
	switch types := listAt(s, "type"); {
	case s["type"] == nil && (s["anyOf"] != nil || s["oneOf"] != nil):
	case s["properties"] != nil:
		s["type"] = "object"
	case len(types) > 0:
		s["type"] = types[0]
		delete(s, "required") // It went with a type that is not kept.
	case s["type"] == nil:
		s["type"] = "string"
	}
}

func removeButType(s object, keyword string, root object) {
	remove(s, keyword, root)
	typed(s, keyword, root)
}

func oneItem(s object, _ string, _ object) { s["items"] = object{"type": "string"} }

func rootAsObject(s object, _ string, _ object) { s["type"] = "object" }

func intoBranches(s object, keyword string, _ object) {
	for _, branch := range slices.Concat(listAt(s, "anyOf"), listAt(s, "oneOf")) {
		branch, isObject := branch.(object)
		hasIt := branch[keyword] != nil || (keyword == "type" && branch["enum"] != nil)
		if isObject && !hasIt && s[keyword] != nil {
			branch[keyword] = copyOf(s[keyword])
			if keyword == "enum" && listAt(branch, "type") != nil {
				delete(branch, "type")
			}
			if branch["anyOf"] != nil || branch["oneOf"] != nil {
				intoBranches(branch, keyword, nil)
			}
		}
	}
	delete(s, keyword)
}

func asAnyOf(s object, _ string, _ object) {
	s["anyOf"] = s["oneOf"]
	delete(s, "oneOf")
}

func spelt2020(s object, keyword string, root object) {
	switch keyword {
	case "type":
		s["type"] = strings.ToLower(s["type"].(string))
	case "items":
		s["prefixItems"] = s["items"]
		delete(s, "items")
	default:
		remove(s, keyword, root)
	}
}

func copyOf(v any) any {
	n, _ := source.Parse("copy.json", jsonvalue.Append(nil, []any{v}))
	return n.Items()[0].Value()
}

// edits has an entry for each remedy of an error in a schema, but for those that ask to rename or shrink something.
var edits = map[string]edit{
	checkInTool: remove, giveType: typed, typeItems: oneItem, oneItemType: oneItem, oneStrictItemType: oneItem,
	use2020: spelt2020, write2020: spelt2020, moveIntoBranches: intoBranches, moveEnum: intoBranches,
	`set "type": "object"`: rootAsObject, `set "type": "object", and wrap any other value in a property`: rootAsObject,
	"remove 'type'; the enum says as much": remove, "remove the enum, and list its values in the description": remove,
	"write it so that Python's re compiles it": func(s object, keyword string, _ object) { delete(s, keyword) },
	objectRoot: func(s object, _ string, _ object) {
		s["type"] = "object"
		within(s, "properties")
		delete(s, "$ref")
	},
	`add "properties": {}`:              func(s object, _ string, _ object) { within(s, "properties") },
	`add "additionalProperties": false`: func(s object, _ string, _ object) { s["additionalProperties"] = false },
	requireOrNull: func(s object, _ string, _ object) {
		properties := within(s, "properties")
		for _, name := range slices.Sorted(maps.Keys(properties)) {
			if !slices.Contains(listAt(s, "required"), any(name)) {
				properties[name] = object{"anyOf": []any{properties[name], object{"type": "null"}}}
				s["required"] = append(listAt(s, "required"), name)
			}
		}
	},
	"move it under a property": func(s object, keyword string, _ object) {
		within(s, "properties")[keyword] = object{keyword: s[keyword]}
		s["required"] = append(listAt(s, "required"), keyword)
		delete(s, keyword)
	},
	useAnyOf: asAnyOf,
	useBareAnyOf: func(s object, keyword string, root object) {
		asAnyOf(s, keyword, root)
		for _, beside := range []string{"type", "properties", "required", "additionalProperties", "items", "enum", "const"} {
			intoBranches(s, beside, root)
		}
	},
	"move it into the definition, or wrap the reference in anyOf": func(s object, _ string, _ object) {
		if s["$ref"] != nil {
			s["anyOf"] = []any{object{"$ref": s["$ref"]}}
			delete(s, "$ref")
		}
	},
	"merge the members into one schema": removeButType, typeForEnum: removeButType, checkCall: remove,
	mergeMembers: removeButType, mergeIntoRoot: remove,
	closeBranches: func(s object, keyword string, root object) {
		s[keyword] = false
		intoBranches(s, keyword, root)
	},
	unroll: func(s object, _ string, _ object) {
		clear(s)
		s["type"] = "null"
	},
	moveToDefs: func(s object, _ string, root object) {
		within(root, "$defs")["moved"], s["$ref"] = object{"type": "string"}, "#/$defs/moved"
	},
	"put ^ and $ round it, with .* where any text may stand": func(s object, _ string, _ object) {
		s["pattern"] = "^.*(" + s["pattern"].(string) + ").*$"
	},
	`write the characters out, as [0-9] for \d`: func(s object, _ string, _ object) { s["pattern"] = "^[0-9]+$" },

	removeField: removeButType,
	"give one type, with nullable or anyOf for others" + otherWay: func(s object, keyword string, root object) {
		if typed(s, keyword, root); keyword == "items" {
			oneItem(s, keyword, root)
		}
	},
	"quote the values" + otherWay: func(s object, _ string, _ object) {
		for i, value := range listAt(s, "enum") {
			listAt(s, "enum")[i] = jsonvalue.String(value)
		}
	},
	"make it a string" + otherWay:       func(s object, _ string, _ object) { s["type"] = "string" },
	"say what the items are" + otherWay: oneItem,
	objectOrRemove: func(s object, _ string, _ object) {
		if s["type"] == nil && s["enum"] == nil {
			s["type"] = "object"
		} else if s["type"] != "object" {
			delete(s, "properties")
			delete(s, "required")
		}
	},
	declareNames + otherWay: func(s object, _ string, _ object) {
		for _, name := range listAt(s, "required") {
			if properties := within(s, "properties"); properties[name.(string)] == nil {
				properties[name.(string)] = object{"type": "string"}
			}
		}
	},
	"take that value out, and let the property be left out instead": func(s object, _ string, _ object) {
		s["enum"] = slices.DeleteFunc(listAt(s, "enum"), func(value any) bool { return value == "" })
	},
}

// follow does what r's remedy says.
func follow(t *testing.T, r Rejection, root object) {
	steps, keyword := r.pointer[:len(r.pointer)-1], r.pointer[len(r.pointer)-1]
	var at any = root
	replace := func(any) {}
	for _, step := range steps {
		switch holder := at.(type) {
		case object:
			at, replace = holder[step], func(v any) { holder[step] = v }
		case []any:
			i, _ := strconv.Atoi(step)
			at, replace = holder[i], func(v any) { holder[i] = v }
		}
	}
	s, isObject := at.(object)
	remedy := r.Limit.Remedy
	switch {
	case !isObject:
		replace(object{"type": "string"}) // Each remedy for true or false is to give it a type.
	case len(steps) == 0 && strings.HasPrefix(remedy, "below the root"):
	case strings.HasPrefix(remedy, "remove it, or use one of"):
		remove(s, keyword, root)
	case len(steps) > 1 && steps[len(steps)-2] == "allOf" && (keyword == "allOf" || keyword == "enum"):
		remove(s, keyword, root) // A member has the type of the whole.
	case edits[remedy] == nil:
		t.Fatalf("no edit follows the remedy %q", remedy)
	default:
		edits[remedy](s, keyword, root)
	}
}

func errorsIn(t target, schema object) []Rejection {
	text := jsonvalue.Append(nil, []any{object{"name": "book", "description": "Book.", "inputSchema": schema}})
	root, _ := source.Parse("tools.json", text)
	list, _ := Read(root, true)
	found := t.check([]*model.Tool{{}}, []*model.Definition{&list.Definitions[0]}, server{})
	return slices.DeleteFunc(found, func(r Rejection) bool {
		return !r.Limit.Certain() || r.pointer == nil || r.Limit.Topic == TopicName || r.Limit.Topic == TopicSize
	})
}

// Whoever follows lint's remedies meets no fault that the first report lacked, and ends with none.
func TestRemediesLeadToNoOtherRefusal(t *testing.T) {
	followed, mended := 0, 0
	for name, text := range ToolLists(t, 400) {
		root, err := source.Parse("tools.json", text)
		if err != nil {
			continue
		}
		list, _ := Read(root, true)
		for _, definition := range list.Definitions {
			input, _ := definition.Schemas()
			if !input.Is(source.Mapping) {
				continue
			}
			for _, target := range targets() {
				n := followAll(t, name+", "+definition.Name, target, input.Value().(object))
				followed, mended = followed+n, mended+min(n, 1)
			}
		}
	}
	t.Logf("%d remedies followed, in %d pairs of a tool and a target", followed, mended)
	if followed == 0 {
		t.Error("no remedy was followed")
	}
}

func followAll(t *testing.T, name string, target target, schema object) (followed int) {
	found := errorsIn(target, schema)
	told := map[string]bool{}
	for _, r := range found {
		told[r.fault] = true
	}
	for round := 0; len(found) > 0; round++ {
		if round == 10 {
			t.Errorf("%s: %s stays, in %s", name, found[0].Message(), jsonvalue.String(schema))
			break
		}
		// The deepest go first, since an edit may move what is below it.
		slices.SortStableFunc(found, func(a, b Rejection) int { return cmp.Compare(len(b.pointer), len(a.pointer)) })
		for _, r := range found {
			follow(t, r, schema)
			followed++
		}
		found = errorsIn(target, schema)
		if i := slices.IndexFunc(found, func(r Rejection) bool { return !told[r.fault] }); i >= 0 {
			t.Errorf("%s: now %s, in %s", name, found[i].Message(), jsonvalue.String(schema))
			break
		}
	}
	return followed
}
