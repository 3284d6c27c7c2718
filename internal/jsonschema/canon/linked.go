package canon

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/toolprobe/toolprobe/internal/syntax/files"
	"github.com/toolprobe/toolprobe/internal/syntax/source"
	"github.com/toolprobe/toolprobe/internal/syntax/spell"
)

// What references reach in other files is read as further shared definitions, so that nothing
// later can tell whether a contract was split. The rest of those files is not read.

// A link is a reference to another file, as a tool's schema has it.
type link struct {
	from    *files.File
	address string
}

// linking is what the reader of shared definitions knows of other files.
type linking struct {
	roots map[*files.File]*resource
	// linked are the definitions that were taken from them. Until all are known, each has its address for a name.
	linked []Definition
	// links are the tools' references. A schema that holds one stands at the same index of the root's AllOf.
	links []link
}

// A lead is where a link goes, or why it goes nowhere.
type lead struct {
	target  *Schema
	problem string
	guess   spell.Guess
}

// OutwardReferences appends each "$ref" in a schema that may name another file.
func OutwardReferences(found []*source.Node, schema *source.Node) []*source.Node {
	for _, member := range schema.Each {
		if IsReference(member.Key) && member.Kind == source.String && !strings.HasPrefix(member.Text, "#") {
			found = append(found, member)
		}
		if member.Items() == nil {
			continue
		}
		switch holding := Holds(member.Key); {
		case holding == OneSchema && member.Kind == source.Mapping:
			found = OutwardReferences(found, member)
		case holding != NoSchema && (holding == SchemaMap) == (member.Kind == source.Mapping):
			for _, subschema := range member.Each {
				found = OutwardReferences(found, subschema)
			}
		}
	}
	return found
}

// IsReference reports whether a keyword's value is the address of a schema.
func IsReference(keyword string) bool { return keyword == "$ref" || keyword == "$dynamicRef" }

// unfollowed is the scheme of a path that came from someone else's schema.
const unfollowed = "unfollowed:"

// Unfollowed returns an address that equals the given one as an unread keyword, and never leads to a file.
func Unfollowed(address string) string {
	if parsed, err := url.Parse(address); err != nil || parsed.Scheme != "" || parsed.Host != "" || parsed.Path == "" {
		return address
	}
	return unfollowed + address
}

// AddressOf returns the "$ref" by which the contract reaches a schema of another file, or "".
func (d *Document) AddressOf(s *Schema) string {
	if d == nil {
		return ""
	}
	return d.addresses[s]
}

func (r *reader) startLinking(in scope) {
	if r.Files != nil {
		r.roots = map[*files.File]*resource{r.Files.Own: in.resource}
		r.doc.leads, r.doc.addresses = map[link]lead{}, map[*Schema]string{}
	}
}

func (r *reader) linkOf(member *source.Node) link {
	return link{r.Files.Holding(member.Pos), member.Text}
}

// adopt resolves the tools' references along with its own. They hang from the root, for the sake of dynamic scopes.
func (r *reader) adopt(outward []*source.Node, in scope) {
	seen := map[link]bool{}
	for _, member := range outward {
		if l := r.linkOf(member); !seen[l] {
			holder := &Schema{Source: member}
			seen[l], r.links, r.doc.Root.AllOf = true, append(r.links, l), append(r.doc.Root.AllOf, holder)
			r.references = append(r.references, reference{from: holder, member: member, scope: in, isAdopted: true})
		}
	}
}

// leaveFile resolves a reference to no schema of its own file, as far as the start of another.
func (r *reader) leaveFile(ref *reference) (_ *resource, problem string) {
	file, err := FileOf(r.Files, ref.member)
	if err == nil {
		return r.rootOf(file), ""
	}
	missing, _ := errors.AsType[files.Missing](err)
	ref.guess = respeltFile(ref.member.Text, missing.Guess)
	return nil, err.Error() + missing.Guess.Hint()
}

// respeltFile turns a guess at a file's name into one at the whole reference. It is never clear,
// since the file may be one that is still to be written.
func respeltFile(ref string, name spell.Guess) spell.Guess {
	address, _, _ := strings.Cut(ref, "#")
	whole := spell.Guess{Word: ref, Slips: len(ref)}
	if folder, isAsWritten := strings.CutSuffix(address, name.Word); isAsWritten {
		for _, near := range name.Near {
			whole.Near = append(whole.Near, folder+url.PathEscape(near)+ref[len(address):])
		}
	}
	return whole
}

// FileOf returns the file that a reference names, or else the end of a message that says why it cannot.
func FileOf(set *files.Set, ref *source.Node) (*files.File, error) {
	address, _, _ := strings.Cut(ref.Text, "#")
	path, err := url.Parse(address)
	switch {
	case set != nil && strings.HasPrefix(address, unfollowed):
		return nil, errors.New("came with imported tools, so it is not followed; if the file is yours, take off " + spell.Quote(unfollowed))
	case set == nil || err != nil || len(path.Scheme) > 1 || path.Host != "":
		return nil, errors.New(OutsideProblem)
	case path.Scheme != "" || strings.HasPrefix(path.Path, "/"): // A scheme of one letter is a drive.
		return nil, errors.New("is an absolute path; write it from this file's folder")
	case strings.Contains(path.Path, `\`):
		return nil, errors.New("has a backslash; write a path with /")
	}
	file, err := set.Follow(set.Holding(ref.Pos), path.Path)
	if err != nil {
		return nil, fmt.Errorf("cannot be read: %w", err)
	}
	return file, nil
}

// OutsideProblem ends the message of a reference that is never followed, such as a URL.
const OutsideProblem = "points outside this file, and toolprobe fetches nothing; copy the schema into $defs"

func (r *reader) rootOf(file *files.File) *resource {
	if known := r.roots[file]; known != nil {
		return known
	}
	root := &resource{uri: rootURI, root: file.Root, draft: draftOf(file.Root.Get("$schema").Str()), file: file}
	root.named = map[string]*resource{}
	if uri, _, err := resolveURI(rootURI, idOf(file.Root, root.draft).Str()); err == nil {
		root.uri = uri
	}
	r.roots[file], root.named[root.uri.String()] = root, root
	// What names itself can be reached without a pointer, so it cannot wait for one.
	for _, keyword := range []string{"$defs", "definitions"} {
		for _, entry := range file.Root.Get(keyword).Each {
			if namesItself(entry, root.draft) {
				r.takeDefinition(root, entry, []string{keyword, entry.Key})
			}
		}
	}
	return root
}

func namesItself(n *source.Node, d draft) bool {
	if n.Kind == source.String {
		return n.Key == "$anchor" || n.Key == "$dynamicAnchor" || n.Key == idKeyword(d)
	}
	for _, item := range n.Each {
		if namesItself(item, d) {
			return true
		}
	}
	return false
}

// holdsNoSchema is true of a file of definitions, and of a contract. Either would accept anything.
func holdsNoSchema(root *source.Node) bool {
	hasDefinitions := root.Get("$defs") != nil || root.Get("definitions") != nil
	asserts := slices.ContainsFunc(root.Items(), func(member source.Node) bool { return Asserts(member.Key) })
	return !asserts && (hasDefinitions || root.Get("contract") != nil)
}

// takeAround reads the definition of another file that has the node at a pointer in it.
func (r *reader) takeAround(in *resource, n *source.Node, pointer []string) {
	if len(pointer) > 2 && HoldsDefinitions(pointer[0]) {
		n, pointer = r.step(r.step(in.root, pointer[0]), pointer[1]), pointer[:2]
	}
	r.takeDefinition(in, n, pointer)
}

func (r *reader) takeDefinition(in *resource, n *source.Node, pointer []string) {
	if r.doc.bySource[n] != nil {
		return
	}
	name, address := in.file.Stem(), (&url.URL{Path: r.Files.PathTo(in.file)}).String()
	if len(pointer) > 0 {
		name, address = pointer[len(pointer)-1], address+pointerRef(pointer...)
	}
	s := r.readLate(n, scope{resource: in, draft: in.draft}, "$defs", address)
	s.Name = name
	r.doc.addresses[s] = address
	def := Definition{[]string{"$defs", address}, s}
	r.doc.Defs, r.linked = append(r.doc.Defs, def), append(r.linked, def)
}

// finishLinks tells the tools' readers where their links go, and lists the linked definitions with the contract's own.
func (r *reader) finishLinks() {
	for i, l := range r.links {
		if target := r.doc.Root.AllOf[i].Ref; target != nil {
			r.doc.leads[l] = lead{target: target}
		}
	}
	for _, ref := range r.references { // The contract's own spelling comes first.
		if ref.isOutward && ref.from.Ref != nil && r.isOwn(ref.member) && !r.isOwn(ref.from.Ref.Source) {
			r.doc.addresses[ref.from.Ref] = ref.member.Text
		}
	}
	if r.doc.Root.AllOf = nil; r.linked != nil {
		r.nameLinked()
		r.listLinked()
	}
}

// nameLinked gives each linked definition its own name in paths, unless another has it too.
func (r *reader) nameLinked() {
	uses, names := map[string]int{}, map[string]string{}
	for _, def := range r.doc.Defs {
		if len(def.Path) == 2 {
			uses[def.Schema.Name]++
		}
	}
	for _, def := range r.linked {
		if uses[def.Schema.Name] == 1 {
			names[def.Path[1]] = def.Schema.Name
		}
	}
	rename := func(path []string) {
		if len(path) > 1 {
			path[1] = cmp.Or(names[path[1]], path[1])
		}
	}
	for _, def := range r.doc.Defs {
		rename(def.Path)
	}
	for _, fault := range r.doc.Faults {
		rename(fault.Path)
	}
}

// listLinked gives the root a source whose "$defs" has them all, for those who read schemas as written.
func (r *reader) listLinked() {
	all := r.root.Items()[0]
	all.Kind = source.Mapping
	all.SetItems(nil)
	var schemas []*Schema
	for _, def := range r.doc.Defs {
		if len(def.Path) == 2 {
			entry := *def.Schema.Source
			entry.Key = def.Path[1]
			if r.isLinkedRoot(def.Schema.Source) {
				entry.Remove(func(n source.Node) bool { return HoldsDefinitions(n.Key) })
			}
			all.Add(entry)
			schemas = append(schemas, def.Schema)
		}
	}
	for i, s := range schemas {
		beforeAllowNull(s).Source, s.Source = &all.Items()[i], &all.Items()[i]
	}
	r.doc.Root.Source = source.NewMapping(r.root.Pos, all)
}

func (r *reader) isOwn(n *source.Node) bool { return r.Files.Holding(n.Pos) == r.Files.Own }

func (r *reader) isLinkedRoot(n *source.Node) bool {
	return r.roots != nil && n.Key == "" && !r.isOwn(n) && n == r.Files.Holding(n.Pos).Root
}
