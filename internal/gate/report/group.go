package report

import (
	"slices"
	"strings"

	"github.com/toolprobe/toolprobe/schema/diag"
)

// fewestGrouped is how many tools must share a finding before it is said only once.
const fewestGrouped = 6

// A group is a finding with its repeats in other tools.
type group struct {
	diag.Finding
	repeats []diag.Finding
}

// grouped folds the same change in many tools, as a generator's upgrade or a
// shared definition causes. Lint's own findings stay one to a line, as in ToolProbe 0.1.0.
func grouped(findings []diag.Finding) (groups []group) {
	type sameness struct {
		severity                     diag.Severity
		code, message, place, detail string
	}
	keyOf := func(f diag.Finding) sameness {
		details := slices.DeleteFunc(slices.Concat(f.Details, acceptance(f)), func(line string) bool { return strings.HasSuffix(line, f.Before.String()) && f.Before.Line > 0 })
		return sameness{f.Severity, f.Code, f.Message, f.Path[strings.LastIndexByte(f.Path, '.')+1:], strings.Join(details, "\n")}
	}
	tools := map[sameness]map[string]bool{}
	for _, f := range findings {
		if key := keyOf(f); strings.HasPrefix(f.Path, "tools.") || strings.HasPrefix(f.Code, "provider-") {
			if tools[key] == nil {
				tools[key] = map[string]bool{}
			}
			tools[key][f.Tool] = true
		}
	}
	first := map[sameness]int{}
	for _, f := range findings {
		key := keyOf(f)
		if i, seen := first[key]; seen && len(tools[key]) >= fewestGrouped {
			groups[i].repeats = append(groups[i].repeats, f)
		} else {
			first[key] = len(groups)
			groups = append(groups, group{Finding: f})
		}
	}
	return groups
}

// withinTool returns what follows the tool's name in a finding's path.
func withinTool(f diag.Finding) string {
	if rest, ok := strings.CutPrefix(f.Path, "tools."+f.Tool); ok && f.Tool != "" {
		return rest
	}
	if _, rest, ok := strings.Cut(f.Path, "]("+f.Tool+")"); ok {
		return rest
	}
	return f.Path
}

// elsewhere names each repeat by its tool, and by its path too where that differs.
func (g group) elsewhere() []string {
	names := make([]string, len(g.repeats))
	for i, f := range g.repeats {
		if names[i] = f.Tool; withinTool(f) != withinTool(g.Finding) {
			names[i] += withinTool(f)
		}
	}
	return names
}

// wrapped joins items with commas into lines that follow lead.
func wrapped(lead string, items []string) []string {
	const width = 100
	lines := []string{lead}
	for i, item := range items {
		if i < len(items)-1 {
			item += ","
		}
		if last := len(lines) - 1; len(lines[last])+len(item) < width {
			lines[last] += " " + item
		} else {
			lines = append(lines, "  | "+item)
		}
	}
	return lines
}
