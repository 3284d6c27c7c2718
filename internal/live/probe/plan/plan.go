// Package plan derives calls from a tool's arguments: valid ones that cover the schema, and invalid ones
// that each break one constraint.
//
// It builds no value itself. A walk lists the parts of a call (site.go), and wishes for each of them are
// written as schemas (wishes.go, constraints.go). The engine finds a value for the part alone (nearby.go), or a
// whole call where that does not do. The part is then grafted onto a base, so that the two differ in as little
// as possible (build.go). To break a constraint, a call must fit a copy of the schema that lacks it (loosen.go,
// narrow.go), and miss the schema itself. Further calls put those parts together (combine.go, relate.go, nest.go),
// or write a call in another way (forms.go). All of that work is counted, and ends at a limit (steps.go).
//
// The validator confirms every call, and none has an invented address that could lead anywhere (addresses.go).
package plan

import (
	"cmp"
	"iter"
	"slices"

	"github.com/toolprobe/toolprobe/internal/jsonschema/canon"
	"github.com/toolprobe/toolprobe/internal/jsonschema/shape"
	"github.com/toolprobe/toolprobe/internal/jsonschema/subset"
	"github.com/toolprobe/toolprobe/internal/jsonschema/validate"
	"github.com/toolprobe/toolprobe/internal/syntax/jsonvalue"
	"github.com/toolprobe/toolprobe/internal/tool/facts"
	"github.com/toolprobe/toolprobe/internal/tool/model"
)

// A Call is the arguments of one call, as an object.
type Call struct {
	Args any
	// Breaks is nil for a valid call.
	Breaks *Constraint
	Form   Form
}

// A Plan holds what is to be tried on one tool, for one goroutine at a time. Calls are built when they are asked for.
type Plan struct {
	Constraints []*Constraint
	// Base is the valid call that the others start from. Where it is nil, Obstacle says why.
	Base     any
	Obstacle string
	// IsCut is set when the arguments have more than [MaxSites] parts.
	IsCut bool
	// IsSpent is set once something was left out for want of steps, of which there are MaxSteps.
	IsSpent  bool
	MaxSteps int
	// Unlisted counts the enum values that were left out for their number.
	Unlisted int
	// Unbuilt counts the valid calls that may exist and could not be built, of those asked for so far.
	Unbuilt int

	args     *canon.Schema
	root     *shape.Place
	examples []any
	usual    []any
	sites    []*site
	aims     []*aim

	views      shape.Views
	solver     subset.Solver
	validator  validate.Validator
	textWishes []wish
	known      map[constraintKey]*Constraint
	apart      map[*shape.Variant]bool
	ranks      map[rankKey]int
	given      map[string]bool
	holders    map[holderKey]any
	// steps counts the work beside the solver's and the validator's, which is in checks.
	steps, checks int
	// width is the most properties of an object.
	width int
}

// New plans the calls of a tool, of which no more than maxCalls will be sent.
func New(tool *model.Tool, maxCalls int) *Plan {
	p := &Plan{
		args: canon.All(ofType(canon.Object), tool.Args()), views: shape.Views{SplitsOnTags: true}, textWishes: textWishes(),
		known: map[constraintKey]*Constraint{}, ranks: map[rankKey]int{}, given: map[string]bool{},
		holders: map[holderKey]any{}, apart: map[*shape.Variant]bool{}, MaxSteps: stepsFor(maxCalls),
	}
	p.validator.Work = &p.checks
	p.root = p.views.Of(p.args)
	for _, s := range p.args.Reachable() {
		p.noteGiven(slices.Concat(s.Examples(), s.Enum, jsonvalue.Strings(s.Required)))
		p.width = max(p.width, len(s.Properties))
		for _, property := range s.Properties {
			p.given[property.Name] = true
		}
	}
	for _, example := range tool.ExampleCalls {
		if p.fits(example.Args, p.args) {
			p.examples = append(p.examples, example.Args)
		}
	}
	p.noteGiven(p.examples)
	p.sites = p.walk(&site{place: p.root, path: facts.OfTool(tool.Name).Key("args")})
	for _, s := range p.sites {
		for _, v := range s.place.Variants() {
			p.addValid(s, v)
		}
		p.addInvalid(s)
	}
	// Each part has its turn before any has a second one, so a cap on calls leaves none out.
	slices.SortStableFunc(p.aims, func(a, b *aim) int { return cmp.Compare(a.rank, b.rank) })
	if len(p.examples) > 0 {
		p.Base = p.examples[0]
	} else if p.Base, p.Obstacle = p.find(p.args); p.Obstacle == impliedObstacle {
		p.Obstacle = "its schema allows no call"
	}
	return p
}

// Starts yields valid calls that may serve as a base, the most promising first.
func (p *Plan) Starts() iter.Seq[Call] {
	return func(yield func(Call) bool) {
		for _, args := range append(slices.Clip(p.examples), p.Base) {
			if !yield(Call{Args: args}) {
				return
			}
		}
		// Where more parts do not help, one that is there already is likely to be the trouble.
		isInBase := func(a *aim) bool {
			_, isThere := At(p.Base, a.tokens)
			return isValid(a) && isThere
		}
		isNew := func(a *aim) bool { return isValid(a) && !isInBase(a) }
		_ = yield(Call{Args: p.Filled(p.Base)}) && p.vary(p.Base, isInBase, yield) && p.vary(p.Base, isNew, yield)
	}
}

func isValid(a *aim) bool { return a.breaks == nil }

func isFirst(a *aim) bool { return a.rank == 0 }

// Calls yields the calls that cover the schema, as changes of base. The same call may come more than once.
func (p *Plan) Calls(base any) iter.Seq[Call] {
	return func(yield func(Call) bool) {
		full := p.Filled(base)
		for _, args := range append(slices.Clip(p.examples), base, full) {
			if !yield(Call{Args: args}) {
				return
			}
		}
		_ = p.vary(base, isFirst, yield) &&
			p.nest(base, yield) &&
			p.vary(base, func(a *aim) bool { return !isFirst(a) }, yield) &&
			p.bare(yield) &&
			pointed(base, yield) &&
			pointed(full, yield) &&
			p.vary(full, func(a *aim) bool { return isValid(a) || isFirst(a) }, yield) &&
			p.second(full, yield) &&
			yield(p.atBounds(full, -1)) &&
			yield(p.atBounds(full, 1)) &&
			p.relate(base, yield) &&
			p.pair(base, yield)
	}
}

func (p *Plan) vary(base any, isWanted func(*aim) bool, yield func(Call) bool) bool {
	for _, a := range p.aims {
		if isWanted(a) && !p.runsOut() && p.build(a) && !yield(Call{Args: p.from(base, a), Breaks: a.breaks}) {
			return false
		}
	}
	return true
}

// Filled returns base with as many optional parts as go together. It does not follow recursion, which grows too fast.
func (p *Plan) Filled(base any) any {
	const mostAdded = 100 // Each change of this call costs as much as the call is large.
	added := 0
	for _, a := range p.aims {
		if a.rank > 0 || added == mostAdded || p.runsOut() {
			break
		}
		if _, isThere := At(base, a.tokens); isThere || !isValid(a) || a.site.isRepeat() || !p.build(a) {
			continue
		}
		if larger := p.from(base, a); includes(larger, base) {
			base, added = larger, added+1
		}
	}
	return base
}

// IsUsual reports whether a call has only the values of an example call, or the typical ones.
func (p *Plan) IsUsual(args any) bool {
	if p.usual == nil {
		p.usual = append(slices.Clip(p.examples), p.Filled(p.Base))
	}
	return slices.ContainsFunc(p.usual, func(usual any) bool { return includes(usual, args) })
}

// includes reports whether a call has all parts of another.
func includes(larger, smaller any) bool {
	hasAll := true
	EachPart(smaller, func(tokens []string, part any) {
		other, isThere := At(larger, tokens)
		isHolder := canon.TypeOf(part).Has(canon.Object | canon.Array)
		hasAll = hasAll && isThere && (isHolder || jsonvalue.Equal(part, other))
	})
	return hasAll
}

// Allows reports whether a call may be sent: it is valid, or breaks its constraint alone, and invents no address.
func (p *Plan) Allows(call Call) bool {
	if call.Breaks == nil {
		return p.maySend(call.Args, p.args)
	}
	c := call.Breaks
	if p.maySend(call.Args, c.alone) {
		return true
	}
	if c.inAnyItem == nil && c.site.innermostItem() != nil {
		c.inAnyItem = p.breaking(loosening{Constraint: c, inAnyItem: true}, p.args, 0)
	}
	return c.inAnyItem != nil && p.maySend(call.Args, c.inAnyItem)
}

// An Optional is a property that a call may leave out.
type Optional struct {
	Tokens []string
	Path   facts.Path
}

// Optionals lists them, the shallowest first.
func (p *Plan) Optionals() (optionals []Optional) {
	for _, a := range p.aims {
		if a.isOmission {
			optionals = append(optionals, Optional{a.tokens, a.site.path.Name(a.tokens[len(a.tokens)-1])})
		}
	}
	slices.SortStableFunc(optionals, func(a, b Optional) int { return len(a.Tokens) - len(b.Tokens) })
	return optionals
}

// Locate returns the path in the contract of a part of a call, and the schema that is written there, or nil.
// Both are those of the nearest part around it that the contract speaks of.
func (p *Plan) Locate(tokens []string) (facts.Path, *canon.Schema) {
	nearest := p.sites[0]
	for _, s := range p.sites {
		if len(s.tokens) > len(nearest.tokens) && len(s.tokens) <= len(tokens) && slices.Equal(s.tokens, tokens[:len(s.tokens)]) {
			nearest = s
		}
	}
	for _, schema := range slices.Concat(nearest.place.Sure, nearest.place.Conditional) {
		if schema.Source != nil {
			return nearest.path, schema
		}
	}
	return nearest.path, nil
}

// InOrder returns a call ready for output, with its keys in the order of the contract.
func (p *Plan) InOrder(args any) any { return p.root.InOrder(args, &p.validator) }
