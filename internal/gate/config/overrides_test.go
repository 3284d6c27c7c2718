package config

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/toolprobe/toolprobe/internal/tool/facts"
	"github.com/toolprobe/toolprobe/internal/tool/finding"
	"github.com/toolprobe/toolprobe/internal/tool/provider"
)

func TestTheIndexMissesNoOverride(t *testing.T) {
	r := rand.New(rand.NewPCG(0, 0))
	one := func(texts ...string) string { return texts[r.IntN(len(texts))] }
	var overrides []Override
	for range 300 {
		o := Override{
			Tool: one("", "", "a", "ab", "a*", "*b", "*", "é*"),
			Path: one("tools.", "tools*", "*", "tools[0](") + one("a", "ab", "*", "é") + one("", ")", ".args", ".args.x", "*.y", ".*"),
		}
		if o.Tool != "" {
			o.Path = one("", o.Path)
		}
		o.tool, o.path = facts.NewPattern(o.Tool), facts.NewPattern(o.Path)
		overrides = append(overrides, o)
	}
	index, covering := indexOverrides(overrides), 0
	for range 100 {
		tool := one("a", "ab", "b", "é")
		path := []facts.Path{facts.OfTool(tool), facts.OfListedTool(0, tool)}[r.IntN(2)]
		path = path.Key(one("args", "description")).Name(one("x", "y")).Name(one("x", "y"))
		draft := finding.Draft{Rule: provider.TopicName}
		draft.Path = path
		found := finding.New(&draft)
		candidates := index.candidates(found)
		for i, o := range overrides {
			if !o.covers(found) {
				continue
			}
			covering++
			if !slices.Contains(candidates, i) {
				t.Fatalf("tool %q with path %q covers %s, but is no candidate", o.Tool, o.Path, found.Path)
			}
		}
	}
	if covering < 1000 {
		t.Errorf("only %d overrides applied", covering)
	}
}
