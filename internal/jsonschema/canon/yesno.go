package canon

import (
	"slices"

	"github.com/toolprobe/toolprobe/internal/syntax/jsonvalue"
	"github.com/toolprobe/toolprobe/internal/syntax/source"
)

// ValueFor reads a value that is meant to fit s, which may be nil. An unquoted
// yes, no, on or off is a boolean where s takes a boolean and not that word.
func ValueFor(n *source.Node, s *Schema) any {
	if s == nil || !holdsYesNo(n) {
		return n.Value()
	}
	return valueFor(n, []*Schema{s})
}

func holdsYesNo(n *source.Node) bool {
	if _, ok := n.Boolean(); ok && n.Kind == source.String {
		return true
	}
	for _, item := range n.Each {
		if holdsYesNo(item) {
			return true
		}
	}
	return false
}

func valueFor(n *source.Node, schemas []*Schema) any {
	schemas = InPlace(schemas...)
	below := func(pick func(*Schema) *Schema) []*Schema {
		var children []*Schema
		for _, s := range schemas {
			if child := pick(s); child != nil {
				children = append(children, child)
			}
		}
		return children
	}
	switch n.Kind {
	case source.Mapping:
		object := map[string]any{}
		for _, member := range n.Each {
			object[member.Key] = valueFor(member, below(func(s *Schema) *Schema { return s.ForKey(member.Key) }))
		}
		return object
	case source.List:
		list := make([]any, n.Len())
		for i, item := range n.Each {
			list[i] = valueFor(item, below(func(s *Schema) *Schema { return s.ForIndex(i) }))
		}
		return list
	}
	flag, isFlag := n.Boolean()
	names := func(v any) func(*Schema) bool {
		return func(s *Schema) bool {
			return s.Types.Has(TypeOf(v)) && s.Enum == nil || s.Types.OrAny().Has(TypeOf(v)) && jsonvalue.Contains(s.Enum, v)
		}
	}
	if isFlag && slices.ContainsFunc(schemas, names(flag)) && !slices.ContainsFunc(schemas, names(n.Text)) {
		return flag
	}
	return n.Value()
}

func (r *reader) noticeYesNo(s *Schema, value *source.Node) {
	if holdsYesNo(value) && !slices.Contains(r.yesNo[max(len(r.yesNo)-1, 0):], s) {
		r.yesNo = append(r.yesNo, s)
	}
}

// settleYesNo reads the values of s again, now that its references are resolved.
func settleYesNo(s *Schema) {
	if own := beforeAllowNull(s); own.Enum != nil {
		unlisted := *own
		unlisted.Enum = nil
		written := s.Source.Get("enum")
		if constant := s.Source.Get("const"); constant != nil {
			written = source.NewList(constant.Pos, *constant)
		}
		for _, item := range written.Each {
			if i := slices.IndexFunc(own.Enum, func(v any) bool { return jsonvalue.Equal(v, item.Value()) }); i >= 0 {
				own.Enum[i] = ValueFor(item, &unlisted)
			}
		}
		own.Enum = jsonvalue.Distinct(own.Enum)
	}
	for i, note := range s.Notes {
		switch note.Keyword {
		case "default", "example":
			s.Notes[i].Value = ValueFor(s.Source.Get(note.Keyword), s)
		case "examples":
			s.Notes[i].Value = ValueFor(s.Source.Get(note.Keyword), &Schema{Items: s})
		}
	}
}
