package config

import (
	"slices"
	"strings"

	"github.com/toolprobe/toolprobe/internal/tool/finding"
	"github.com/toolprobe/toolprobe/schema/diag"
)

// An overrideIndex files each override under one end of its tool or its path, up to the nearest star.
// So a finding is matched with few of them.
type overrideIndex struct {
	byEnd map[end][]int
	cuts  []cut
}

type end struct {
	cut
	text string
}

// A cut takes so many bytes from a finding's tool or path.
type cut struct {
	ofPath, fromRight bool
	length            int
}

func indexOverrides(overrides []Override) overrideIndex {
	index := overrideIndex{byEnd: map[end][]int{}}
	for i, o := range overrides {
		ends := slices.Concat(endsOf(o.Tool, false), endsOf(o.Path, true))
		if ends == nil {
			continue // The file is refused for it.
		}
		rarest := slices.MinFunc(ends, func(a, b end) int { return len(index.byEnd[a]) - len(index.byEnd[b]) })
		index.byEnd[rarest] = append(index.byEnd[rarest], i)
		if !slices.Contains(index.cuts, rarest.cut) {
			index.cuts = append(index.cuts, rarest.cut)
		}
	}
	return index
}

func endsOf(pattern string, ofPath bool) []end {
	if pattern == "" {
		return nil
	}
	pieces := strings.Split(pattern, "*")
	left, right := pieces[0], pieces[len(pieces)-1]
	return []end{{cut{ofPath, false, len(left)}, left}, {cut{ofPath, true, len(right)}, right}}
}

// candidates returns, in order, the indexes of all overrides that may cover a finding.
func (index overrideIndex) candidates(f diag.Finding) (found []int) {
	if index.cuts == nil {
		return nil
	}
	look := func(text string, isPath bool) {
		for _, c := range index.cuts {
			if c.ofPath != isPath || c.length > len(text) {
				continue
			}
			piece := text[:c.length]
			if c.fromRight {
				piece = text[len(text)-c.length:]
			}
			found = append(found, index.byEnd[end{c, piece}]...)
		}
	}
	look(f.Tool, false)
	for outer := range finding.Facts(f).Path.Enclosing {
		look(outer, true)
	}
	slices.Sort(found)
	return slices.Compact(found)
}
