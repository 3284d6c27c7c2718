package canon

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/toolprobe/toolprobe/internal/syntax/jsonvalue"
)

// Digests condenses schemas, and remembers their parts. Its zero value is ready, for one goroutine at a time.
type Digests struct{ acyclic map[*Schema]string }

// Of returns a short text that two schemas share only if they accept the same values. It stays the same
// when annotations change, when a definition is renamed, and when a part without recursion becomes one.
// Stored ids hold it, so the recipe may not change.
func (d *Digests) Of(s *Schema) string {
	if d.acyclic == nil {
		d.acyclic = map[*Schema]string{}
	}
	walk := digestWalk{acyclic: d.acyclic, entered: map[*Schema]string{}, labels: map[*Schema]int{}}
	digest, _ := walk.digest(s)
	return digest
}

type digestWalk struct {
	acyclic map[*Schema]string
	// entered holds "" for a schema that is being digested, and afterwards the digest of one that leads to a cycle.
	entered map[*Schema]string
	// labels numbers the schemas that cycles return to.
	labels map[*Schema]int
}

func (w *digestWalk) digest(s *Schema) (digest string, cyclic bool) {
	for s.IsOnlyRef() {
		s = s.Ref
	}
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
	own, children := splitOffChildren(s, Meaning)
	text := jsonvalue.Append(nil, own)
	for _, child := range children {
		inner, leadsBack := w.digest(child.Schema)
		text, cyclic = fmt.Appendf(text, " %s %s", child.Name, inner), cyclic || leadsBack
	}
	digest = fmt.Sprintf("%.16x", sha256.Sum256(fmt.Append(text, " ", w.labels[s])))
	if cyclic {
		w.entered[s] = digest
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
