package canon

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/toolprobe/toolprobe/internal/syntax/files"
	"github.com/toolprobe/toolprobe/internal/syntax/jsonvalue"
	"github.com/toolprobe/toolprobe/internal/syntax/source"
	"github.com/toolprobe/toolprobe/internal/syntax/spell"
)

// rootURI stands in for the address of a document that has no "$id".
var rootURI = &url.URL{Scheme: "toolprobe", Host: "document", Path: "/schema"}

// A resource is the root, or a schema with its own "$id".
type resource struct {
	uri     *url.URL
	root    *source.Node
	draft   draft
	anchors map[string]*Schema
	// dynamic holds the $dynamicAnchors, and a $recursiveAnchor under "".
	dynamic map[string]*Schema
	// named holds the resources of its file by their addresses.
	named map[string]*resource
	// file is set on the root of another file than the contract's.
	file *files.File
}

// A reference waits until the whole document is read.
type reference struct {
	from   *Schema
	member *source.Node
	scope  scope
	path   []string
	// anchor is the dynamic anchor that the reference follows, when isDynamic.
	anchor    string
	isDynamic bool
	// isAdopted marks a tool's reference, which the tool's own reader reports.
	isAdopted bool
	// isOutward is set once it is known to name no schema of its own file.
	isOutward bool
	// guess is set when its file, or its last step, names nothing.
	guess spell.Guess
}

func (r *reader) rootScope() scope {
	return scope{resource: &resource{uri: rootURI, root: r.root, draft: draftOf(r.root.Get("$schema").Str())}}
}

func mayIdentify(schema *source.Node) bool {
	for _, member := range schema.Each {
		if strings.HasPrefix(member.Key, "$") || member.Key == "id" || member.Key == "definitions" {
			return true
		}
	}
	return false
}

// identify registers the names that s gives itself, and returns the scope inside it.
func (r *reader) identify(s *Schema, in scope) scope {
	n := s.Source
	if !mayIdentify(n) {
		return in
	}
	if uri := n.Get("$schema"); uri != nil {
		in.draft = draftOf(uri.Str())
		if strings.Contains(uri.Str(), "json-schema.org/draft-03") {
			r.unread(s, uri, "draft-03 is not supported; use draft-04 or later")
		}
	}
	if n.Get("$defs") != nil || n.Get("definitions") != nil {
		in.defs = append(slices.Clip(in.defs), n)
	}
	id := idOf(n, in.draft)
	if id.Is(source.String) && !r.isLinkedRoot(n) && (!in.draft.refHidesSiblings() || n.Get("$ref") == nil || n == r.root) {
		in.resource = r.enter(s, id, in)
	}
	if name := n.Get("$anchor").Str(); name != "" {
		put(&in.resource.anchors, name, s)
	}
	if name := n.Get("$dynamicAnchor").Str(); name != "" {
		put(&in.resource.anchors, name, s)
		put(&in.resource.dynamic, name, s)
	}
	if flag, _ := n.Get("$recursiveAnchor").Boolean(); flag && n == in.resource.root {
		put(&in.resource.dynamic, "", s)
	}
	return in
}

func idKeyword(d draft) string {
	if d == draft4 {
		return "id"
	}
	return "$id"
}

func idOf(n *source.Node, d draft) *source.Node { return n.Get(idKeyword(d)) }

// put keeps the first value given for a key.
func put[K comparable, V any](m *map[K]*V, key K, value *V) {
	if *m == nil {
		*m = map[K]*V{}
	}
	if (*m)[key] == nil {
		(*m)[key] = value
	}
}

func (r *reader) enter(s *Schema, id *source.Node, in scope) *resource {
	uri, fragment, err := resolveURI(in.resource.uri, id.Text)
	if err != nil {
		r.fault(Ignored, id, "%s is ignored: it is not a URI", id.Key)
		return in.resource
	}
	inside := in.resource
	if uri.String() != inside.uri.String() {
		if inside.named == nil {
			inside.named = map[string]*resource{}
		}
		inside = &resource{uri: uri, root: s.Source, draft: in.draft, named: inside.named}
		put(&inside.named, uri.String(), inside)
	}
	if fragment != "" { // Before 2019-09, this is how a schema takes an anchor.
		put(&inside.anchors, fragment, s)
	}
	return inside
}

func resolveURI(base *url.URL, text string) (uri *url.URL, fragment string, err error) {
	address, fragment, _ := strings.Cut(text, "#")
	if unescaped, err := url.PathUnescape(fragment); err == nil {
		fragment = unescaped
	}
	if address == "" {
		return base, fragment, nil
	}
	uri, err = base.Parse(address)
	return uri, fragment, err
}

func (r *reader) reference(s *Schema, member *source.Node, in scope) {
	if member.Kind != source.String {
		r.unread(s, member, "%s must be a string; in YAML, quote one that starts with #", member.Key)
		return
	}
	if member.Key != "$ref" { // It may stand beside a $ref, so it gets a schema of its own.
		holder := &Schema{Source: s.Source}
		s.AllOf, s = append(s.AllOf, holder), holder
	}
	r.references = append(r.references, reference{from: s, member: member, scope: in, path: slices.Clone(r.path)})
}

func (r *reader) indexSources() {
	r.doc.bySource = make(map[*source.Node]*Schema, len(r.read))
	for _, entry := range slices.Backward(r.read) {
		r.doc.bySource[entry.schema.Source] = entry.schema
	}
}

func (r *reader) resolveReferences() {
	r.indexSources()
	// Reading a target that stands under an unknown keyword may add references.
	for i := 0; i < len(r.references); i++ {
		ref := r.references[i]
		ref.from = beforeAllowNull(ref.from)
		target, problem := r.resolve(&ref)
		if ref.from.Ref = target; target == nil {
			r.cut(ref, problem)
		}
		r.references[i] = ref
	}
}

// cut leaves a reference unread. References to one address stay equal to each other.
func (r *reader) cut(ref reference, problem string) {
	if ref.from.Ref = nil; ref.isAdopted {
		r.doc.leads[r.linkOf(ref.member)] = lead{problem: problem, guess: ref.guess}
		return
	}
	address := ref.member.Text
	if uri, fragment, err := resolveURI(ref.scope.resource.uri, address); err == nil && ref.scope.resource.uri != rootURI {
		address = uri.String() + "#" + fragment
	}
	ref.from.Unread = append(ref.from.Unread, Note{ref.member.Key, strings.TrimPrefix(address, unfollowed)})
	message := fmt.Sprintf("%s %s %s", ref.member.Key, spell.Quote(ref.member.Text), problem)
	fault := Fault{Kind: Unresolved, Node: ref.member, Span: ref.member.Span(), Path: ref.path, Message: message}
	fault.IsOutward = ref.isOutward
	if ref.guess.Near != nil {
		fault.Slip = &Slip{Guess: ref.guess, Node: ref.member, IsSure: ref.guess.IsClearName()}
	}
	r.doc.Faults = append(r.doc.Faults, fault)
}

func (r *reader) resolve(ref *reference) (target *Schema, problem string) {
	in := ref.scope.resource
	uri, fragment, err := resolveURI(in.uri, ref.member.Text)
	if err != nil {
		return nil, "is not a URI"
	}
	if uri != in.uri && uri.String() != in.uri.String() {
		in = in.named[uri.String()]
		ref.isOutward = in == nil
	}
	if ref.isOutward && r.Shared != nil && r.Files != nil {
		found := r.Shared.leads[r.linkOf(ref.member)]
		ref.guess = found.guess
		return found.target, cmp.Or(found.problem, OutsideProblem)
	}
	if ref.isOutward {
		ref.scope.defs = nil
		if in, problem = r.leaveFile(ref); in == nil {
			return nil, problem
		}
	}
	if in.file != nil && !strings.HasPrefix(fragment, "/") {
		if !holdsNoSchema(in.root) {
			r.takeDefinition(in, in.root, nil)
		} else if fragment == "" {
			return nil, "names a file that is no schema itself; add '#/$defs/NAME'"
		}
	}
	if fragment == "" && r.hasNoRoot && in.root == r.root {
		return nil, "names the root schema, and shared definitions have none; write '#/$defs/NAME'"
	}
	if fragment == "" || fragment[0] == '/' {
		target, problem = r.follow(in, fragment, ref)
	} else if target = in.anchors[fragment]; target == nil {
		problem = "names no $anchor"
	}
	if target != nil && ref.member.Key != "$ref" && in.dynamic[fragment] == target {
		ref.anchor, ref.isDynamic = fragment, true
	}
	return target, problem
}

// follow resolves a JSON Pointer. In a contract, a schema pasted into an
// argument keeps its own definitions, and the top-level ones come last.
func (r *reader) follow(in *resource, pointer string, ref *reference) (*Schema, string) {
	tokens := jsonvalue.Tokens(pointer)
	roots := []*source.Node{in.root}
	if (r.Dialect == Contract || r.Shared != nil || r.hasNoRoot) && len(tokens) > 1 && (tokens[0] == "$defs" || tokens[0] == "definitions") {
		roots = append(slices.Clone(ref.scope.defs), in.root)
		slices.Reverse(roots[:len(roots)-1])
		if r.Shared != nil {
			roots = append(roots, r.Shared.own)
		}
	}
	var parents []*source.Node
	for _, root := range roots {
		n := root
		for i, token := range tokens {
			if i == len(tokens)-1 {
				parents = append(parents, n)
			}
			n = r.step(n, token)
		}
		if n == nil {
			continue
		}
		if in.file != nil && root == in.root {
			r.takeAround(in, n, tokens)
		}
		return r.schemaAt(n, in, tokens), ""
	}
	guess := r.guess(tokens[len(tokens)-1], parents...)
	if !strings.ContainsAny(strings.Join(guess.Near, ""), "/~%") { // Those need escapes.
		ref.guess = guess
	}
	return nil, "points at nothing" + guess.Hint()
}

func (r *reader) schemaAt(n *source.Node, in *resource, path []string) *Schema {
	if r.Shared != nil && r.Shared.bySource[n] != nil {
		return r.Shared.bySource[n]
	}
	if r.doc.bySource[n] == nil {
		r.readLate(n, scope{resource: in, draft: in.draft}, path...)
	}
	return r.doc.bySource[n]
}

// readLate reads a schema that only a reference has led to.
func (r *reader) readLate(n *source.Node, in scope, path ...string) *Schema {
	known := len(r.read)
	s := r.child(n, in, path...)
	for _, entry := range r.read[known:] {
		put(&r.doc.bySource, entry.schema.Source, entry.schema)
	}
	return s
}
