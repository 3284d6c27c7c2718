package canon

import (
	"crypto/sha256"
	"fmt"

	"github.com/toolprobe/toolprobe/internal/syntax/jsonvalue"
	"github.com/toolprobe/toolprobe/internal/syntax/source"
)

// UnreadTargets is the keyword of the note that stands for what the references in unread keywords lead to.
const UnreadTargets = "$ref in an unread keyword"

// noteUnreadTargets keeps two unread keywords from passing for equal by their text, when they refer to schemas that differ.
func (r *reader) noteUnreadTargets() {
	var targets map[*source.Node]*Schema
	for _, entry := range r.read {
		s := entry.schema
		if s.Unread == nil {
			continue
		}
		if targets == nil {
			targets = make(map[*source.Node]*Schema, len(r.references))
			for _, ref := range r.references {
				targets[ref.member] = beforeAllowNull(ref.from).Ref
			}
		}
		digest, seen := sha256.New(), map[*Schema]bool{}
		var visit func(n *source.Node)
		visit = func(n *source.Node) {
			if target := targets[n]; target != nil && !seen[target] {
				seen[target] = true
				fmt.Fprint(digest, Fingerprint(target))
				visit(target.Source)
			}
			for _, child := range n.Each {
				visit(child)
			}
		}
		for _, note := range s.Unread {
			fmt.Fprint(digest, note.Keyword, jsonvalue.String(note.Value))
			visit(s.Source.Get(note.Keyword))
		}
		if len(seen) > 0 {
			s.Unread = append(s.Unread, Note{UnreadTargets, fmt.Sprintf("%x", digest.Sum(nil))})
		}
	}
}
