package probe

import (
	"slices"

	"github.com/toolprobe/toolprobe/internal/jsonschema/canon"
	"github.com/toolprobe/toolprobe/internal/jsonschema/sample"
	"github.com/toolprobe/toolprobe/internal/live/probe/plan"
	"github.com/toolprobe/toolprobe/internal/syntax/jsonvalue"
	"github.com/toolprobe/toolprobe/internal/syntax/spell"
	"github.com/toolprobe/toolprobe/internal/tool/finding"
	"github.com/toolprobe/toolprobe/schema/diag"
)

// examine sends a call, and makes a finding of each new fault.
func (r *run) examine(call plan.Call) {
	o := r.send(call)
	if call.Breaks != nil && o.wasSent {
		r.result.Covered[call.Breaks] = true
	}
	if o.isExamined {
		return
	}
	o.isExamined = true
	for _, f := range o.faults {
		isOfValidCall := f.isFatal() && call.Breaks == nil // Only its smallest call tells it from others.
		if !isOfValidCall && r.count(f) {
			continue
		}
		witness, f := r.shrink(call, f)
		if isOfValidCall {
			f = r.attribute(f, call, witness)
		} else if f.isFatal() {
			r.isFatal[call.Breaks] = true
		}
		if !r.count(f) {
			r.record(f, &witness)
		}
	}
}

// shrink returns the smallest call that was seen to have a fault, and the fault as that call has it.
func (r *run) shrink(call plan.Call, f fault) (plan.Call, fault) {
	id := f.id()
	shows := func(smaller plan.Call) bool {
		faults := r.send(smaller).faults
		i := slices.IndexFunc(faults, func(other fault) bool { return other.id() == id })
		if i >= 0 {
			f = faults[i]
		}
		return i >= 0
	}
	if base := (plan.Call{Args: r.base}); call.Breaks == nil && shows(base) {
		call = base
	}
	smallest := r.plan.Shrink(call, r.full, shows)
	return smallest, f
}

// A difference is a part in which a call departs from the base.
type difference struct {
	tokens    []string
	value     any
	isMissing bool
}

func (d difference) isIn(args any) bool {
	part, isThere := plan.At(args, d.tokens)
	return isThere != d.isMissing && jsonvalue.Equal(part, d.value)
}

// changed returns the innermost parts of a call that the base does not have.
func (r *run) changed(args any) (found []difference) {
	plan.EachPart(args, func(tokens []string, part any) {
		object, _ := part.(map[string]any)
		list, _ := part.([]any)
		if d := (difference{tokens: tokens, value: part}); len(object)+len(list) == 0 && !d.isIn(r.base) {
			found = append(found, d)
		}
	})
	return found
}

// dropped returns the outermost parts of the base that a call lacks.
func (r *run) dropped(args any) (found []difference) {
	plan.EachPart(r.base, func(tokens []string, _ any) {
		_, hasHolder := plan.At(args, tokens[:len(tokens)-1])
		if d := (difference{tokens: tokens, isMissing: true}); hasHolder && d.isIn(args) {
			found = append(found, d)
		}
	})
	return found
}

// attribute names a crash or a hang after the parts in which its witness departs from the base.
func (r *run) attribute(f fault, call, witness plan.Call) fault {
	// Shrinking drops what does not matter too, so what is missing is taken from the call as it was.
	changed, dropped := r.changed(witness.Args), r.dropped(call.Args)
	blamed := changed
	if changed == nil && !r.send(plan.Call{Args: r.base}).isFatal() {
		blamed = dropped
	}
	if blamed != nil {
		r.causes = append(r.causes, slices.Concat(changed, dropped))
	}
	var paths []string
	for _, d := range slices.Backward(blamed) {
		path, schema := r.plan.Locate(d.tokens)
		if f.path = path; schema != nil {
			f.span = schema.Source.Span()
		}
		kind := canon.TypeOf(d.value).String()
		if d.isMissing {
			kind = "missing"
		}
		paths = append(paths, path.String()+" "+kind)
	}
	if changed == nil && len(blamed) == 1 {
		f.message += " that leaves this out"
	}
	f.identity = slices.Compact(slices.Sorted(slices.Values(paths)))
	return f
}

// repeatsFatal reports whether a call has all that it took to crash or hang the server before.
func (r *run) repeatsFatal(call plan.Call) bool {
	if call.Breaks != nil {
		return r.isFatal[call.Breaks]
	}
	return slices.ContainsFunc(r.causes, func(cause []difference) bool {
		return !slices.ContainsFunc(cause, func(d difference) bool { return !d.isIn(call.Args) })
	})
}

// count adds a call to the finding of its fault, and reports whether there is one.
func (r *run) count(f fault) bool {
	known := r.drafts[f.id()]
	if known != nil {
		known.Count++
	}
	return known != nil
}

// record makes a finding. The witness is nil where no call is known to show the fault.
func (r *run) record(f fault, witness *plan.Call) {
	if f.span.Line == 0 {
		f.span = r.tool.Source.SpanOf("name")
	}
	d := &finding.Draft{
		Rule: f.rule, Span: r.contract.Span(f.span), Identity: f.identity, Message: f.message, Details: f.details, Count: 1,
	}
	d.Path = f.path
	if witness != nil {
		d.Proof = &diag.Witness{Side: diag.SideArgs, Value: jsonvalue.Append(nil, r.plan.InOrder(witness.Args))}
		d.Witness, d.WasSent = r.brief(*witness), true
	}
	r.drafts[f.id()], r.order = d, append(r.order, d)
}

func (r *run) recordNeeded(optional plan.Optional, with, without plan.Call) {
	name := spell.Quote(optional.Tokens[len(optional.Tokens)-1])
	f := fault{
		rule: neededOptional, path: optional.Path, message: name + " is optional, but no call succeeded without it",
		details: []string{"with it, the same call succeeds: " + r.brief(with)},
	}
	if _, schema := r.plan.Locate(optional.Tokens); schema != nil {
		f.span = schema.Source.Span()
	}
	if !r.count(f) {
		r.record(f, &without)
	}
}

func (r *run) brief(call plan.Call) string { return sample.Abridge(r.plan.InOrder(call.Args), nil) }
