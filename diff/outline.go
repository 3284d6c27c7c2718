package diff

import (
	"slices"

	"github.com/toolprobe/toolprobe/internal/jsonschema/canon"
	"github.com/toolprobe/toolprobe/internal/jsonschema/shape"
)

// An outline stands in for a plain object or array: one whose parts do not depend on each other, in either version.
//
// Any value of one part can then be sent, and fails the whole if it fails there. So the search may ask about
// that part alone, and a witness needs only the required neighbours. Otherwise each question would cost as
// much as the whole schema, and a wide or deep one its square.
type outline struct {
	writer *shape.Variant
	// read is all that the reader might apply here, and assumed what the conventions make of the two.
	read    *shape.Variant
	assumed *canon.Schema
	// promised indexes the properties of assumed.
	promised map[string]*canon.Schema
}

// An anchor is what lets the questions at a probe leave out the plain values around it.
type anchor struct {
	// assumed is what the conventions say of the value here.
	assumed *canon.Schema
	// read is all that the reader might apply here.
	read *shape.Place
	// frame returns what the value at the outer probe must be, apart from this part. It is nil at the root.
	frame func() *canon.Schema
}

// outlineOf returns nil unless the value is plain, and so is all that is around it.
func (c *demandCheck) outlineOf(t canon.Types) *outline {
	at := c.at
	isPlain := func(p *shape.Place) bool {
		variants := p.Admitting(t)
		return len(variants) == 1 && len(variants[0].Conditional) == 0 &&
			variants[0].Find(func(part *canon.Schema) bool { return tiesParts(part, t) }) == nil
	}
	if at.anchor == nil || at.when.text != "" || !isPlain(at.writer) || !isPlain(at.reader) {
		return nil
	}
	o := &outline{writer: c.writer, read: at.anchor.read.Variants()[0], promised: map[string]*canon.Schema{}}
	o.assumed = c.conventions.forVariant(c.writer, at.anchor.read, c.isArgsRoot(at.site))
	for _, p := range o.assumed.Properties {
		o.promised[p.Name] = p.Schema
	}
	return o
}

// tiesParts reports whether a schema asks more of an object or an array than its parts one by one.
func tiesParts(s *canon.Schema, t canon.Types) bool {
	rest := *s
	rest.Properties, rest.Required, rest.AdditionalProperties, rest.Items, rest.UniqueItems = nil, nil, nil, nil, false
	rest.Limits = slices.DeleteFunc(slices.Clone(s.Limits), func(limit canon.Limit) bool {
		allowsOneItem := (limit.Bound == canon.MinItems && (limit.Value == "0" || limit.Value == "1")) ||
			(limit.Bound == canon.MaxItems && limit.Value != "0")
		return limit.Bound.Governs() != t || allowsOneItem
	})
	return rest.Constrains()
}

// property returns the anchor of a property's value. It and the other methods return nil for a nil outline.
func (o *outline) property(name string) *anchor {
	if o == nil {
		return nil
	}
	return &anchor{o.assumedOf(name), o.read.Property(name), func() *canon.Schema { return o.requiredBut(name) }}
}

func (o *outline) assumedOf(name string) *canon.Schema {
	switch {
	case o.promised[name] != nil:
		return o.promised[name]
	case o.assumed.PropertyNames != nil && !o.writer.HasKey(name):
		return canon.Nothing()
	case o.assumed.AdditionalProperties != nil:
		return o.assumed.AdditionalProperties
	}
	return canon.Anything()
}

// requiredBut returns an object with the required properties alone. It leaves the value of one name open.
func (o *outline) requiredBut(name string) *canon.Schema {
	object := &canon.Schema{Types: canon.Object, Required: o.writer.Required()}
	for _, other := range object.Required {
		if other != name {
			value := canon.All(o.writer.Property(other).Schema(), o.assumedOf(other))
			object.Properties = append(object.Properties, canon.Property{Name: other, Schema: value})
		}
	}
	return object
}

func (o *outline) items() *anchor {
	if o == nil {
		return nil
	}
	assumed := canon.Anything()
	if o.assumed.Items != nil {
		assumed = o.assumed.Items
	}
	return &anchor{assumed, o.read.Item(0), canon.Anything}
}

// standIn returns a probe to ask in place of at, about an object that lacks a name.
func (o *outline) standIn(at probe, lacking string) *probe {
	if o == nil {
		return nil
	}
	at.given = o.requiredBut(lacking)
	at.anchor = &anchor{assumed: canon.Anything(), frame: at.anchor.frame}
	return &at
}
