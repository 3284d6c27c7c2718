// Package openapi reads each operation of an OpenAPI 3.0 or 3.1 description as a tool.
//
// It builds the nodes that a tool list would have, out of the description's own, so each keeps its position.
// A schema that a reference names is translated once, into definitions that all the tools share (schemas.go).
// Parameters and the body become one object (arguments.go, body.go), and one response the output (output.go).
// Whatever has no place in a tool becomes a part, so that a change to it is told.
package openapi

import (
	"fmt"
	"slices"
	"strings"

	"github.com/toolprobe/toolprobe/internal/base/lazy"
	"github.com/toolprobe/toolprobe/internal/syntax/files"
	"github.com/toolprobe/toolprobe/internal/syntax/source"
	"github.com/toolprobe/toolprobe/internal/syntax/spell"
	"github.com/toolprobe/toolprobe/internal/tool/facts"
	"github.com/toolprobe/toolprobe/internal/tool/leftover"
	"github.com/toolprobe/toolprobe/internal/tool/model"
)

// Format is that of a description.
var Format = model.Format{Name: "openapi", HoldsOutput: true, HoldsHints: true, HoldsDeprecations: true}

// maxCopied bounds the values that are repeated, as a shared parameter is in each tool that has it.
const maxCopied = 5_000_000

// A Reader reads the descriptions of one file.
type Reader struct {
	references
	definitions
	copied int

	// These are of the description being read.
	result Description
	// ignoresSiblings is set for 3.0, where nothing beside a "$ref" counts.
	ignoresSiblings bool
	apiKeys         map[location]bool
}

// NewReader takes the files that references may lead to, or nil.
func NewReader(set *files.Set) *Reader {
	return &Reader{references: references{files: set}, definitions: newDefinitions()}
}

// A Description is what one document offers. Its tools refer to [Reader.Shared].
type Description struct {
	Definitions []model.Definition
	Skipped     []model.Skipped
	Parts       []model.Part
}

// A Fault keeps a description, or one operation, from being read.
type Fault struct {
	Node   *source.Node
	Reason string
}

func faultf(n *source.Node, format string, args ...any) *Fault {
	return &Fault{n, fmt.Sprintf(format, args...)}
}

// Is reports whether a document claims to be a description, of any version.
func Is(root *source.Node) bool {
	isVersion := func(n *source.Node) bool { return n.Is(source.String) || n.Is(source.Number) }
	return isVersion(root.Get("openapi")) || isVersion(root.Get("swagger"))
}

// An unquoted 3.0 is the number 3.
var knownVersion = lazy.Regexp(`^3(\.[01](\..*)?)?$`)

// Read takes a document for which [Is] holds.
func (r *Reader) Read(root *source.Node) (Description, *Fault) {
	version, paths := root.Get("openapi"), root.Get("paths")
	switch {
	case version == nil:
		return Description{}, faultf(root.Get("swagger"),
			"Swagger 2.0 is not read; convert it to OpenAPI 3.0 or 3.1, as swagger2openapi does")
	case !knownVersion().MatchString(version.Text):
		return Description{}, faultf(version,
			"OpenAPI %s is not read; the versions are 3.0 and 3.1", spell.Quote(version.Text))
	case !paths.Absent() && paths.Kind != source.Mapping:
		return Description{}, faultf(paths, "paths must be a mapping, not %s", paths.Kind)
	case paths == nil && root.Get("components") == nil && root.Get("webhooks") == nil:
		return Description{}, faultf(root, "the description has no paths")
	}
	r.result, r.ignoresSiblings = Description{}, !strings.HasPrefix(version.Text, "3.1")
	r.references = newReferences(root, r.files)
	r.reserveNames()
	r.findAPIKeys()

	entries := r.moved(paths)
	r.isRead[entries] = true
	operations := r.operations(entries)
	for i, name := range toolNames(operations) {
		if r.isSpent() {
			break
		}
		if tool, fault := r.tool(operations[i], name); fault != nil {
			r.skip(operations[i].node, operations[i].route(), fault)
		} else {
			r.result.Definitions = append(r.result.Definitions, tool)
		}
	}
	r.translatePending()
	if r.isSpent() {
		return Description{}, faultf(paths,
			"the operations repeat more values of their components than the limit of %s", spell.Thousands(maxCopied))
	}
	r.accountForRest()
	return r.result, nil
}

func (r *Reader) isSpent() bool { return r.copied > maxCopied }

// count is how many entries have been read, which is the index of the next.
func (d *Description) count() int { return len(d.Definitions) + len(d.Skipped) }

// skip records an operation or a path that cannot be read.
func (r *Reader) skip(n *source.Node, route string, fault *Fault) {
	skipped := model.Skipped{
		Index: r.result.count(), Entry: fault.Node, Reason: route + " is not read: " + fault.Reason,
	}
	part := model.Part{Kind: model.Opaque, Path: pathsPath.Name(route), Node: n, Name: route}
	r.result.Skipped, r.result.Parts = append(r.result.Skipped, skipped), append(r.result.Parts, part)
}

var pathsPath = facts.Path{}.Key("paths")

var methods = strings.Fields("get put post delete options head patch trace")

func (r *Reader) operations(paths *source.Node) (found []operation) {
	for _, written := range paths.Each {
		if isExtension(written) {
			r.result.Parts = append(r.result.Parts, unmapped(written, pathsPath))
			continue
		}
		if r.isSpent() {
			break
		}
		item, fault := r.pathItem(written)
		if fault != nil {
			r.skip(written, written.Key, fault)
			continue
		}
		path := pathsPath.Name(written.Key)
		for _, member := range item.Each {
			switch {
			case member.Absent() || member.Key == "parameters":
			case slices.Contains(methods, member.Key):
				found = append(found, operation{node: member, item: item, path: written})
			case member.Kind == source.Mapping && !isExtension(member):
				part := leftover.Field(member, path)
				part.Kind = model.Unread
				part.Why = "is no method of OpenAPI's, so it is no tool" + spell.Hint(member.Key, methods)
				r.result.Parts = append(r.result.Parts, part)
			default:
				r.result.Parts = append(r.result.Parts, unmapped(member, path))
			}
		}
	}
	return found
}

// pathItem returns an item with the members of those that it refers to, since its own stay in force.
func (r *Reader) pathItem(written *source.Node) (*source.Node, *Fault) {
	if written.Absent() {
		return written, nil
	}
	chain, fault := r.chain(written)
	if fault != nil {
		return nil, fault
	}
	item, has := mappingAt(written, written.Key), map[string]bool{"$ref": true}
	for _, link := range chain {
		for _, member := range link.Each {
			if !has[member.Key] {
				item.Add(*member)
				has[member.Key] = true
				r.copied++
			}
		}
	}
	return &item, nil
}

func isExtension(member *source.Node) bool { return strings.HasPrefix(member.Key, "x-") }
