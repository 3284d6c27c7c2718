package canon

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/toolprobe/toolprobe/internal/jsonschema/pattern"
	"github.com/toolprobe/toolprobe/internal/syntax/files"
	"github.com/toolprobe/toolprobe/internal/syntax/source"
	"github.com/toolprobe/toolprobe/internal/syntax/spell"
)

// Dialect says what a schema may use beyond JSON Schema itself.
type Dialect uint8

// The dialects.
const (
	// Standard is JSON Schema alone.
	Standard Dialect = iota
	// ToolList adds "nullable".
	ToolList
	// Contract adds "nullable", shorthand and implied types, and the checks of ToolProbe 0.1.0.
	Contract
)

// Options say how to read a schema.
type Options struct {
	Dialect Dialect
	// Arguments marks the root as a tool's arguments, whose required names lint checks itself.
	Arguments bool
	// Shared supplies the "#/$defs/…" that the schema does not define itself.
	Shared *Document
	// Files, when set, lets relative references be followed. With Shared, they lead where [ReadShared] found them to.
	Files    *files.Set
	Patterns *pattern.Cache
	Hints    *Hints
}

// A Document is a root schema with what was learnt while reading it.
type Document struct {
	Root *Schema
	// Defs are the document's own definitions, reached or not.
	Defs   []Definition
	Faults []Fault

	bySource map[*source.Node]*Schema
	wide     map[*source.Node]*mappingIndex
	// own is the root of shared definitions, without those from other files.
	own       *source.Node
	leads     map[link]lead
	addresses map[*Schema]string
}

// A Definition is an entry of "$defs" or "definitions".
type Definition struct {
	// Path leads from the root to the definition, as the tokens of a JSON Pointer.
	Path   []string
	Schema *Schema
}

// FaultKind tells faults apart for lint.
type FaultKind uint8

// The kinds of fault.
const (
	// Invalid is a malformed or contradictory keyword.
	Invalid FaultKind = iota
	// Unresolved is a reference that leads to no schema.
	Unresolved
	// Misspelt is an unknown keyword that is close to a known one.
	Misspelt
	// Unknown is any other unknown keyword in a contract.
	Unknown
	// Ignored is a keyword that has no effect where it stands, or cannot be checked.
	Ignored
)

// A Fault is something wrong with a schema as written.
type Fault struct {
	Kind FaultKind
	// Node is the keyword or the schema at fault.
	Node *source.Node
	Span source.Span
	// Path leads from the root to the faulty schema, as the tokens of a JSON Pointer.
	Path    []string
	Message string
	// Slip is set when another word would mend the fault.
	Slip *Slip
	// IsOutward is set on an unresolved reference that leaves its file.
	IsOutward bool
}

// A Slip is a word that stands for another: a node's key, or the end of its text.
type Slip struct {
	spell.Guess
	Node  *source.Node
	InKey bool
	// Holder is the mapping or the list in which the word may stand only once, or nil.
	Holder *source.Node
	// IsSure is set when nothing but the first of Near can be meant.
	IsSure bool
}

// Read builds the canonical form of the schema at root. It reads all that it
// can: a faulty keyword becomes a [Fault], and is kept in Schema.Unread unless
// its meaning is evident.
func Read(root *source.Node, opts Options) *Document {
	r := newReader(root, opts)
	defer r.release()
	in := r.rootScope()
	if opts.Shared == nil {
		r.startLinking(in)
	}
	r.doc.Root = r.schema(root, in)
	r.finish()
	return r.doc
}

// ReadShared reads a contract's top-level "$defs" for use as Options.Shared, and with them what
// they and the tools' [OutwardReferences] reach in other files. defs may be nil.
func ReadShared(defs *source.Node, opts Options, outward ...*source.Node) *Document {
	defs = cmp.Or(defs, &source.Node{Kind: source.Mapping, Key: "$defs"})
	root := source.NewMapping(defs.Span().Pos, *defs)
	r := newReader(root, opts)
	r.hasNoRoot, r.doc.own = true, root
	in := r.rootScope()
	r.startLinking(in)
	r.doc.Root = r.schema(root, in)
	r.adopt(outward, in)
	r.finish()
	r.indexSources()
	r.finishLinks()
	return r.doc
}

type reader struct {
	Options
	doc  *Document
	root *source.Node
	// hasNoRoot is set when root only holds shared definitions together.
	hasNoRoot bool
	path      []string
	// read lists every schema of the document.
	read       []scoped
	references []reference
	// yesNo lists the schemas with a yes or no in a value, which only their type can settle.
	yesNo []*Schema
	steps source.Index
	linking
}

// A scope is what a schema inherits from those around it.
type scope struct {
	resource *resource
	draft    draft
	// inPlace is set directly under a combinator or a condition.
	inPlace bool
	// defs are the enclosing schemas that have definitions, the outermost first.
	defs []*source.Node
}

type scoped struct {
	schema *Schema
	scope  scope
}

// idleReaders saves growing the lists for each of many small schemas.
var idleReaders = sync.Pool{New: func() any { return new(reader) }}

func newReader(root *source.Node, opts Options) *reader {
	r := idleReaders.Get().(*reader)
	r.Options, r.doc, r.root = opts, &Document{}, root
	return r
}

func (r *reader) release() {
	clear(r.read)
	*r = reader{read: r.read[:0], path: r.path[:0]}
	idleReaders.Put(r)
}

func (r *reader) finish() {
	if len(r.references) > 0 {
		r.resolveReferences()
		r.noteUnreadTargets()
		r.specialiseDynamicReferences()
		r.cutEndlessCycles()
	}
	for _, s := range r.yesNo {
		settleYesNo(s)
	}
}

// fault returns the fault that it records, which is valid until the next one.
func (r *reader) fault(kind FaultKind, n *source.Node, format string, args ...any) *Fault {
	message := fmt.Sprintf(format, args...)
	fault := Fault{Kind: kind, Node: n, Span: n.Span(), Path: slices.Clone(r.path), Message: message}
	if kind == Misspelt || kind == Unknown { // The fault is in the key.
		fault.Span = n.KeySpan()
	}
	r.doc.Faults = append(r.doc.Faults, fault)
	return &r.doc.Faults[len(r.doc.Faults)-1]
}

// faultInValue points at a value, and not at its key.
func (r *reader) faultInValue(n *source.Node, format string, args ...any) *Fault {
	fault := r.fault(Invalid, n, format, args...)
	fault.Span = n.ValueSpan()
	return fault
}

// unread records a keyword that is malformed beyond guessing.
func (r *reader) unread(s *Schema, member *source.Node, format string, args ...any) {
	r.fault(Invalid, member, format, args...)
	s.Unread = append(s.Unread, Note{member.Key, member.Value()})
}

func (r *reader) child(n *source.Node, in scope, path ...string) *Schema {
	r.path = append(r.path, path...)
	s := r.schema(n, in)
	r.path = r.path[:len(r.path)-len(path)]
	return s
}

func (r *reader) schema(n *source.Node, in scope) *Schema {
	s := &Schema{Source: n}
	if n.Kind == source.Mapping {
		in = r.identify(s, in)
	}
	r.read = append(r.read, scoped{s, in})
	if accepts, ok := n.Boolean(); ok {
		s.Never = !accepts
		return s
	}
	switch {
	case n.Kind == source.Mapping:
		r.mapping(s, in)
	case n.Kind == source.String && r.Dialect == Contract:
		if s.Types = r.typeName(n); s.Types == 0 {
			s.Unread = []Note{{"type", n.Text}}
		}
	default:
		r.fault(Invalid, n, "%s", r.notASchema(n))
		s.Unread = []Note{{"schema", n.Value()}}
	}
	return s
}

func (r *reader) notASchema(n *source.Node) string {
	switch {
	case r.Dialect != Contract && strings.HasPrefix(n.Str(), "{"):
		return "the schema is JSON inside a string; it must be the object itself"
	case r.Dialect != Contract:
		return "a schema must be an object, not " + n.Kind.String()
	case n.Kind == source.Null:
		return `the schema is missing; give a type such as string, or "null" in quotes`
	case n.Kind == source.List:
		return "a schema cannot be a list; write {type: […]} for several types, {enum: […]} for values or {items: …} for an array"
	}
	return "a schema must be a type name or a mapping, not " + n.Kind.String()
}

func (r *reader) mapping(s *Schema, in scope) {
	hidden := in.draft.refHidesSiblings() && s.Source.Get("$ref") != nil
	known, earlierFaults := 0, len(r.doc.Faults)
	for _, member := range s.Source.Each {
		k, ok := keywords[member.Key]
		if ok || strings.HasPrefix(member.Key, "x-") {
			known++
		}
		switch {
		case !ok:
			r.unknownKeyword(s, member, in)
		case !k.existsIn(in.draft):
			r.fault(Ignored, member, "%s has no effect in %s, which $schema names", member.Key, in.draft)
		case k.role == roleStructure && r.isLinkedRoot(s.Source): // Those are read as references reach them.
		case k.role == roleStructure:
			r.definitions(member, in)
		case k.role == roleAnnotation:
			r.annotation(s, member, in)
		case !hidden || member.Key == "$ref":
			below := in
			below.inPlace = k.inPlace
			r.assertion(s, member, below)
		}
	}
	s.IndexProperties()
	if r.Dialect == Contract {
		if known == 0 && s.Source.Len() > 0 {
			r.fieldsWithoutProperties(s, earlierFaults)
		}
		r.implyType(s, in)
	}
	tidy(s, in)
	if nullable, _ := s.Source.Get("nullable").Boolean(); nullable && r.Dialect != Standard {
		allowNull(s)
	}
}

func (r *reader) unknownKeyword(s *Schema, member *source.Node, in scope) {
	if member.Key == "id" && in.draft == draft4 {
		return
	}
	s.Notes = append(s.Notes, Note{member.Key, member.Value()})
	if strings.HasPrefix(member.Key, "x-") || r.Dialect == Standard {
		return
	}
	key := spell.Quote(member.Key)
	slip := Slip{Guess: r.Hints.of(member.Key), Node: member, InKey: true, Holder: s.Source}
	if slip.Near != nil {
		slip.IsSure = slip.IsClear()
		r.fault(Misspelt, member, "unknown keyword %s%s", key, slip.Hint()).Slip = new(slip)
	} else if r.Dialect == Contract {
		slip.Near = []string{"x-" + member.Key}
		r.fault(Unknown, member, "unknown keyword %s is ignored; start it with x- if it is yours", key).Slip = new(slip)
	}
}

func (r *reader) definitions(member *source.Node, in scope) {
	if member.Key != "$defs" && member.Key != "definitions" {
		return
	}
	if member.Kind != source.Mapping {
		r.fault(Invalid, member, "%s must be a mapping, not %s", member.Key, member.Kind)
		return
	}
	in.inPlace = false
	r.indexMapping(member)
	for _, entry := range member.Each {
		s := r.child(entry, in, member.Key, entry.Key)
		s.Name = entry.Key
		r.doc.Defs = append(r.doc.Defs, Definition{slices.Concat(r.path, []string{member.Key, entry.Key}), s})
	}
}

func (r *reader) list(s *Schema, member *source.Node, in scope) []*Schema {
	if member.Kind != source.List || (member.Len() == 0 && in.inPlace) {
		r.unread(s, member, "%s must be a list of at least one schema", member.Key)
		return nil
	}
	var schemas []*Schema
	for i, item := range member.Each {
		schemas = append(schemas, r.child(item, in, member.Key, strconv.Itoa(i)))
	}
	return schemas
}
