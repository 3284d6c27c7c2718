// Package partition sorts keys into classes, as they are found to belong together.
package partition

import "cmp"

// A Partition puts keys into classes, each of which is known by its least key. The zero Partition is ready to use.
type Partition struct {
	// lesser maps a key to a lesser one of its class, and firstWith a bond to the first key that had it.
	lesser, firstWith map[string]string
}

// Least returns the key that stands for the class of key.
func (p *Partition) Least(key string) string {
	root := key
	for p.lesser[root] != "" {
		root = p.lesser[root]
	}
	for key != root {
		next := p.lesser[key]
		p.lesser[key], key = root, next
	}
	return root
}

// Join makes one class of those of two keys.
func (p *Partition) Join(a, b string) {
	if p.lesser == nil {
		p.lesser = map[string]string{}
	}
	a, b = p.Least(a), p.Least(b)
	if a != b {
		p.lesser[max(a, b)] = min(a, b)
	}
}

// Bind joins a key to every other that has the same bond.
func (p *Partition) Bind(key, bond string) {
	if p.firstWith == nil {
		p.firstWith = map[string]string{}
	}
	p.firstWith[bond] = cmp.Or(p.firstWith[bond], key)
	p.Join(key, p.firstWith[bond])
}
