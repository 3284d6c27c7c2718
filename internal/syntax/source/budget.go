package source

import "github.com/toolprobe/toolprobe/internal/syntax/spell"

// The limits on what a [Budget] turns into values.
const (
	// MaxObjects bounds the objects, and the keys of each. As Go's maps they take several times the memory of nodes.
	MaxObjects = 1_000_000
	// MaxItems bounds one list, for which the validator keeps a map in each schema that applies.
	MaxItems = 2_500_000
)

// A Budget bounds the memory of one message, with all the JSON that it holds in strings.
// It is for text that no error may quote. Its zero value is ready.
type Budget struct {
	// Passed words the limit that was passed, or is "".
	Passed          string
	values, objects int
}

// Parse reads strict JSON. It returns nil for anything else, and past a limit.
func (b *Budget) Parse(text string) *Node {
	root, why, _ := parseJSON("", text, &b.values)
	if why.limit != "" {
		b.Passed = why.limit
	}
	return root
}

// Take is [Node.Value], but empties n as it goes, so that the two forms are never in memory whole together.
// Past a limit its result is of no use.
func (b *Budget) Take(n *Node) any {
	switch {
	case n.Is(List) && n.Len() > MaxItems:
		b.Passed = "a list is past the limit of " + spell.Thousands(MaxItems) + " items"
		return nil
	case n.Is(List):
		list := make([]any, n.Len())
		for i, item := range n.Each {
			list[i] = b.Take(item)
		}
		n.SetItems(nil)
		return list
	case !n.Is(Mapping):
		return n.Value()
	}
	if b.objects++; b.objects > MaxObjects || n.Len() > MaxObjects {
		b.Passed = objectLimit
		return nil
	}
	object := make(map[string]any, n.Len())
	for _, member := range n.Each {
		object[member.Key] = b.Take(member)
	}
	n.SetItems(nil)
	return object
}

var objectLimit = "its objects, or the keys of one, are past the limit of " + spell.Thousands(MaxObjects)
