package importer

import (
	"maps"
	"strconv"

	"github.com/toolprobe/toolprobe/internal/jsonschema/canon"
	"github.com/toolprobe/toolprobe/internal/syntax/jsonvalue"
)

// definitions gathers the targets of references into one top-level $defs, each content once.
type definitions struct {
	written jsonvalue.Object
	// taken gives the schema that has each name, and isWritten says whether that is one of the source's.
	taken     map[string]*canon.Schema
	isWritten map[string]bool
	// dangling holds the references of the source that lead nowhere. No definition may give them a meaning.
	dangling map[string]bool
	names    map[*canon.Schema]string
	families map[string]*family
	sketcher canon.Sketcher
	// shared is that of the contract that is being updated, or nil.
	shared *canon.Document
}

// A family is the names Item, Item2, Item3 and so on, as far as they were looked at.
type family struct {
	size     int
	bySketch map[canon.Sketch][]string
}

func newDefinitions() definitions {
	return definitions{
		taken: map[string]*canon.Schema{}, isWritten: map[string]bool{}, dangling: map[string]bool{},
		names: map[*canon.Schema]string{}, families: map[string]*family{}, sketcher: canon.Sketcher{IsSpare: isOwnKey},
	}
}

// address leaves a definition of another file where it is.
func (d *definitions) address(target *canon.Schema) string {
	if address := d.shared.AddressOf(target); address != "" {
		return address
	}
	return canon.DefinitionRef(d.name(target))
}

func (d *definitions) name(target *canon.Schema) string {
	if name, ok := d.names[target]; ok {
		return name
	}
	name := d.choose(target)
	d.names[target] = name
	if d.taken[name] == nil {
		d.taken[name], d.isWritten[name] = target, true
		at := len(d.written)
		d.written.Add(name, nil) // In place before those that it refers to.
		encoded := shorthand(d.encode(target, false))
		d.written[at].Value = encoded
	}
	return name
}

// choose numbers the definitions that share a name and differ.
func (d *definitions) choose(target *canon.Schema) string {
	first := target.SuggestedName()
	if d.suits(first, target) {
		return first
	}
	if d.families[first] == nil {
		d.families[first] = &family{size: 1, bySketch: map[canon.Sketch][]string{}}
	}
	f := d.families[first]
	for _, name := range f.bySketch[d.sketcher.Of(target)] {
		if d.suits(name, target) {
			return name
		}
	}
	for {
		name := first + strconv.Itoa(f.size+1)
		if d.suits(name, target) {
			return name
		}
		f.size++
		if holder := d.taken[name]; holder != nil {
			sketch := d.sketcher.Of(holder)
			f.bySketch[sketch] = append(f.bySketch[sketch], name)
		}
	}
}

// suits reports whether a name is free, or stands for the same as target.
func (d *definitions) suits(name string, target *canon.Schema) bool {
	holder := d.taken[name]
	switch {
	case holder == nil:
		return !d.dangling[canon.DefinitionRef(name)]
	case isAliasOf(holder, target):
		return false // The two are equal, but one name for both would refer to itself.
	case d.isWritten[name]:
		return canon.Equal(holder, target)
	}
	return saysAll(holder, target) // A definition of the contract's may have keys of the user's.
}

func isAliasOf(s, target *canon.Schema) bool {
	for ; s != nil; s = s.Ref {
		if s.Ref == target {
			return true
		}
	}
	return false
}

// avoidDangling notes the references in a document that lead nowhere.
func (d *definitions) avoidDangling(doc *canon.Document) {
	if doc == nil {
		return
	}
	dangling := map[string]bool{}
	for _, fault := range doc.Faults {
		if fault.Kind == canon.Unresolved {
			dangling[fault.Node.Text] = true
		}
	}
	for _, def := range doc.Defs {
		if len(def.Path) == 2 && def.Path[0] == "$defs" {
			delete(dangling, canon.DefinitionRef(def.Path[1])) // It is an endless cycle, which is carried over as one.
		}
	}
	maps.Copy(d.dangling, dangling)
}
