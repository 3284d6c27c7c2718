package canon

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/toolprobe/toolprobe/internal/syntax/jsonvalue"
)

// Digests condenses schemas, and remembers their parts. Its zero value is ready, for one goroutine at a time.
type Digests struct {
	acyclic map[*Schema]string
	// A digest of a schema on a cycle depends on where the walk began. So cyclic holds only whole answers,
	// and pieces what each walk would encode again.
	cyclic map[*Schema]string
	pieces map[*Schema]piece
}

type piece struct {
	own      []byte
	children []Property
}

// Of returns a short text that two schemas share only if they accept the same values. It stays the same
// when annotations change, when a definition is renamed, and when a part without recursion becomes one.
// Stored ids hold it, so the recipe may not change.
func (d *Digests) Of(s *Schema) string {
	if d.acyclic == nil {
		d.acyclic, d.cyclic, d.pieces = map[*Schema]string{}, map[*Schema]string{}, map[*Schema]piece{}
	}
	s = s.Resolved()
	if known, ok := d.cyclic[s]; ok {
		return known
	}
	walk := digestWalk{Digests: d, entered: map[*Schema]string{}, labels: map[*Schema]int{}}
	digest, isCyclic := walk.digest(s)
	if isCyclic {
		d.cyclic[s] = digest
	}
	return digest
}

type digestWalk struct {
	*Digests
	// entered holds "" for a schema that is being digested, and afterwards the digest of one that leads to a cycle.
	entered map[*Schema]string
	// labels numbers the schemas that cycles return to.
	labels map[*Schema]int
}

func (w *digestWalk) digest(s *Schema) (digest string, cyclic bool) {
	s = s.Resolved()
	if known, ok := w.acyclic[s]; ok {
		return known, false
	}
	if known, ok := w.entered[s]; ok {
		if known == "" && w.labels[s] == 0 {
			w.labels[s] = len(w.labels) + 1
		}
		return cmp.Or(known, fmt.Sprint("cycle ", w.labels[s])), true
	}
	w.entered[s] = ""
	p, known := w.pieces[s]
	if !known {
		own, children := splitOffChildren(s, Meaning)
		p = piece{slices.Clip(jsonvalue.Append(nil, own)), children}
	}
	text := p.own
	for _, child := range p.children {
		inner, leadsBack := w.digest(child.Schema)
		text, cyclic = fmt.Appendf(text, " %s %s", child.Name, inner), cyclic || leadsBack
	}
	digest = fmt.Sprintf("%.16x", sha256.Sum256(fmt.Append(text, " ", w.labels[s])))
	if cyclic {
		w.entered[s], w.pieces[s] = digest, p
	} else {
		w.acyclic[s] = digest
	}
	return digest, cyclic
}

// splitOffChildren returns the keywords of s with empty subschemas, and the subschemas in a fixed order.
func splitOffChildren(s *Schema, style Style) (own jsonvalue.Object, children []Property) {
	hollow := s.WithChildren(func(edge Edge, child *Schema) *Schema {
		children = append(children, Property{fmt.Sprintf("%s %q", edge.Keyword, edge.Key), child})
		return Anything()
	})
	hollow.Ref, hollow.IsConst = nil, false
	slices.SortFunc(children, func(a, b Property) int { return cmp.Compare(a.Name, b.Name) })
	return Encode(&hollow, style), children
}
