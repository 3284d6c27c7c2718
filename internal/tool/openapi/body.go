package openapi

import (
	"cmp"
	"slices"
	"strings"

	"github.com/toolprobe/toolprobe/internal/jsonschema/canon"
	"github.com/toolprobe/toolprobe/internal/syntax/source"
	"github.com/toolprobe/toolprobe/internal/tool/facts"
)

// bodyName is the argument of a body that cannot be spread, and the place of those that are.
const bodyName = "body"

func (t *toolReader) addBody(args *arguments) *Fault {
	written := t.node.Get("requestBody")
	if written.Absent() {
		return nil
	}
	body, fault := t.object(written)
	if fault != nil {
		return fault
	}
	content := body.Get("content")
	if !content.Is(source.Mapping) {
		return faultf(cmp.Or(content, body), "a requestBody must have content, a mapping of media types")
	}
	t.accountForStrays(body, facts.Path{}.Key("body"), false)
	media := bestMedia(content)
	rest, hasOthers := besideSchema(body, media)
	rest = without(&rest, "required")
	how := new(mappingAt(written, "", textAt(written, "in", bodyName)))
	object, isObject := t.asObject(withoutNull(media.Get("schema")))
	if isObject && t.canSpread(object, args, isTrue(body.Get("required"))) {
		t.spread(object, args, body.Get("required"), how)
		rest = with(&rest, listAt(media.Get("schema"), "annotations", object.notes...))
	} else if media != nil {
		t.addWholeBody(args, body, media, how)
		rest = without(&rest, "description")
	}
	rest.Key = written.Key
	t.setAside(&rest, nil, otherMediaTypes, onlyIf(hasOthers, oneIsRead))
	return nil
}

func (t *toolReader) addWholeBody(args *arguments, body, media, how *source.Node) {
	name := args.claim(bodyName, "request")
	property := mappingAt(media, name)
	if schema := media.Get("schema"); !schema.Absent() {
		property = t.copySchema(schema, request)
	} else if rankOf(media) == otherMedia {
		property.SetItems([]source.Node{textAt(media, "type", "string")})
	}
	property.Key = name
	args.properties = append(args.properties, described(property, body))
	if required := body.Get("required"); isTrue(required) {
		args.required = append(args.required, textAt(required, "", name))
	}
	t.accountForArgument(name, how)
}

// withoutNull takes null out of a body's union, which is how FastAPI writes a body that may be left out.
func withoutNull(schema *source.Node) *source.Node {
	union := cmp.Or(schema.Get("anyOf"), schema.Get("oneOf"))
	if !union.Is(source.List) {
		return schema
	}
	isNull := func(branch source.Node) bool { return branch.Len() == 1 && branch.Get("type").Str() == "null" }
	branches := slices.DeleteFunc(slices.Clone(union.Items()), isNull)
	switch {
	case len(branches) == union.Len() || len(branches) == 0:
		return schema
	case len(branches) > 1 || schema.Get("allOf") != nil || schema.Get("discriminator") != nil:
		return new(with(schema, listAt(union, union.Key, branches...)))
	}
	rest := without(schema, union.Key)
	return new(with(&rest, listAt(union, "allOf", branches...)))
}

// An objectBody is a body's schema with its references and its allOf opened, as written.
type objectBody struct {
	// parts are the schemas that it is made of.
	parts []*source.Node
	// names are those of the properties, and declarations the schemas that each has.
	names        []string
	declarations map[string][]*source.Node
	required     []*source.Node
	// others is an additionalProperties that holds for the whole. conditions are all other keywords that restrict it.
	others     *source.Node
	conditions []*source.Node
	// notes has the other members of each part.
	notes []source.Node
}

// asObject fails for a schema that is no object, has no properties to spread, or cannot be merged.
func (r *Reader) asObject(schema *source.Node) (*objectBody, bool) {
	parts, isWhole := r.conjuncts(schema)
	if !isWhole || !r.describesObject(schema, 0) {
		return nil, false
	}
	object := &objectBody{parts: parts, declarations: map[string][]*source.Node{}}
	hidden := r.hiddenNames(parts, request)
	var closers []*source.Node
	for _, part := range parts {
		var notes []source.Node
		for _, member := range part.Each {
			switch {
			case member.Key == "$ref":
			case !restricts(member) || r.isIgnored(part, member):
				notes = append(notes, *member)
			case member.Key == "type" || member.Key == "allOf":
			case member.Key == "properties" && member.Kind == source.Mapping:
				object.declare(member, hidden)
			case member.Key == "required" && isListOfNames(member):
				for _, name := range member.Each {
					if !hidden[name.Text] {
						object.required = append(object.required, name)
					}
				}
			case member.Key == "additionalProperties" && isTrue(member):
				object.others = cmp.Or(object.others, member)
			case member.Key == "additionalProperties":
				object.others, closers = member, append(closers, part)
			default:
				object.conditions = append(object.conditions, member)
			}
		}
		if notes != nil {
			object.notes = append(object.notes, mappingAt(&notes[0], "", notes...))
		}
	}
	return object, closers == nil || (len(closers) == 1 && declaresAll(closers[0], object.names))
}

func (o *objectBody) declare(properties *source.Node, hidden map[string]bool) {
	for _, property := range properties.Each {
		earlier := o.declarations[property.Key]
		if hidden[property.Key] || (earlier != nil && earlier[0].WrittenLike(property)) {
			continue
		}
		if earlier == nil {
			o.names = append(o.names, property.Key)
		}
		o.declarations[property.Key] = append(earlier, property)
	}
}

func declaresAll(schema *source.Node, names []string) bool {
	var index source.Index
	properties := schema.Get("properties")
	return !slices.ContainsFunc(names, func(name string) bool { return index.Step(properties, name) == nil })
}

func isListOfNames(n *source.Node) bool {
	isOther := func(item source.Node) bool { return item.Kind != source.String }
	return n.Kind == source.List && !slices.ContainsFunc(n.Items(), isOther)
}

// describesObject holds when a schema, or each branch of its union, lists the properties of an object.
func (r *Reader) describesObject(schema *source.Node, depth int) (describes bool) {
	const deepest = 8
	parts, _ := r.conjuncts(schema)
	for _, part := range parts {
		if types := part.Get("type"); types != nil && !r.isIgnored(part, types) && !isObjectType(types) {
			return false
		}
		isClosed := part.Get("additionalProperties").Is(source.Bool) && !isTrue(part.Get("additionalProperties"))
		describes = describes || part.Get("properties") != nil || isClosed
		for _, union := range []*source.Node{part.Get("oneOf"), part.Get("anyOf")} {
			if !describes && union.Is(source.List) && depth < deepest {
				describes = !slices.ContainsFunc(union.Items(), func(branch source.Node) bool {
					return !r.describesObject(&branch, depth+1)
				})
			}
		}
	}
	return describes
}

func isObjectType(types *source.Node) bool {
	isOther := func(name source.Node) bool { return name.Text != "object" && name.Text != "null" }
	return types.Str() == "object" || (types.Item("object") != nil && !slices.ContainsFunc(types.Items(), isOther))
}

// canSpread reports whether the body's conditions would mean the same beside the parameters.
func (r *Reader) canSpread(object *objectBody, args *arguments, isRequired bool) bool {
	switch {
	case object.conditions == nil:
		return true
	case !isRequired || slices.ContainsFunc(object.names, func(name string) bool { return args.taken[name] }):
		return false
	case object.others != nil && slices.ContainsFunc(object.conditions, hasKey("patternProperties")):
		return false
	case len(args.taken) == 0:
		return len(object.parts) == 1 || !slices.ContainsFunc(object.conditions, hasKey("unevaluatedProperties"))
	}
	seen := map[*source.Node]bool{}
	seesParameters := func(keyword *source.Node) bool { return r.sees(keyword, args.taken, seen) }
	return !slices.ContainsFunc(object.conditions, seesParameters)
}

func hasKey(key string) func(*source.Node) bool {
	return func(member *source.Node) bool { return member.Key == key }
}

// ofAllKeys are the keywords that judge an object's keys without naming them.
var ofAllKeys = strings.Fields(`additionalProperties unevaluatedProperties patternProperties propertyNames
	minProperties maxProperties enum const $dynamicRef`)

// sees reports whether a keyword's verdict on an object may depend on its having one of names.
func (r *Reader) sees(keyword *source.Node, names map[string]bool, seen map[*source.Node]bool) bool {
	r.copied += 1 + keyword.Len()
	if slices.Contains(ofAllKeys, keyword.Key) {
		return !isTrue(keyword)
	}
	var inPlace []*source.Node
	if keyword.Key == "$ref" {
		target, _ := r.target(keyword)
		inPlace = []*source.Node{target}
	} else if (canon.Edge{Keyword: keyword.Key}).InPlace() {
		inPlace = subschemas(keyword)
	}
	if keyword.Key == "properties" || keyword.Key == "required" || strings.HasPrefix(keyword.Key, "dependen") {
		for _, item := range keyword.Each {
			isNamed := func(name source.Node) bool { return item.Kind == source.List && names[name.Text] }
			if names[item.Key] || names[item.Str()] || slices.ContainsFunc(item.Items(), isNamed) {
				return true
			}
		}
	}
	for _, schema := range inPlace {
		if seen[schema] {
			continue
		}
		seen[schema] = true
		for _, member := range schema.Each {
			if r.sees(member, names, seen) {
				return true
			}
		}
	}
	return false
}

// spread makes an argument of each property.
func (t *toolReader) spread(object *objectBody, args *arguments, bodyIsRequired, how *source.Node) {
	renamed := object.claimNames(args)
	for _, name := range object.names {
		var schemas []source.Node
		for _, declaration := range object.declarations[name] {
			schemas = append(schemas, t.copySchema(declaration, request))
		}
		property := schemas[0]
		if len(schemas) > 1 {
			property = mappingAt(&schemas[0], "", listAt(&schemas[0], "allOf", schemas...))
		}
		args.properties = append(args.properties, property.Renamed(renamed[name]))
		t.accountForArgument(renamed[name], how)
	}
	var required []source.Node
	for _, name := range object.required {
		required = append(required, textAt(name, "", renamed[name.Text]))
	}
	if isTrue(bodyIsRequired) {
		args.required = append(args.required, required...)
	} else if required != nil {
		t.requireTogether(args, args.properties[len(args.properties)-len(object.names):], required)
	}
	t.addConditions(object, args)
	t.accountForSubtypes(object.parts...)
	for _, part := range object.parts[1:] {
		t.noteRead(part, request)
	}
}

// claimNames gives each property its name as an argument. Those that clash come last, and so displace no other.
func (o *objectBody) claimNames(args *arguments) map[string]string {
	names := slices.Clone(o.names)
	for _, name := range o.required {
		names = append(names, name.Text)
	}
	renamed := map[string]string{}
	for _, mayClash := range []bool{false, true} {
		for _, name := range names {
			if _, has := renamed[name]; !has && (mayClash || !args.taken[name]) {
				renamed[name] = args.claim(name, bodyName)
			}
		}
	}
	return renamed
}

// requireTogether is for a body that may be left out: a call that has any of its properties has the required ones.
func (t *toolReader) requireTogether(args *arguments, properties, required []source.Node) {
	t.copied += len(properties) * len(required)
	if t.isSpent() {
		return
	}
	dependents := mappingAt(&required[0], "dependentRequired")
	for _, property := range properties {
		rest := slices.DeleteFunc(slices.Clone(required), func(name source.Node) bool {
			return name.Text == property.Key
		})
		if len(rest) > 0 {
			dependents.Add(listAt(&rest[0], property.Key, rest...))
		}
	}
	if dependents.Items() != nil {
		args.keywords = append(args.keywords, dependents)
	}
}

// addConditions keeps those of each part together, as "if" and "then" must be.
func (t *toolReader) addConditions(object *objectBody, args *arguments) {
	hidden := t.hiddenNames(object.parts, request)
	isCondition := map[*source.Node]bool{}
	for _, condition := range object.conditions {
		isCondition[condition] = true
	}
	var groups []source.Node
	for _, part := range object.parts {
		group := mappingAt(part, "")
		for _, member := range part.Each {
			if isCondition[member] {
				group.Add(t.keyword(part, member, request, hidden))
			}
		}
		if group.Items() != nil {
			t.copied += size(&group)
			groups = append(groups, group)
		}
	}
	if len(groups) == 1 {
		args.keywords = append(args.keywords, groups[0].Items()...)
	} else if groups != nil {
		args.keywords = append(args.keywords, listAt(&groups[0], "allOf", groups...))
	}
	if object.others != nil {
		args.keywords = append(args.keywords, t.copySchema(object.others, request))
	}
}
