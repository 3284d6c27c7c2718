package shape

import (
	"encoding/binary"
	"slices"

	"github.com/toolprobe/toolprobe/internal/jsonschema/canon"
)

// Core returns a place that accepts the same values as p, and is shared by all places that only combine
// the same schemas in the same way. Generators write such a union out again wherever it is used.
func (p *Place) Core() *Place {
	if p.core == nil {
		p.core = p.findCore()
	}
	return p.core
}

func (p *Place) findCore() *Place {
	vs := p.views
	if p.number == 0 {
		return vs.place(vs.coresOf(p.Sure), vs.coresOf(p.Conditional))
	}
	s := p.schema
	if s.Constrains() {
		return p
	}
	if s.IsOnlyRef() {
		return vs.Of(s.Ref).Core()
	}
	key := binary.AppendUvarint(nil, uint64(s.Types))
	for _, list := range [][]*canon.Schema{present(s.Ref), s.AllOf, s.AnyOf, s.OneOf} {
		key = vs.appendKey(key, vs.coresOf(list))
	}
	if vs.cores[string(key)] == nil {
		vs.cores[string(key)] = p
	}
	return vs.cores[string(key)]
}

func (vs *Views) coresOf(schemas []*canon.Schema) (cores []*canon.Schema) {
	for _, s := range schemas {
		cores = append(cores, vs.Of(s).Core().schema)
	}
	return cores
}

// Key returns a text that two places share when their variants of one type are made of the same schemas.
func (p *Place) Key(t canon.Types) string {
	var key []byte
	variants := p.Admitting(t)
	for _, v := range variants {
		telling := v.telling()
		if telling == nil { // Two places that allow anything have nothing in common.
			telling = append(telling, p.schema)
		}
		if len(variants) > 1 && v.Find(func(s *canon.Schema) bool { return s.OneOf != nil }) != nil {
			key = append(key, 0) // Among several, oneOf means something else than anyOf.
		}
		key = p.views.appendKey(key, telling)
	}
	return string(key)
}

// telling returns the schemas of v without those that only lead to others.
func (v *Variant) telling() []*canon.Schema {
	return slices.DeleteFunc(slices.Clone(v.Everywhere()), func(s *canon.Schema) bool {
		return s.Types == 0 && !s.Constrains() && s.Text("format") == ""
	})
}
