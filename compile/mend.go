package compile

import (
	"strings"

	"github.com/toolprobe/toolprobe/internal/jsonschema/canon"
	"github.com/toolprobe/toolprobe/internal/syntax/source"
)

// asMeant returns a tool list's schema without the slips of serialisers, whose meaning is evident: a null or an
// empty list for what is not there, and JSON inside a string. It returns nil for a schema that says nothing.
func asMeant(root *source.Node) *source.Node {
	if root.Is(source.String) && strings.HasPrefix(strings.TrimSpace(root.Text), "{") {
		if parsed, err := source.Parse("schema.json", []byte(root.Text)); err == nil && parsed.Is(source.Mapping) {
			parsed.PlaceAt(root.Pos)
			root = parsed
		}
	}
	if isVoid(root) {
		return nil
	}
	return withoutVoids(root)
}

func isVoid(n *source.Node) bool {
	return n.Absent() || (n.Kind == source.List && n.Len() == 0) || (n.Kind == source.String && n.Text == "")
}

func withoutVoids(schema *source.Node) *source.Node {
	if !schema.Is(source.Mapping) {
		return schema
	}
	mended := *schema
	mended.SetItems(nil)
	for _, member := range schema.Items() {
		holding := canon.Holds(member.Key)
		takesNull := member.Key == "const" || member.Key == "default" || !canon.IsKeyword(member.Key)
		switch {
		case (member.Kind == source.Null && !takesNull) || (holding == canon.SchemaMap && isVoid(&member)):
			continue
		case holding == canon.OneSchema && member.Kind != source.List:
			member = *withoutVoids(&member)
		case holding != canon.NoSchema:
			children := make([]source.Node, member.Len())
			for i, child := range member.Each {
				children[i] = *withoutVoids(child)
			}
			member.SetItems(children)
		}
		mended.Add(member)
	}
	return &mended
}
