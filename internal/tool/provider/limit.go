package provider

import (
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/toolprobe/toolprobe/internal/jsonschema/canon"
	"github.com/toolprobe/toolprobe/internal/syntax/jsonvalue"
	"github.com/toolprobe/toolprobe/internal/syntax/source"
	"github.com/toolprobe/toolprobe/internal/tool/facts"
	"github.com/toolprobe/toolprobe/internal/tool/finding"
	"github.com/toolprobe/toolprobe/internal/tool/model"
)

// Evidence says how well a limit is known. No limit was tried against a live API.
type Evidence string

// The kinds of evidence.
const (
	Documented Evidence = "documented" // by the specification, the vendor or its SDK
	Reported   Evidence = "reported"   // by users
	Uncertain  Evidence = "uncertain"  // thin, old or conflicting
	Advised    Evidence = "advised"    // a SHOULD of the specification
)

// A Limit is one thing that a target rejects or, under [TopicRewrite], changes in silence.
type Limit struct {
	Topic    finding.Rule
	Evidence Evidence
	// Checked is the month in which Source was last read.
	Checked, Source string
	Remedy          string
	check           check
}

// Certain reports whether breaking the limit is an error, and not only a warning.
func (l *Limit) Certain() bool { return l.isKnown() && l.Topic != TopicRewrite }

func (l *Limit) isKnown() bool { return l.Evidence == Documented || l.Evidence == Reported }

// A check looks at all the tools of a request, since some limits are sums.
type check func(c *checker, tools []*model.Definition)

// A checker applies one limit.
type checker struct {
	limit  *Limit
	server server
	// verb is what the target does with what is found.
	verb  string
	found []Rejection
	// tool and side say what is being looked at. tool is nil for the request as a whole.
	tool *model.Definition
	side side

	// schemas lists those under each root, for all the limits of a target.
	schemas     map[*source.Node][]schemaAt
	definitions finding.Definitions
	index       source.Index
}

// A server is what an MCP client knows beside the tools. Either part may be unknown.
type server struct {
	name         string
	instructions *source.Node
}

type side bool

const (
	input  side = false
	output side = true
)

// A schemaAt is a schema as written, with the way to it.
type schemaAt struct {
	*source.Node
	parent *schemaAt
	// tokens lead here from the parent, and start with a keyword.
	tokens []string
}

func (s schemaAt) child(n *source.Node, tokens ...string) schemaAt { return schemaAt{n, &s, tokens} }

// pointer returns the tokens of the schema's JSON Pointer.
func (s schemaAt) pointer() []string {
	if s.parent == nil {
		return nil
	}
	return append(s.parent.pointer(), s.tokens...)
}

// requires returns a test for the names in the schema's "required".
func (s schemaAt) requires() func(name string) bool {
	required := map[string]bool{}
	for _, item := range s.Get("required").Each {
		required[item.Text] = true
	}
	return func(name string) bool { return required[name] }
}

// prose is an argument of a rejection's text that is wording, so that only its key identifies the rejection.
type prose struct{ key, words string }

func (p prose) String() string { return p.words }

// reject takes the key of the tool that is at fault, or "" for the request as a whole.
func (c *checker) reject(at *source.Node, key, format string, args ...any) *Rejection {
	r := Rejection{Limit: c.limit, definition: c.tool, Pos: at.Span(), verb: c.verb, form: format}
	r.What = fmt.Sprintf(format, args...)
	r.fault = r.What
	if key != "" {
		r.Path = r.Path.Key(key)
	}
	for _, arg := range args {
		if wording, ok := arg.(prose); ok {
			r.form, r.data = r.form+wording.words, append(r.data, wording.key)
		} else {
			r.data = append(r.data, fmt.Sprint(arg))
		}
	}
	c.found = append(c.found, r)
	return &c.found[len(c.found)-1]
}

// rejectIn points at a keyword of a schema, or at the schema itself when it has none such.
func (c *checker) rejectIn(s schemaAt, keyword, format string, args ...any) *Rejection {
	r, pointer := c.reject(s.Node, "", format, args...), s.pointer()
	r.Path = facts.Path{}.Argument(pointer)
	root := c.tool.Input
	if c.side == output {
		r.Path, root = facts.Path{}.Key("output_schema").Pointer(pointer), c.tool.Output
	}
	r.Pos, r.pointer, r.side = s.SpanOf(keyword), append(slices.Clip(pointer), keyword), c.side
	r.holder = s.Node
	r.written = append(c.definitions.On(root, pointer), keyword)
	if keyword != "$ref" && !canon.HoldsDefinitions(keyword) { // Those hold the names of definitions.
		r.written = append(r.written, s.Get(keyword).Outline())
	}
	return r
}

// does gives a limit of [TopicRewrite] its verb, such as "cut".
func does(verb string, inner check) check {
	return func(c *checker, tools []*model.Definition) {
		c.verb = verb
		inner(c, tools)
	}
}

func eachTool(look func(c *checker, tool *model.Definition)) check {
	return func(c *checker, tools []*model.Definition) {
		for _, c.tool = range tools {
			look(c, c.tool)
		}
	}
}

// eachRoot passes over a schema that is no object, which plain lint reports.
func eachRoot(of side, look func(c *checker, root schemaAt)) check {
	return eachTool(func(c *checker, tool *model.Definition) {
		root := tool.Input
		c.side = of
		if of == output {
			root = tool.Output
		}
		if root.Is(source.Mapping) {
			look(c, schemaAt{Node: root})
		}
	})
}

func eachSchema(look func(c *checker, s schemaAt)) check {
	return eachRoot(input, func(c *checker, root schemaAt) {
		if c.schemas[root.Node] == nil {
			c.schemas[root.Node] = slices.Collect(root.all)
		}
		for _, s := range c.schemas[root.Node] {
			look(c, s)
		}
	})
}

func all(checks ...check) check {
	return func(c *checker, tools []*model.Definition) {
		for _, one := range checks {
			one(c, tools)
		}
	}
}

func only(applies func(*model.Definition) bool, inner check) check {
	return func(c *checker, tools []*model.Definition) {
		inner(c, slices.DeleteFunc(slices.Clone(tools), func(d *model.Definition) bool { return !applies(d) }))
	}
}

// holds is [canon.Holds] for a schema as a provider reads it.
func holds(key string) canon.Holding {
	switch key {
	case "defs", "any_of":
		return canon.Holds(geminiKeyword(key))
	case "contentSchema": // It describes the inside of a string, and no limit is known to reach there.
		return canon.NoSchema
	}
	return canon.Holds(key)
}

// children yields the subschemas that are objects.
func (s schemaAt) children(yield func(schemaAt) bool) { s.childrenOf(source.Mapping, yield) }

// booleans yields the subschemas that are true or false.
func (s schemaAt) booleans(yield func(schemaAt) bool) { s.childrenOf(source.Bool, yield) }

func (s schemaAt) childrenOf(kind source.Kind, yield func(schemaAt) bool) {
	for _, member := range s.Each {
		var children []schemaAt
		switch holds(member.Key) {
		case canon.SchemaMap:
			for _, child := range member.Each {
				children = append(children, s.child(child, member.Key, child.Key))
			}
		case canon.OneSchema, canon.SchemaList:
			children = []schemaAt{s.child(member, member.Key)}
			for i := 0; member.Kind == source.List && i < member.Len(); i++ {
				children = append(children, s.child(&member.Items()[i], member.Key, strconv.Itoa(i)))
			}
		}
		for _, child := range children {
			if child.Kind == kind && !yield(child) {
				return
			}
		}
	}
}

// all yields s and every schema inside it.
func (s schemaAt) all(yield func(schemaAt) bool) {
	s.visit(yield)
}

func (s schemaAt) visit(yield func(schemaAt) bool) bool {
	if !yield(s) {
		return false
	}
	for child := range s.children {
		if !child.visit(yield) {
			return false
		}
	}
	return true
}

func (s schemaAt) hasType(name string) bool {
	t := s.Get("type")
	return strings.EqualFold(t.Str(), name) || (t.Is(source.List) && t.Item(name) != nil)
}

// standsUnder reports whether s is held by one of keywords.
func (s schemaAt) standsUnder(keywords ...string) bool {
	return s.parent != nil && slices.Contains(keywords, s.tokens[0])
}

func (s schemaAt) isObject() bool {
	return s.hasType("object") || (s.Get("type") == nil && s.Get("properties") != nil)
}

// refTarget follows a reference that is a JSON Pointer into root, or returns nil.
func (c *checker) refTarget(root, s schemaAt) *source.Node {
	pointer, local := strings.CutPrefix(s.Get("$ref").Str(), "#")
	if !local || (pointer != "" && pointer[0] != '/') {
		return nil
	}
	target := root.Node
	for _, token := range strings.Split(pointer, "/")[1:] {
		token, _ = url.PathUnescape(token)
		target = c.index.Step(target, jsonvalue.UnescapeToken(token))
	}
	return target
}
