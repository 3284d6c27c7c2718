// Package source reads YAML or JSON into a tree that keeps key order, exact
// numbers and the position of every key and value. It enforces the limits on
// input, so later stages may trust the size of a tree.
package source

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"

	"github.com/toolprobe/toolprobe/internal/syntax/jsonvalue"
	"github.com/toolprobe/toolprobe/schema/diag"
)

// Kind is the JSON type of a node.
type Kind uint8

// The kinds of node.
const (
	Null Kind = iota
	Bool
	Number
	String
	List
	Mapping
)

// String names the kind with its article, for messages.
func (k Kind) String() string {
	return [...]string{"null", "a boolean", "a number", "a string", "a list", "a mapping"}[k]
}

// A Node is one value. A nil *Node is an absent one, and its methods are safe to call.
type Node struct {
	Kind Kind
	// Unquoted marks a plain YAML scalar, whose type may depend on where it stands.
	Unquoted bool
	// KeyWidth and Width are those of the key and the value as written, or zero for one that is not on one line.
	// They include an anchor and a tag. A value that an alias supplies has the position and width of its anchor.
	KeyWidth uint16
	Width    int32
	Pos      Pos
	// Key and KeyPos are set on the members of a mapping.
	KeyPos Pos
	Key    string
	// Text is a scalar's content. Numbers are spelt by [jsonvalue.Number].
	Text string

	// A list or a mapping has one of these.
	items []Node
	fold  *fold
}

// Items returns a list's elements or a mapping's members, in the order written. To change one, change a copy.
func (n *Node) Items() []Node {
	if n.fold != nil {
		return n.fold.items()
	}
	return n.items
}

// Len counts the items.
func (n *Node) Len() int {
	if n.fold != nil {
		return len(n.fold.keys)
	}
	return len(n.items)
}

// SetItems is for a node that code has made or copied.
func (n *Node) SetItems(items []Node) { n.items, n.fold = items, nil }

// Add appends to the items of a node that code has made or copied.
func (n *Node) Add(items ...Node) { n.SetItems(append(n.Items(), items...)) }

// Remove drops items from a node that code has made or copied. The original keeps them.
func (n *Node) Remove(isGone func(item Node) bool) {
	n.SetItems(slices.DeleteFunc(slices.Clone(n.Items()), isGone))
}

// NewList returns a list that stands at a position.
func NewList(at Pos, items ...Node) *Node { return &Node{Kind: List, Pos: at, items: items} }

// NewMapping returns a mapping that stands at a position.
func NewMapping(at Pos, members ...Node) *Node { return &Node{Kind: Mapping, Pos: at, items: members} }

// Is reports whether n is present and of the given kind.
func (n *Node) Is(kind Kind) bool {
	return n != nil && n.Kind == kind
}

// Absent reports whether n is missing or null.
func (n *Node) Absent() bool {
	return n == nil || n.Kind == Null
}

// Get returns the member of a mapping, or nil.
func (n *Node) Get(key string) *Node {
	if !n.Is(Mapping) || (n.fold != nil && !slices.Contains(n.fold.keys, key)) {
		return nil
	}
	members := n.Items()
	for i := range members {
		if members[i].Key == key {
			return &members[i]
		}
	}
	return nil
}

// Step follows one token of a JSON Pointer.
func (n *Node) Step(token string) *Node {
	if !n.Is(List) {
		return n.Get(token)
	}
	i, err := strconv.Atoi(token)
	if err != nil || i < 0 || i >= n.Len() {
		return nil
	}
	return &n.Items()[i]
}

// Item returns the first element of a list that is this text, or nil.
func (n *Node) Item(text string) *Node {
	for _, item := range n.Each {
		if item.Text == text {
			return item
		}
	}
	return nil
}

// Each yields the elements of a list or the members of a mapping.
func (n *Node) Each(yield func(int, *Node) bool) {
	if n == nil {
		return
	}
	items := n.Items()
	for i := range items {
		if !yield(i, &items[i]) {
			return
		}
	}
}

// Keys returns a mapping's keys in the order written.
func (n *Node) Keys() []string {
	if !n.Is(Mapping) {
		return nil
	}
	keys := make([]string, n.Len())
	for i, member := range n.Each {
		keys[i] = member.Key
	}
	return keys
}

// StandIn returns an empty member that stands where n does, for a reader that makes nodes of its own.
func (n *Node) StandIn(key string, kind Kind) Node {
	member := *n
	member.Key, member.Kind, member.Text, member.Unquoted = key, kind, "", false
	member.SetItems(nil)
	return member
}

// Renamed returns n under another key, in the same place.
func (n *Node) Renamed(key string) Node {
	member := *n
	member.Key = key
	return member
}

// PlaceAt moves n and all inside it to one position, as for a document that a string holds.
func (n *Node) PlaceAt(at Pos) {
	n.Pos, n.KeyPos, n.Width, n.KeyWidth = at, at, 0, 0
	for _, item := range n.Each {
		item.PlaceAt(at)
	}
}

// Str returns the content of a string, and "" for any other node.
func (n *Node) Str() string {
	if !n.Is(String) {
		return ""
	}
	return n.Text
}

// Boolean reads n where only a boolean fits, so YAML 1.1's yes, no, on and off count.
func (n *Node) Boolean() (value, ok bool) {
	if n.Is(Bool) {
		return n.Text == "true", true
	}
	if n.Is(String) && n.Unquoted {
		switch n.Text {
		case "yes", "Yes", "YES", "on", "On", "ON":
			return true, true
		case "no", "No", "NO", "off", "Off", "OFF":
			return false, true
		}
	}
	return false, false
}

// Flag is [Node.Boolean] for an optional field: nil when n is no boolean.
func (n *Node) Flag() *bool {
	if value, ok := n.Boolean(); ok {
		return &value
	}
	return nil
}

// WrittenLike reports whether both nodes have the same content in the same order, wherever they stand.
func (n *Node) WrittenLike(other *Node) bool {
	if n.Kind != other.Kind || n.Unquoted != other.Unquoted || n.Text != other.Text || n.Len() != other.Len() {
		return false
	}
	if n.fold != nil && other.fold != nil && n.fold.text == other.fold.text {
		return true
	}
	others := other.Items()
	for i, item := range n.Each {
		if item.Key != others[i].Key || !item.WrittenLike(&others[i]) {
			return false
		}
	}
	return true
}

// Outline returns a scalar's text, or the keys and the scalars directly inside n. It
// identifies a fault in n without the descriptions and schemas that stand deeper.
func (n *Node) Outline() string {
	if n == nil {
		return ""
	}
	texts := []string{n.Text}
	for _, item := range n.Each {
		if n.Kind == Mapping {
			texts = append(texts, item.Key)
		} else {
			texts = append(texts, item.Text)
		}
	}
	return jsonvalue.String(jsonvalue.Strings(texts))
}

// Value returns n as a JSON value.
func (n *Node) Value() any {
	switch {
	case n.Is(List):
		list := make([]any, n.Len())
		for i, item := range n.Each {
			list[i] = item.Value()
		}
		return list
	case n.Is(Mapping):
		object := make(map[string]any, n.Len())
		for _, member := range n.Each {
			object[member.Key] = member.Value()
		}
		return object
	case n.Is(String):
		return n.Text
	case n.Is(Number):
		return json.Number(n.Text)
	case n.Is(Bool):
		return n.Text == "true"
	}
	return nil
}

// Ordered is like Value, but keeps the order of keys for output.
func (n *Node) Ordered() any {
	switch {
	case n.Is(List):
		list := make([]any, n.Len())
		for i, item := range n.Each {
			list[i] = item.Ordered()
		}
		return list
	case n.Is(Mapping):
		object := make(jsonvalue.Object, 0, n.Len())
		for _, member := range n.Each {
			object.Add(member.Key, member.Ordered())
		}
		return object
	}
	return n.Value()
}

// Errorf returns an error that points into a file.
func Errorf(file string, at Pos, format string, args ...any) error {
	return &diag.Error{Position: at.In(file), Cause: fmt.Sprintf(format, args...)}
}

// checkKeys refuses a repeated key, which would lose one of its two values.
func checkKeys(file string, members []Node) error {
	const scanUpTo = 16
	repeated := func(first, again *Node) error {
		return Errorf(file, again.KeyPos, "key %q is repeated; it first appears on line %d", again.Key, first.KeyPos.Line)
	}
	if len(members) <= scanUpTo {
		for i := range members {
			for j := range i {
				if members[i].Key == members[j].Key {
					return repeated(&members[j], &members[i])
				}
			}
		}
		return nil
	}
	seen := make(map[string]*Node, len(members))
	for i := range members {
		if first, ok := seen[members[i].Key]; ok {
			return repeated(first, &members[i])
		}
		seen[members[i].Key] = &members[i]
	}
	return nil
}
