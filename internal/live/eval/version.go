package eval

import (
	"fmt"
	"slices"
	"strings"

	"github.com/toolprobe/toolprobe/internal/jsonschema/shape"
	"github.com/toolprobe/toolprobe/internal/live/chat"
	"github.com/toolprobe/toolprobe/internal/syntax/jsonvalue"
	"github.com/toolprobe/toolprobe/internal/syntax/spell"
	"github.com/toolprobe/toolprobe/internal/tool/finding"
	"github.com/toolprobe/toolprobe/internal/tool/model"
	"github.com/toolprobe/toolprobe/internal/tool/provider"
)

// A version is one contract's tools as the model is offered them.
type version struct {
	chat.Setup
	*judge
	// digest stands for all that its requests share. Cassettes store it, so the recipe may not change.
	digest string
	// manifest says what its requests are made of, where there is a cassette to keep that.
	manifest manifest
}

func newVersion(contract *model.Contract, groups []group, opts Options) (*version, error) {
	v := &version{Setup: chat.Setup{Provider: opts.Provider, Model: opts.Model, MaxTokens: opts.MaxTokens}}
	system := strings.ReplaceAll(opts.System, "\r\n", "\n") // A checkout on Windows must replay the same cassette.
	v.System = strings.TrimSpace(strings.TrimSpace(system) + "\n\n" + contract.Instructions.Str())
	written, err := provider.Write(contract, v.Name, opts.IsStrict)
	if err != nil {
		return nil, err
	}
	tools, _ := written.Document.(jsonvalue.Object).Get("tools")
	v.Tools = tools.([]any)
	v.digest = finding.Hash(v.Name, v.Model, string(v.Request([]any{})))
	if v.judge, err = newJudge(contract, written, opts.IsStrict); err != nil {
		return nil, err
	}
	if opts.Cassette != "" {
		v.manifest, err = v.manifestOf(contract, groups, opts)
	}
	return v, err
}

func (v *version) manifestOf(contract *model.Contract, groups []group, opts Options) (manifest, error) {
	m := manifest{Provider: v.Name, Model: v.Model, Parts: map[string]string{}}
	add := func(name, content string) { m.Parts[name] = finding.Hash(m.Parts[name], content) }
	if v.System != "" {
		add("the system prompt", v.System)
	}
	if v.MaxTokens > 0 {
		add("the limit on an answer's tokens", fmt.Sprint(v.MaxTokens))
	}
	if opts.IsStrict {
		add("--strict", "")
	}
	alone := *contract
	for i, tool := range contract.Tools {
		alone.Tools = contract.Tools[i : i+1]
		exported, _, err := provider.Export(&alone, v.Name, opts.IsStrict)
		if err != nil {
			return m, err
		}
		add("tool "+spell.Quote(tool.Name), jsonvalue.String(exported))
		add(toolList, tool.Name)
	}
	for _, g := range groups {
		for _, c := range g.triggers {
			add(c.name(), c.question)
		}
		for _, c := range g.failures {
			add(c.name(), jsonvalue.String(c.failure.Response))
		}
	}
	return m, nil
}

// answerable returns the groups with only the cases that an older version's tools could get right.
func (j *judge) answerable(groups []group) (kept []group, gaps []Gap) {
	for _, g := range groups {
		tool := j.tools[g.tool]
		if g.tool != "" && tool == nil {
			gaps = append(gaps, Gap{Tool: g.tool, What: "the comparison of " + g.tool + " (not in the baseline)"})
			continue
		}
		g.triggers = slices.DeleteFunc(slices.Clone(g.triggers), func(c *testCase) bool {
			isImpossible := slices.ContainsFunc(c.expected, func(e expectation) bool { return !j.allows(tool, e) })
			if isImpossible {
				gaps = append(gaps, Gap{g.tool, "the comparison of " + c.name() + " (its values do not fit the baseline)", c.source})
			}
			return isImpossible
		})
		if len(g.triggers) > 0 {
			kept = append(kept, g)
		}
	}
	return kept, gaps
}

// allows goes by the names alone for a value inside an argument.
func (j *judge) allows(tool *model.Tool, e expectation) bool {
	if len(e.path) > 1 {
		return placesAt(new(shape.Views).Of(tool.Args()), e.path) != nil
	}
	problems, err := j.checker.Part(tool, map[string]any{e.path[0]: e.value})
	return len(problems) == 0 && err == nil
}
