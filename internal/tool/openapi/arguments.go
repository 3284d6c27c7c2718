package openapi

import (
	"cmp"
	"slices"
	"strings"

	"github.com/toolprobe/toolprobe/internal/syntax/source"
	"github.com/toolprobe/toolprobe/internal/syntax/spell"
	"github.com/toolprobe/toolprobe/internal/tool/facts"
	"github.com/toolprobe/toolprobe/internal/tool/model"
)

// places are where a parameter can be, in the order in which they claim a name.
var places = []string{"path", "query", "header", "cookie"}

// A location identifies a parameter.
type location struct{ in, name string }

func locationOf(parameter *source.Node) location {
	at := location{in: parameter.Get("in").Str()}
	if name := parameter.Get("name"); name != nil {
		at.name = name.Text
	}
	if at.in == "header" {
		at.name = strings.ToLower(at.name)
	}
	return at
}

func (r *Reader) findAPIKeys() {
	r.apiKeys = map[location]bool{{"header", "authorization"}: true}
	for _, written := range r.step(r.root.Get("components"), "securitySchemes").Each {
		if scheme := cmp.Or(r.referent(written), written); scheme.Get("type").Str() == "apiKey" {
			r.apiKeys[locationOf(scheme)] = true
		}
	}
}

// arguments is the object schema of a call, as it is put together.
type arguments struct {
	properties, required []source.Node
	// keywords are the others of its root.
	keywords []source.Node
	taken    map[string]bool
}

// claim returns a free name: the one wanted, or else that with its place before it.
func (a *arguments) claim(name, in string) string {
	for a.taken[name] {
		name = in + "_" + name
	}
	a.taken[name] = true
	return name
}

func (t *toolReader) input() (source.Node, *Fault) {
	parameters, fault := t.parameters()
	if fault != nil {
		return source.Node{}, fault
	}
	args := &arguments{taken: map[string]bool{}}
	for _, parameter := range parameters {
		t.addParameter(args, parameter)
	}
	if fault = t.addBody(args); fault != nil {
		return source.Node{}, fault
	}
	at := cmp.Or(t.node.Get("parameters"), t.node.Get("requestBody"), t.node)
	input := mappingAt(at, "inputSchema", textAt(at, "type", "object"), mappingAt(at, "properties", args.properties...))
	if args.required != nil {
		input.Add(listAt(at, "required", args.required...))
	}
	input.Add(args.keywords...)
	return input, nil
}

// parameters returns the operation's own, and those of its path that it does not override, by their places.
func (t *toolReader) parameters() (parameters []*source.Node, fault *Fault) {
	seen := map[location]int{}
	for _, list := range []*source.Node{t.item.Get("parameters"), t.node.Get("parameters")} {
		if !list.Absent() && list.Kind != source.List {
			return nil, faultf(list, "parameters must be a list, not %s", list.Kind)
		}
		inList := map[location]*source.Node{}
		for _, written := range list.Each {
			parameter, fault := t.parameter(written)
			if fault != nil {
				return nil, fault
			}
			at := locationOf(parameter)
			if earlier := inList[at]; earlier != nil && !earlier.WrittenLike(parameter) {
				return nil, faultf(written, "the %s parameter %s is listed twice", at.in, spell.Quote(at.name))
			}
			inList[at] = parameter
			if i, isOverride := seen[at]; isOverride {
				parameters[i] = parameter
			} else {
				seen[at], parameters = len(parameters), append(parameters, parameter)
			}
		}
	}
	for _, variable := range pathVariable().FindAllStringSubmatch(t.path.Key, -1) {
		at := location{"path", variable[1]}
		if _, isDeclared := seen[at]; !isDeclared { // No call can do without it.
			seen[at], parameters = len(parameters), append(parameters, t.impliedParameter(at))
		}
	}
	slices.SortStableFunc(parameters, func(a, b *source.Node) int {
		return slices.Index(places, a.Get("in").Text) - slices.Index(places, b.Get("in").Text)
	})
	return parameters, nil
}

func (t *toolReader) parameter(written *source.Node) (*source.Node, *Fault) {
	parameter, fault := t.object(written)
	if fault != nil {
		return nil, fault
	}
	switch at := locationOf(parameter); {
	case at.name == "":
		return nil, faultf(parameter, "a parameter has no name")
	case !slices.Contains(places, at.in):
		return nil, faultf(cmp.Or(parameter.Get("in"), parameter),
			"'in' of the parameter %s must be one of %s", spell.Quote(at.name), strings.Join(places, ", "))
	}
	return parameter, nil
}

func (t *toolReader) impliedParameter(at location) *source.Node {
	schema := mappingAt(t.path, "schema", textAt(t.path, "type", "string"))
	return new(mappingAt(t.path, "", textAt(t.path, "name", at.name), textAt(t.path, "in", at.in), schema))
}

func (t *toolReader) addParameter(args *arguments, parameter *source.Node) {
	at, written := locationOf(parameter), parameter.Get("name")
	// OpenAPI has a client ignore the parameters Accept, Content-Type and Authorization.
	if t.apiKeys[at] || at == (location{"header", "accept"}) || at == (location{"header", "content-type"}) {
		aside := parameter.Renamed(written.Text)
		t.setAside(&aside, httpPath.Key(at.in), credentials, onlyIf(t.apiKeys[at], noArguments))
		return
	}
	name := args.claim(written.Text, at.in)
	schema, rest := parameter.Get("schema"), without(parameter, "name", "required", "schema",
		"description", "deprecated")
	if content := parameter.Get("content"); schema == nil && content.Is(source.Mapping) && content.Len() == 1 {
		media := &content.Items()[0]
		schema, rest = media.Get("schema"), with(&rest, mappingAt(content, "content", without(media, "schema")))
	}
	property := mappingAt(written, name)
	if !schema.Absent() {
		property = t.copySchema(schema, request)
	}
	property.Key, property.KeyPos, property.KeyWidth = name, written.Pos, uint16(written.Width)
	args.properties = append(args.properties, described(property, parameter))
	if required := parameter.Get("required"); at.in == "path" || isTrue(required) {
		args.required = append(args.required, textAt(cmp.Or(required, written), "", name))
	}
	t.accountForArgument(name, &rest)
	t.accountForStrays(parameter, facts.Path{}.Key("parameters").Name(name), false)
}

// described gives a schema what its parameter or body says of it.
func described(schema source.Node, holder *source.Node) source.Node {
	for _, key := range []string{"description", "deprecated"} {
		if note := holder.Get(key); !note.Absent() && schema.Kind == source.Mapping {
			schema = with(&schema, *note)
		}
	}
	return schema
}

// accountForArgument records how an argument is sent.
func (t *toolReader) accountForArgument(name string, how *source.Node) {
	t.parts = append(t.parts, model.Part{
		Kind: model.Unmapped, Path: httpPath.Key("args").Name(name), Node: how, Name: spell.Quote(name),
		IsOfArgument: true,
	})
}
