package lint

import (
	"cmp"
	"slices"

	"github.com/toolprobe/toolprobe/internal/jsonschema/canon"
	"github.com/toolprobe/toolprobe/internal/syntax/jsonvalue"
)

// checkBranchesAreTyped finds a union with a branch that declares properties, but lets any other value pass.
// schema is that of a property or an item, since a definition or a part may get its type from where it is used.
func (p *pass) checkBranchesAreTyped(s side, schema *canon.Schema, path []string) {
	if schema.Types != 0 || !schema.Combines() {
		return
	}
	var named canon.Types
	var untyped *canon.Schema
	for _, v := range p.views.Of(schema).Variants() {
		if i := slices.IndexFunc(v.Branches, declaresProperties); v.Types == canon.AnyType && i >= 0 {
			untyped = cmp.Or(untyped, v.Branches[i])
		} else {
			named |= v.Types
		}
	}
	if untyped == nil || isInsidePart(path) {
		return
	}
	for _, stray := range []any{jsonvalue.Int(42), "text", true} {
		if accepted, _ := p.validator.Accepts(schema, stray); accepted && !named.Has(canon.TypeOf(stray)) {
			const format = "a branch of this union has properties but no 'type: object', so %s is accepted"
			f := p.reportIn(s, untypedBranch, path, schema.Source.Span(), format, jsonvalue.String(stray))
			p.offerObjectType(f, untyped)
			return
		}
	}
}

func declaresProperties(s *canon.Schema) bool {
	return len(s.Properties) > 0 || (s.Ref != nil && declaresProperties(s.Ref)) ||
		slices.ContainsFunc(s.AllOf, declaresProperties)
}

// isInsidePart holds where a schema may only add to another one for the same value, which has the type.
func isInsidePart(path []string) bool {
	for i := 0; i < len(path); i++ {
		if slices.Contains([]string{"allOf", "then", "else", "dependentSchemas"}, path[i]) {
			return true
		}
		if canon.Holds(path[i]).Several() {
			i++ // A name, which is no keyword.
		}
	}
	return false
}
