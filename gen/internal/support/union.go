package support

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
)

// union takes the variant that holds a value best: its type and tag must match, and its guard should.
func (d *jsonDecoder) union(p *jsonPlan, target reflect.Value, at int) *jsonFault {
	const failedGuard = 1 << 20
	var chosen *jsonField
	var meant *jsonFault
	before, fewest := d.misfits, 0
	for i := 0; i < len(p.fields) && (chosen == nil || fewest > 0); i++ {
		f := &p.fields[i]
		tags := f.variantTags()
		if tags != nil && (d.nodes[at].kind != '{' || d.wrongTag(tags, at) != nil) {
			continue
		}
		value := target.Field(f.index)
		d.misfits = 0
		fault := d.decode(f.plan, value, at)
		if fault != nil && tags != nil {
			meant = fault
		}
		fits := fault == nil && !value.IsZero()
		if fits && f.guard != nil && !f.guard.accepts(&d.jsonDocument, at) {
			d.misfits += failedGuard
		}
		if !fits || (chosen != nil && d.misfits >= fewest) {
			value.SetZero()
			continue
		}
		if chosen != nil {
			target.Field(chosen.index).SetZero()
		}
		chosen, fewest = f, d.misfits
	}
	if chosen != nil && chosen.overlaps {
		d.addOverlapping(p, chosen, target, at)
	}
	d.misfits = before + fewest
	switch {
	case chosen != nil:
		return nil
	case meant != nil:
		return meant
	}
	return d.unknownVariant(p, target, at)
}

// record returns the plan of a variant, without its pointer.
func (f *jsonField) record() *jsonPlan {
	if f.plan.kind == pointerKind {
		return f.plan.elem
	}
	return f.plan
}

func (f *jsonField) variantTags() []jsonTag {
	if f.tags != nil {
		return f.tags
	}
	return f.record().tags
}

// unknownVariant keeps what a newer server may send, unless it lacks what every variant has.
func (d *jsonDecoder) unknownVariant(p *jsonPlan, target reflect.Value, at int) *jsonFault {
	if !d.isResult || p.rest.plan == nil {
		return &jsonFault{problem: "fits none of the alternatives"}
	}
	isObject, isWholeResult := d.nodes[at].kind == '{', at == 0
	isGiven := func(name string) bool { return isObject && d.property(at, name) != 0 }
	if missing := slices.DeleteFunc(p.alwaysRequired(), isGiven); len(missing) > 0 && (isObject || isWholeResult) {
		return missingProperties(missing)
	}
	d.misfits++
	target.Field(p.rest.index).SetString(string(d.raw(at)))
	return nil
}

// alwaysRequired lists the properties that all the objects of a union require.
func (p *jsonPlan) alwaysRequired() (common []string) {
	isFirst := true
	for _, variant := range p.fields {
		if variant.record().kind != objectKind && variant.tags == nil {
			continue
		}
		var required []string
		for _, tag := range variant.tags {
			required = append(required, tag.name)
		}
		for _, f := range variant.record().fields {
			if f.required {
				required = append(required, f.name)
			}
		}
		if !isFirst {
			required = slices.DeleteFunc(required, func(name string) bool { return !slices.Contains(common, name) })
		}
		common, isFirst = required, false
	}
	return common
}

// addOverlapping also sets each variant that an object fits, if it holds a property that would be dropped.
func (d *jsonDecoder) addOverlapping(p *jsonPlan, chosen *jsonField, target reflect.Value, at int) {
	var kept *jsonMerger
	for i := range p.fields {
		f, value := &p.fields[i], target.Field(p.fields[i].index)
		if f == chosen || !f.overlaps || !f.guard.accepts(&d.jsonDocument, at) {
			continue
		}
		if kept == nil {
			kept = new(jsonMerger)
			kept.add(chosen.plan, target.Field(chosen.index))
		}
		if d.decode(f.plan, value, at) != nil || !kept.add(f.plan, value) {
			value.SetZero()
		}
	}
}

// A jsonMerger makes one object of several. Of a property that two have, the first counts.
type jsonMerger struct {
	jsonEncoder
	names map[string]bool
}

// add reports whether v has a property that is new.
func (m *jsonMerger) add(p *jsonPlan, v reflect.Value) (adds bool) {
	one := jsonEncoder{depth: m.depth}
	one.encode(p, v)
	doc, err := scanJSON(one.out)
	if one.err != nil {
		err = one.err
	}
	if err != nil {
		m.err = err
		return false
	}
	if m.names == nil {
		m.names = map[string]bool{}
	}
	for key := 1; doc.nodes[0].kind == '{' && key < len(doc.nodes); key = doc.nodes[key+1].next {
		if name := string(doc.text(key)); !m.names[name] {
			m.names[name], adds = true, true
			m.out = append(append(m.out, doc.data[doc.nodes[key].start:doc.nodes[key+1].end]...), ',')
		}
	}
	return adds
}

func (e *jsonEncoder) union(p *jsonPlan, v reflect.Value) {
	var last *jsonField
	set, overlapping := 0, 0
	for i := range p.fields {
		if f := &p.fields[i]; !f.isAbsent(v) {
			last, set = f, set+1
			if f.overlaps {
				overlapping++
			}
		}
	}
	switch {
	case set == 1:
		e.encode(last.plan, v.Field(last.index))
	case set == 0 && p.rest.plan != nil && !p.rest.isAbsent(v):
		e.leaf(json.RawMessage(v.Field(p.rest.index).String()))
	case set > 1 && overlapping == set:
		e.overlapping(p, v)
	default:
		e.err = fmt.Errorf("%s must have exactly one field set, not %d", v.Type().Name(), set)
	}
}

func (e *jsonEncoder) overlapping(p *jsonPlan, v reflect.Value) {
	all := jsonMerger{jsonEncoder: *e}
	all.out = append(all.out, '{')
	for i := range p.fields {
		if f := &p.fields[i]; !f.isAbsent(v) {
			all.add(f.plan, v.Field(f.index))
		}
	}
	all.end('}')
	*e = all.jsonEncoder
}
