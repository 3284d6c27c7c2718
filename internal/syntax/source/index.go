package source

// An Index follows many pointers through the same wide mappings. Its zero value is ready, for one goroutine at a time.
type Index struct{ members map[*Node]map[string]*Node }

// Step is [Node.Step].
func (index *Index) Step(n *Node, token string) *Node {
	const fewMembers = 32
	if !n.Is(Mapping) || n.Len() <= fewMembers {
		return n.Step(token)
	}
	if index.members == nil {
		index.members = map[*Node]map[string]*Node{}
	}
	if index.members[n] == nil {
		index.members[n] = make(map[string]*Node, n.Len())
		for _, member := range n.Each {
			index.members[n][member.Key] = member
		}
	}
	return index.members[n][token]
}
