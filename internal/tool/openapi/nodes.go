package openapi

import (
	"slices"

	"github.com/toolprobe/toolprobe/internal/syntax/source"
)

// Each of these makes a member that stands where another node does. None changes what it is given.

func mappingAt(at *source.Node, key string, members ...source.Node) source.Node {
	n := at.StandIn(key, source.Mapping)
	n.SetItems(members)
	return n
}

func listAt(at *source.Node, key string, items ...source.Node) source.Node {
	n := at.StandIn(key, source.List)
	n.SetItems(items)
	return n
}

func textAt(at *source.Node, key, text string) source.Node {
	n := at.StandIn(key, source.String)
	n.Text = text
	return n
}

func flagAt(at *source.Node, key string, value bool) source.Node {
	n := at.StandIn(key, source.Bool)
	n.Text = map[bool]string{true: "true", false: "false"}[value]
	return n
}

// without returns a mapping that lacks some members.
func without(n *source.Node, keys ...string) source.Node {
	rest := *n
	rest.Remove(func(m source.Node) bool { return slices.Contains(keys, m.Key) })
	return rest
}

// with returns a mapping that has a member, in place of any other of its key.
func with(n *source.Node, member source.Node) source.Node {
	changed := without(n, member.Key)
	changed.Add(member)
	return changed
}

func isTrue(n *source.Node) bool {
	flag, _ := n.Boolean()
	return flag
}
