package plan

import (
	"slices"
	"strconv"

	"github.com/toolprobe/toolprobe/internal/jsonschema/canon"
)

// A loosening copies the schemas on the way to a constraint, so that it is dropped at its site and nowhere else.
type loosening struct {
	*Constraint
	// inAnyItem drops it in the items beside those on the way too.
	inAnyItem bool
	// taken holds the only branches that are copied, of the unions that have one.
	taken  map[int][]*canon.Schema
	copies map[step]*canon.Schema
}

// breaking returns a schema for the values that miss s by the constraint alone. s is as for loosen.
func (p *Plan) breaking(l loosening, s *canon.Schema, depth int) *canon.Schema {
	l.copies = map[step]*canon.Schema{}
	if !l.inAnyItem {
		l.taken = p.branchesTo(l.Constraint)
	}
	loosened := l.loosen(s, depth)
	for _, copied := range l.copies {
		p.steps += stepsPerCopy * (1 + len(copied.Properties))
	}
	return canon.All(loosened, canon.Not(s))
}

type step struct {
	schema *canon.Schema
	depth  int
}

// loosen takes a schema that judges the part of a call at the first depth tokens of the site.
func (l loosening) loosen(s *canon.Schema, depth int) *canon.Schema {
	if known := l.copies[step{s, depth}]; known != nil {
		return known
	}
	isChanged, tokens := false, l.site.tokens
	var covering []*canon.Schema
	spread := narrowed(s, l.taken[depth])
	if depth < len(tokens) {
		spread = spreadTo(spread, tokens[depth])
		covering = spread.Naming(tokens[depth])
	}
	copied := spread.WithChildren(func(edge canon.Edge, child *canon.Schema) *canon.Schema {
		loosened := child
		switch {
		case edge.Keyword == "not" || edge.Keyword == "if": // These only ask about a value.
		case edge.InPlace():
			loosened = l.loosen(child, depth)
		case depth == len(tokens):
		case leadsTo(edge, tokens[depth], slices.Contains(covering, child)), l.inAnyItem && edge.Keyword == "items":
			loosened = l.loosen(child, depth+1)
		}
		isChanged = isChanged || loosened != child
		return loosened
	})
	if depth == len(tokens) && (l.parts == nil || slices.Contains(l.parts, s)) {
		l.drop(&copied)
		isChanged = true
	}
	l.copies[step{s, depth}] = s
	if isChanged {
		copied.IndexProperties()
		l.copies[step{s, depth}] = &copied
	}
	return l.copies[step{s, depth}]
}

func leadsTo(edge canon.Edge, token string, isCovering bool) bool {
	switch edge.Keyword {
	case "properties", "prefixItems":
		return edge.Key == token
	case "patternProperties":
		return isCovering
	}
	return edge.Keyword == "unevaluatedProperties" || edge.Keyword == "unevaluatedItems"
}

// spreadTo returns a schema of the same meaning, in which a key or an index does not share its schema with all others.
func spreadTo(s *canon.Schema, token string) *canon.Schema {
	spread := *s
	if s.AdditionalProperties != nil && s.Naming(token) == nil {
		spread.Properties = append(slices.Clip(s.Properties),
			canon.Property{Name: token, Schema: s.AdditionalProperties})
	}
	if index, err := strconv.Atoi(token); err == nil && s.Items != nil && index == len(s.PrefixItems) {
		spread.PrefixItems = append(slices.Clip(s.PrefixItems), s.Items)
	}
	return &spread
}
