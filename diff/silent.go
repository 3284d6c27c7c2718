package diff

import (
	"slices"
	"strings"

	"github.com/toolprobe/toolprobe/internal/jsonschema/canon"
	"github.com/toolprobe/toolprobe/internal/jsonschema/shape"
	"github.com/toolprobe/toolprobe/internal/jsonschema/subset"
	"github.com/toolprobe/toolprobe/internal/syntax/jsonvalue"
	"github.com/toolprobe/toolprobe/internal/syntax/spell"
)

// reportSilentLoss finds values that stay valid only because some other, open
// branch of the reader's union takes them, and ignores a property that they carry.
func (s *sideDiff) reportSilentLoss(places pair[*shape.Place], at site) {
	writer, reader := roles(s, places)
	writers, readers := writer.Admitting(canon.Object), reader.Admitting(canon.Object)
	if len(readers) < 2 || s.isBrokenBelow(at) {
		return
	}
	conventions := s.newConventions()
	for _, w := range writers {
		var assumed *canon.Schema
		counterparts := partners(w, writers, readers)
		for _, name := range w.Names() {
			// What its own branch lacks in the other version was added or removed, and has that finding.
			own := slices.IndexFunc(counterparts, func(r *shape.Variant) bool { return r.Declares(name) })
			if own < 0 {
				continue
			}
			aware := &canon.Schema{}
			for _, r := range readers {
				// In a result, a property that is new under another tag was just added there.
				if takesNoteOf(r, name) || (!s.isArgs() && disjoint(r, counterparts[own])) {
					aware.AnyOf = append(aware.AnyOf, canon.All(r.Branches...))
				}
			}
			if len(aware.AnyOf) == len(readers) {
				continue
			}
			if assumed == nil {
				assumed = conventions.forVariant(w, s.atlas.Merge(reader), s.isArgsRoot(at))
			}
			carrying := canon.All(append(slices.Clip(w.Branches), writer.Schema(), assumed, canon.Having(name, canon.Anything()))...)
			found := subset.Confirm(s.solver.Find(carrying, reader.Schema(), canon.Not(aware)), canon.All(carrying, reader.Schema()), aware, &s.validator)
			if found.Status == subset.Found {
				finding := s.reportf(ignoredProperty, at, "some values with %s fit only %s alternative that ignores it", spell.Quote(name), bySide(s, "a new", "an old"))
				finding.Details = []string{"such as " + jsonvalue.Brief(found.Value)}
				bind(finding, canon.Fingerprint(writer.Schema()), canon.Fingerprint(reader.Schema()))
				break
			}
		}
	}
}

// takesNoteOf also holds for a free-form object, which takes every key as it comes.
func takesNoteOf(v *shape.Variant, name string) bool {
	return v.Declares(name) || !v.Property(name).IsAnything() || len(v.Keys()) == 0
}

func (s *sideDiff) isBrokenBelow(at site) bool {
	for path := range s.broken {
		if path == at.path || strings.HasPrefix(path, at.path+".") || s.isArgsRoot(at) {
			return true
		}
	}
	return false
}
