package source

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/toolprobe/toolprobe/internal/base/parallel"
)

// splitFrom is the size from which a second core is worth its start.
const splitFrom = 128 << 10

// loadInHalves parses a long contract on two cores, cut before one of its tools.
// It returns nil unless the halves certainly mean what the whole does. So an
// error, or an alias across the cut, is left for a reading of the whole.
func loadInHalves(text string) *yaml.Node {
	// These give a half another meaning, or other line numbers, than it has in the whole.
	unsafe := []string{"%TAG", "\n---", "\n..."}
	_, list, found := strings.Cut(text, "\ntools:")
	if !found || slices.ContainsFunc(unsafe, func(mark string) bool { return strings.Contains(text, mark) }) ||
		hasOldBreak(text) || strings.Count(text, "\r") != strings.Count(text, "\r\n") {
		return nil
	}
	beforeDash, _, _ := strings.Cut(list, "- ")
	indent := len(beforeDash) - len(strings.TrimRight(beforeDash, " "))
	middle := len(text) / 2
	distance := strings.Index(text[middle:], "\n"+strings.Repeat(" ", indent)+"- ")
	if distance < 0 {
		return nil
	}
	cut := middle + distance + 1
	rest := strings.Repeat("\n", strings.Count(text[:cut], "\n")-1) + "tools:\n" + text[cut:]
	halves := parallel.Map([]string{text[:cut], rest}, func(half string) *yaml.Node {
		root, err := loadDocument("", half)
		if err == nil && root != nil && isBlock(root, yaml.MappingNode) && root.Column == 1 {
			return root
		}
		return nil
	})
	if slices.Contains(halves, nil) {
		return nil
	}
	first, second := halves[0], halves[1]
	tools, moreTools := first.Content[len(first.Content)-1], second.Content[1]
	if !isBlock(tools, yaml.SequenceNode) || !isBlock(moreTools, yaml.SequenceNode) || tools.Column != moreTools.Column {
		return nil
	}
	tools.Content = append(tools.Content, moreTools.Content...)
	first.Content = append(first.Content, second.Content[2:]...)
	return first
}

// isBlock excludes an anchor or a tag, with which a node's column is not that of its first item.
func isBlock(n *yaml.Node, kind yaml.Kind) bool {
	return n.Kind == kind && n.Style == 0 && n.Anchor == ""
}
