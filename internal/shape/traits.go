package shape

import (
	"github.com/toolprobe/toolprobe/internal/canon"
	"github.com/toolprobe/toolprobe/internal/jsonvalue"
)

// Traits returns the set of what shows of v from outside, by which to know it in another version.
func (v *Variant) Traits() map[string]bool {
	if v.traits != nil {
		return v.traits
	}
	found := map[string]bool{"type " + v.Types.String(): true}
	for _, name := range v.Names() {
		found["property "+name] = true
		found["property "+name+" "+v.Property(name).Types().String()] = true
	}
	for _, name := range v.Required() {
		found["required "+name] = true
	}
	for _, tag := range v.Tags() {
		found["tag "+tag.Name+jsonvalue.String(tag.Values)] = true
	}
	if v.Types == canon.Array {
		found["items "+v.Item(v.Prefix()).Types().String()] = true
	}
	for _, part := range v.Parts {
		for _, limit := range part.Limits {
			found[string(limit.Bound)], found[string(limit.Bound)+string(limit.Value)] = true, true
		}
		if part.Pattern != nil {
			found["pattern"], found["pattern "+part.Pattern.Source] = true, true
		}
		if part.Enum != nil {
			found["enum"] = true
		}
		if format := part.Text("format"); format != "" {
			found["format "+format] = true
		}
	}
	v.traits = found
	return found
}
