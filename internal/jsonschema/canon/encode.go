package canon

import (
	"cmp"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/toolprobe/toolprobe/internal/syntax/jsonvalue"
)

// MetaSchema is the "$schema" of a canonical schema.
const MetaSchema = "https://json-schema.org/draft/2020-12/schema"

// UnreadKeyword holds, in the output, the keywords that could not be understood.
const UnreadKeyword = "x-toolprobe-unread"

// Style says what an encoding is for.
type Style uint8

// The styles.
const (
	// Canonical sorts every name, so that equal schemas give equal bytes.
	Canonical Style = iota
	// Authored keeps properties and required names as written, since models read them in order.
	Authored
	// Meaning is Canonical without annotations.
	Meaning
)

// Encode writes s as a self-contained 2020-12 schema, without "$schema".
// It carries under "$defs" the schemas that its references reach, and no others.
func Encode(s *Schema, style Style) jsonvalue.Object {
	e := encoder{style: style, root: s, names: map[*Schema]string{}, taken: map[string]int{}}
	root := e.object(s)
	var defs jsonvalue.Object
	for len(defs) < len(e.targets) { // Writing one target may add others.
		target := e.targets[len(defs)]
		defs.Add(e.names[target], e.schema(target))
	}
	e.addKeyed(&root, "$defs", defs)
	return root
}

// EncodeApart is [Encode] without "$defs": it refers to each target by the "$ref" that address gives.
func EncodeApart(s *Schema, style Style, address func(target *Schema) string) jsonvalue.Object {
	e := encoder{style: style, address: address}
	return e.object(s)
}

// Standalone is [Encode] with "$schema", for a file of its own.
func Standalone(s *Schema, style Style) jsonvalue.Object {
	return append(jsonvalue.Object{{Key: "$schema", Value: MetaSchema}}, Encode(s, style)...)
}

// Fingerprint returns a string that two schemas share only if they accept the same values.
func Fingerprint(s *Schema) string {
	return jsonvalue.String(Encode(s, Meaning))
}

type encoder struct {
	style   Style
	root    *Schema
	targets []*Schema
	names   map[*Schema]string
	// taken gives each name in use the last number that was tried after it.
	taken   map[string]int
	address func(*Schema) string
}

// DefinitionRef returns the "$ref" of a name in "$defs".
func DefinitionRef(name string) string { return pointerRef("$defs", name) }

// IsDefinitionRef reports whether ref is of the form that [DefinitionRef] returns.
func IsDefinitionRef(ref string) bool {
	name, isInDefs := strings.CutPrefix(ref, "#/$defs/")
	return isInDefs && !strings.Contains(name, "/")
}

func pointerRef(tokens ...string) string {
	ref := []string{"#"}
	for _, token := range tokens {
		ref = append(ref, url.PathEscape(jsonvalue.EscapeToken(token)))
	}
	return strings.Join(ref, "/")
}

// SuggestedName is what to call s in "$defs", unless that name is taken.
func (s *Schema) SuggestedName() string {
	if s.Name == "" && s.Source != nil && !strings.HasSuffix(strings.ToLower(s.Source.Key), "schema") {
		return cmp.Or(s.Source.Key, "Schema")
	}
	return cmp.Or(s.Name, "Schema")
}

func (e *encoder) ref(target *Schema) string {
	if target == e.root {
		return "#"
	}
	if e.address != nil {
		return e.address(target)
	}
	if _, ok := e.names[target]; !ok {
		wanted := target.SuggestedName()
		name := wanted
		for e.taken[name] > 0 {
			e.taken[wanted]++
			name = wanted + strconv.Itoa(e.taken[wanted])
		}
		e.names[target], e.taken[name] = name, 1
		e.targets = append(e.targets, target)
	}
	return DefinitionRef(e.names[target])
}

func (e *encoder) schema(s *Schema) any {
	if s.Never {
		return false
	}
	return e.object(s)
}

func (e *encoder) object(s *Schema) jsonvalue.Object {
	out := jsonvalue.Object{}
	if s.Never {
		out.Add("not", jsonvalue.Object{})
		return out
	}
	if s.Ref != nil {
		out.Add("$ref", e.ref(s.Ref))
	}
	if names := s.Types.Names(); len(names) == 1 {
		out.Add("type", names[0])
	} else if len(names) > 1 {
		out.Add("type", jsonvalue.Strings(names))
	}
	e.addNotes(&out, s, true)
	if s.IsConst {
		out.Add("const", s.Enum[0])
	} else if s.Enum != nil {
		out.Add("enum", s.Enum)
	}
	for _, limit := range s.Limits {
		out.Add(string(limit.Bound), limit.Value)
	}
	if s.Pattern != nil {
		out.Add("pattern", s.Pattern.Source)
	}
	if s.Format != nil && e.style == Meaning { // The other styles have the annotation.
		out.Add(AssertedFormatKeyword, s.Format.Source)
	}
	e.addObjectKeywords(&out, s)
	e.addList(&out, "prefixItems", s.PrefixItems)
	e.addOne(&out, "items", s.Items)
	e.addOne(&out, "unevaluatedItems", s.UnevaluatedItems)
	e.addOne(&out, "contains", s.Contains)
	if s.UniqueItems {
		out.Add("uniqueItems", true)
	}
	e.addList(&out, "allOf", s.AllOf)
	e.addList(&out, "anyOf", s.AnyOf)
	e.addList(&out, "oneOf", s.OneOf)
	e.addOne(&out, "not", s.Not)
	e.addOne(&out, "if", s.If)
	e.addOne(&out, "then", s.Then)
	e.addOne(&out, "else", s.Else)
	e.addOne(&out, "contentSchema", s.ContentSchema)
	e.addNotes(&out, s, false)
	if s.Unread != nil {
		unread := map[string]any{}
		for _, note := range s.Unread {
			unread[note.Keyword] = note.Value
		}
		out.Add(UnreadKeyword, unread)
	}
	return out
}

func (e *encoder) addObjectKeywords(out *jsonvalue.Object, s *Schema) {
	var patterns []Property
	for _, p := range s.PatternProperties {
		patterns = append(patterns, Property{p.Pattern.Source, p.Schema})
	}
	var dependentSchemas []Property
	var dependentNames jsonvalue.Object
	for _, d := range s.Dependents {
		if d.Schema != nil {
			dependentSchemas = append(dependentSchemas, Property{d.Name, d.Schema})
		} else {
			dependentNames.Add(d.Name, e.strings(d.Required))
		}
	}
	if s.Properties != nil {
		out.Add("properties", e.properties(s.Properties))
	}
	e.addKeyed(out, "patternProperties", e.properties(patterns))
	if len(s.Required) > 0 {
		out.Add("required", e.strings(s.Required))
	}
	e.addOne(out, "additionalProperties", s.AdditionalProperties)
	e.addOne(out, "unevaluatedProperties", s.UnevaluatedProperties)
	e.addOne(out, "propertyNames", s.PropertyNames)
	e.addKeyed(out, "dependentRequired", dependentNames)
	e.addKeyed(out, "dependentSchemas", e.properties(dependentSchemas))
}

// properties sorts before it encodes, so that definitions are named in a fixed order.
func (e *encoder) properties(properties []Property) jsonvalue.Object {
	if e.style != Authored {
		properties = slices.SortedFunc(slices.Values(properties), func(a, b Property) int { return cmp.Compare(a.Name, b.Name) })
	}
	out := make(jsonvalue.Object, 0, len(properties))
	for _, p := range properties {
		out.Add(p.Name, e.schema(p.Schema))
	}
	return out
}

func (e *encoder) strings(names []string) []any {
	if e.style != Authored {
		names = slices.Sorted(slices.Values(names))
	}
	return jsonvalue.Strings(names)
}

func (e *encoder) addOne(out *jsonvalue.Object, keyword string, s *Schema) {
	if s == nil {
		return
	}
	value := e.schema(s)
	if object, ok := value.(jsonvalue.Object); ok && len(object) == 0 && strings.HasSuffix(keyword, "Properties") {
		value = true // The usual spelling of an open object.
	}
	out.Add(keyword, value)
}

func (e *encoder) addList(out *jsonvalue.Object, keyword string, schemas []*Schema) {
	if len(schemas) == 0 {
		return
	}
	list := make([]any, len(schemas))
	for i, s := range schemas {
		list[i] = e.schema(s)
	}
	out.Add(keyword, list)
}

func (e *encoder) addKeyed(out *jsonvalue.Object, keyword string, members jsonvalue.Object) {
	if len(members) == 0 {
		return
	}
	if e.style != Authored {
		slices.SortFunc(members, func(a, b jsonvalue.Member) int { return cmp.Compare(a.Key, b.Key) })
	}
	out.Add(keyword, members)
}

// addNotes writes either the annotations that introduce a schema, or all the others.
func (e *encoder) addNotes(out *jsonvalue.Object, s *Schema, introducing bool) {
	if e.style == Meaning || len(s.Notes) == 0 {
		return
	}
	introductions := []string{"title", "description", "format"}
	notes := slices.SortedFunc(slices.Values(s.Notes), func(a, b Note) int {
		return cmp.Or(slices.Index(introductions, a.Keyword)-slices.Index(introductions, b.Keyword), cmp.Compare(a.Keyword, b.Keyword))
	})
	for _, note := range notes {
		if slices.Contains(introductions, note.Keyword) == introducing {
			out.Add(note.Keyword, note.Value)
		}
	}
}
