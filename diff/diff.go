// Package diff finds what changed between two versions of a contract, and
// proves each break with a call or a result.
//
// Old calls must still fit the new arguments, and new results must still fit
// the old output. The inclusion engine answers both questions; this package
// adds the conventions of tools, and names what the engine found.
//
// Each tool is compared on its own (tool.go), one side at a time (side.go). One walk
// over what both versions declare finds removed names and changed annotations, which
// inclusion cannot see (declared.go). Another puts the reader's demands to the engine
// one by one (breaks.go). Both take the shortest way through a recursion (trail.go).
// Then the changes of all tools are sorted by cause (causes.go).
//
// What those walks do not look at is compared as written: the keywords of schemas
// (written.go), and the parts that a reader has set aside (parts.go).
package diff

import (
	"context"
	"slices"
	"time"

	"github.com/toolprobe/toolprobe/compile"
	"github.com/toolprobe/toolprobe/internal/base/opaque"
	"github.com/toolprobe/toolprobe/internal/base/parallel"
	"github.com/toolprobe/toolprobe/internal/tool/finding"
	"github.com/toolprobe/toolprobe/internal/tool/model"
	"github.com/toolprobe/toolprobe/schema/diag"
)

// Options adjust [Compare]. The zero value is ready to use.
// An unknown target, rule or option, or a value out of range, is the error finding "invalid-option".
type Options struct {
	// Targets names providers, as for lint. A tool that one of them took before and now rejects is an error.
	Targets []string
	// ServerName is what MCP clients make a prefix of, as for lint.
	ServerName string
	// Now is when sunset dates are judged. The zero value is the clock's time.
	Now time.Time
	// RuleOptions sets options by the code of their rule and their name. "toolprobe rules CODE" lists them.
	RuleOptions map[string]map[string]int
}

// Compare returns the changes from before to after, tool by tool in the order
// of their names. It does not lint either version.
func Compare(before, after *compile.Contract, opts Options) []diag.Finding {
	findings, _ := CompareContext(context.Background(), before, after, opts)
	return findings
}

// CompareContext is [Compare], but stops soon after ctx ends. It then returns ctx's error, and no findings.
func CompareContext(ctx context.Context, before, after *compile.Contract, opts Options) ([]diag.Finding, error) {
	versions := pair[*model.Contract]{opaque.Open(*before), opaque.Open(*after)}
	if versions.old.AssertsFormats || versions.new.AssertsFormats { // The code enforced them before a file said so.
		versions = mapPair(versions, (*model.Contract).AssertingFormats)
	}
	versions.old = versions.old.ComparableWith(versions.new)
	tools := mapPair(versions, (*model.Contract).ByName)
	var names []string
	for _, tool := range versions.old.Tools {
		names = append(names, tool.Name)
	}
	for _, tool := range versions.new.Tools {
		if tools.old[tool.Name] == nil {
			names = append(names, tool.Name)
		}
	}
	slices.Sort(names)
	if opts.Now.IsZero() {
		opts.Now = time.Now()
	}
	fates, today := fatesOf(versions, tools), opts.Now.UTC().Format(time.DateOnly)
	reading := listReading{versions.old.Format == versions.new.Format, editedDefinitionsOf(versions)}
	changes := slices.Concat(parallel.Map(slices.Compact(names), func(name string) []*change {
		if ctx.Err() != nil {
			return nil
		}
		both := pair[*model.Tool]{tools.old[name], tools.new[name]}
		if reading.isUntouched(both) {
			both.old.ShareFaultless(both.new)
			return nil
		}
		d := toolDiff{contracts: versions, tools: both, name: name, fate: fates[name], today: today, reading: reading}
		defer d.solver.Release()
		d.views.SplitsOnTags, d.meanings.IgnoresNotes = true, true
		d.solver.Done, d.spareSolver.Done = ctx.Done(), ctx.Done()
		d.compare()
		return d.finished()
	})...)
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	changes = append(descriptionsLost(changes, versions, opts), changes...)
	relateTools(changes, versions)
	spreadRenames(changes)
	changes = append(changes, changesOfTextTools(versions)...)
	if !comparesOnlyNames(versions) {
		changes = append(changes, changesOutsideTools(versions, len(changes) > 0)...)
	}
	findCauses(changes)

	findings := parallel.Map(changes, func(c *change) diag.Finding { return finding.New(&c.Draft) })
	return slices.Concat(invalidOptions(versions.new, opts), findings, newlyRejected(versions, opts)), nil
}

func comparesOnlyNames(contracts pair[*model.Contract]) bool {
	return contracts.old.Format.HoldsOnlyNames || contracts.new.Format.HoldsOnlyNames
}

// A pair holds the two versions of something.
type pair[T any] struct{ old, new T }

func mapPair[In, Out any](p pair[In], convert func(In) Out) pair[Out] {
	return pair[Out]{convert(p.old), convert(p.new)}
}

// without returns the items of list that are not in others, sorted and each once.
func without(list, others []string) []string {
	others = slices.Sorted(slices.Values(others))
	rest := slices.DeleteFunc(slices.Clone(list), func(item string) bool {
		_, found := slices.BinarySearch(others, item)
		return found
	})
	slices.Sort(rest)
	return slices.Compact(rest)
}
