package source

import (
	"sync"
	"weak"
)

// A fold is a mapping of JSON that is kept as its text, and parsed again when its members are wanted. Nodes take
// several times the memory of their text, and the collector's time too, while most of a long list is wanted once at most.
//
// All nodes of a fold are in one allocation, which a pointer to any of them keeps alive.
// So they are the same nodes for as long as anyone could tell.
type fold struct {
	text string
	pos  Pos
	// keys are those of its members, and values counts its nodes.
	keys   []string
	values int

	mu     sync.Mutex
	parsed weak.Pointer[Node]
}

// folded reads the mapping that comes next, and keeps only its text.
func (p *jsonParser) folded(node *Node, depth int) error {
	if p.scratch == nil {
		p.scratch = make([]Node, spareNodes)
	}
	start, earlier, spare, keys := p.offset, p.values, p.spare, p.foldUnder
	p.spare, p.foldUnder = p.scratch, nil
	err := p.value(node, depth)
	p.spare, p.foldUnder = spare, keys
	node.fold = &fold{text: p.text[start:p.offset], pos: node.Pos, keys: node.Keys(), values: p.values - earlier}
	node.items = nil
	return err
}

func (f *fold) items() []Node {
	f.mu.Lock()
	defer f.mu.Unlock()
	if root := f.parsed.Value(); root != nil {
		return root.items
	}
	nodes := make([]Node, f.values)
	p := idleParser("", f.text, f.pos)
	defer p.release()
	p.spare = nodes[1:]
	_ = p.value(&nodes[0], 0) // This text has been parsed before.
	f.parsed = weak.Make(&nodes[0])
	return nodes[0].items
}
