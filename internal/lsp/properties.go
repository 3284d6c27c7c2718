package lsp

import (
	"maps"
	"slices"
	"strings"

	"github.com/toolprobe/toolprobe/internal/jsonschema/canon"
	"github.com/toolprobe/toolprobe/internal/jsonschema/pattern"
	"github.com/toolprobe/toolprobe/internal/syntax/source"
	"github.com/toolprobe/toolprobe/internal/tool/model"
)

// This file finds arguments and other properties: where schemas declare them, and wherever a contract names them.

// A scope is what all the schemas of one value declare, in any branch.
type scope struct {
	reader
	schemas []*canon.Schema
	// names are in the order written.
	names    []string
	declared map[string][]region
	inner    map[string][]*canon.Schema
	// entered holds the scopes of the properties that were asked for.
	entered map[string]*scope
}

func (r reader) scopeOf(roots ...*canon.Schema) *scope {
	in := &scope{
		reader: r, declared: map[string][]region{}, inner: map[string][]*canon.Schema{}, entered: map[string]*scope{},
	}
	seen := map[*canon.Schema]bool{nil: true}
	for pending := slices.Clone(roots); len(pending) > 0; pending = pending[1:] {
		s := pending[0]
		if seen[s] {
			continue
		}
		seen[s], in.schemas = true, append(in.schemas, s)
		for edge, child := range s.Children {
			if edge.InPlace() {
				pending = append(pending, child)
			}
		}
		for _, p := range s.Properties {
			in.inner[p.Name] = append(in.inner[p.Name], p.Schema)
			if member := p.Schema.Source; member != nil && member.Key == p.Name && member.KeyPos.Line > 0 {
				in.add(p.Name, r.keyOf(member))
			}
		}
	}
	return in
}

func (in *scope) add(name string, declaration region) {
	if in.declared[name] == nil {
		in.names = append(in.names, name)
	}
	in.declared[name] = append(in.declared[name], declaration)
}

func (in *scope) property(name string) *scope {
	if in.entered[name] == nil {
		in.entered[name] = in.scopeOf(in.below(func(s *canon.Schema) *canon.Schema { return s.ForKey(name) })...)
	}
	return in.entered[name]
}

func (in *scope) item(index int) *scope {
	return in.scopeOf(in.below(func(s *canon.Schema) *canon.Schema { return s.ForIndex(index) })...)
}

func (in *scope) below(pick func(*canon.Schema) *canon.Schema) (schemas []*canon.Schema) {
	for _, s := range in.schemas {
		if picked := pick(s); picked != nil {
			schemas = append(schemas, picked)
		}
	}
	return schemas
}

// mention takes the list or the mapping that the name stands in, if any, whose other names are not offered again.
func (in *scope) mention(at region, name string, among *source.Node) {
	choices := func() (choices []choice) {
		for _, other := range in.names {
			isListed := among.Get(other) != nil || (among.Is(source.List) && among.Item(other) != nil)
			if !isListed && len(in.inner[other]) > 0 {
				choices = append(choices, choice{other, other, in.inner[other][0].Source, at.extent})
			}
		}
		return choices
	}
	in.mentions = append(in.mentions, mention{at, name, at.extent, in.declared[name], choices, in.tool})
}

func (in *scope) readName(n, among *source.Node) {
	if n != nil && n.Items() == nil && n.Text != "" {
		in.mention(in.textOf(n), n.Text, among)
	}
}

func (in *scope) readNames(list *source.Node) {
	if list.Is(source.List) {
		for _, item := range list.Each {
			in.readName(item, list)
		}
	}
}

// readValue finds the keys of a value, at any depth.
func (in *scope) readValue(value *source.Node) {
	if len(in.schemas) == 0 {
		return
	}
	for i, item := range value.Each {
		if value.Is(source.Mapping) {
			in.mention(in.keyOf(item), item.Key, value)
		}
		switch {
		case item.Items() == nil:
		case value.Is(source.Mapping):
			in.property(item.Key).readValue(item)
		default:
			in.item(i).readValue(item)
		}
	}
}

func (in *scope) readValues(list *source.Node) {
	for _, value := range list.Each {
		in.readValue(value)
	}
}

func (r reader) readProperties() {
	seen := map[*canon.Schema]bool{}
	for _, tool := range r.contract.Tools {
		if name := tool.Source.Get("name"); name.Is(source.String) {
			r.meanings[r.textOf(name)] = meaning{tool: tool, contract: r.contract}
		}
		args, output := reader{r.index, r.contract, tool}.scopeOf(tool.Input().Root), r.scopeOf(tool.Output())
		if r.contract.IsContract() {
			readTool(tool, args, output)
		}
		args.readSchemas(seen)
		output.readSchemas(seen)
		r.readDefinitions(tool.Input(), seen)
		r.readDefinitions(tool.Result(), seen)
	}
	r.readDefinitions(r.contract.Shared, seen)
}

// readUnreached finds the names in those definitions of other files that the contract does not use.
func (r reader) readUnreached() {
	known := maps.Clone(r.meanings)
	options := canon.Options{
		Dialect: canon.Contract, Patterns: new(pattern.Cache), Hints: new(canon.Hints), Files: r.contract.Files,
	}
	for _, file := range slices.Clone(r.contract.Files.Others()) {
		if definitions := file.Root.Get("$defs"); definitions.Is(source.Mapping) {
			r.readDefinitions(canon.ReadShared(definitions, options), map[*canon.Schema]bool{})
		}
	}
	maps.Copy(r.meanings, known) // These know their tools.
}

func (r reader) readDefinitions(document *canon.Document, seen map[*canon.Schema]bool) {
	if document == nil {
		return
	}
	for _, definition := range document.Defs {
		if member := definition.Schema.Source; member != nil && member.KeyPos.Line > 0 {
			r.meanings[r.inside(member.KeySpan(), definition.Schema.Name)] = meaning{schema: definition.Schema}
		}
		r.scopeOf(definition.Schema).readSchemas(seen)
	}
}

// readTool finds the names in the fields that only a contract has.
func readTool(tool *model.Tool, args, output *scope) {
	forbidden := tool.Source.Get("forbidden_args")
	for _, item := range forbidden.Each {
		if item.Is(source.String) && args.declared[item.Text] == nil { // This is then all that declares it.
			args.add(item.Text, args.textOf(item))
		}
	}
	args.readNames(forbidden)
	args.readValues(tool.Source.Get("example_calls"))
	for _, trigger := range tool.Source.Get("triggers").Each {
		args.readPlaceholders(trigger)
		args.readPlaceholders(trigger.Get("text"))
		args.readValue(trigger.Get("args"))
	}
	output.readValue(tool.Source.Get("mock_success"))
	for _, mockCase := range tool.Source.Get("mock_cases").Each {
		args.readValue(mockCase.Get("when"))
		output.readValue(mockCase.Get("result"))
	}
}

// readSchemas finds the names in the schemas of a scope, and in those below.
func (in *scope) readSchemas(seen map[*canon.Schema]bool) {
	if !slices.ContainsFunc(in.schemas, func(s *canon.Schema) bool { return !seen[s] }) {
		return
	}
	for _, s := range in.schemas {
		seen[s] = true
		in.readKeywords(s.Source)
	}
	for _, name := range in.names {
		for _, s := range in.inner[name] {
			if s.Source == nil || s.Source.Key != name || s.Source.KeyPos.Line == 0 {
				continue
			}
			key := in.keyOf(s.Source)
			in.mentions = append(in.mentions, mention{key, name, key.extent, in.declared[name], nil, in.tool})
			in.meanings[key] = meaning{s, in.tool, in.contract}
			in.readName(s.Source.Get("deprecated").Get("replaced_by"), nil)
			in.readName(s.Source.Get("x-replaced-by"), nil)
		}
		in.scopeOf(in.inner[name]...).readSchemas(seen)
	}
	for _, s := range in.schemas {
		for edge, child := range s.Children {
			if !edge.InPlace() && edge.Keyword != "properties" {
				in.scopeOf(child).readSchemas(seen)
			}
		}
	}
}

func (in *scope) readKeywords(schema *source.Node) {
	for _, keyword := range schema.Each {
		switch keyword.Key {
		case "required": // The compiler puts required_args here.
			in.readNames(keyword)
		case "dependentRequired", "dependentSchemas", "dependencies":
			for _, dependent := range keyword.Each {
				if keyword.Is(source.Mapping) {
					in.mention(in.keyOf(dependent), dependent.Key, keyword)
					in.readNames(dependent)
				}
			}
		case "discriminator":
			in.readName(keyword.Get("propertyName"), nil)
		case "default", "const", "example":
			in.readValue(keyword)
		case "examples", "enum":
			in.readValues(keyword)
		}
	}
}

func (in *scope) readPlaceholders(trigger *source.Node) {
	if !trigger.Is(source.String) {
		return
	}
	at, raw := in.written(trigger.ValueSpan())
	for _, path := range model.Placeholders(trigger.Text) {
		before, after, found := strings.Cut(raw, "{"+path+"}")
		if found {
			in.readPath(at.path, at.start+len(before)+len("{"), path)
			at.start, raw = at.end-len(after), after
		}
	}
}

// readPath takes a dotted path that stands at an offset. Each dot may pass through one array.
func (in *scope) readPath(file string, offset int, path string) {
	name, rest, isNested := strings.Cut(path, ".")
	if in.declared[path] != nil {
		name, isNested = path, false
	}
	in.mention(region{file, extent{offset, offset + len(name)}}, name, nil)
	if isNested {
		inner := in.property(name)
		items := inner.below(func(s *canon.Schema) *canon.Schema { return s.Items })
		in.scopeOf(slices.Concat(inner.schemas, items)...).readPath(file, offset+len(name)+len("."), rest)
	}
}
