package gate

import (
	"github.com/toolprobe/toolprobe/internal/syntax/source"
	"github.com/toolprobe/toolprobe/internal/tool/model"
	"github.com/toolprobe/toolprobe/schema/diag"
)

// diskSpans leads from a contract that exists only in memory to the nearest part of the file that it was made from.
type diskSpans struct {
	onDisk *model.Contract
	spans  map[diag.Position]diag.Span
}

func spansOnDisk(imported, onDisk *model.Contract) diskSpans {
	p := diskSpans{onDisk, map[diag.Position]diag.Span{}}
	p.pair(imported.Source, onDisk.Source, onDisk.Source)
	return p
}

// pair takes a node, its counterpart on disk if there is one, and the nearest that is there.
func (p diskSpans) pair(n, counterpart, nearest *source.Node) {
	if counterpart != nil {
		nearest = counterpart
	}
	span := p.onDisk.Span(nearest.Span())
	p.spans[n.KeyPos.In(p.onDisk.File)], p.spans[n.Pos.In(p.onDisk.File)] = span, span
	if n.Len() == 0 {
		return
	}
	byLabel := map[string]*source.Node{}
	for _, item := range counterpart.Each {
		byLabel[labelOf(counterpart, item)] = item
	}
	for i, item := range n.Each {
		label := labelOf(n, item)
		match := byLabel[label]
		if label == "" && counterpart.Is(source.List) && i < counterpart.Len() {
			match = &counterpart.Items()[i]
		}
		p.pair(item, match, nearest)
	}
}

// labelOf tells an item from its neighbours, or is empty if only its index does.
func labelOf(holder, item *source.Node) string {
	switch {
	case holder.Is(source.Mapping):
		return item.Key
	case item.Is(source.Mapping):
		return item.Get("name").Str()
	}
	return item.Text
}

func (p diskSpans) of(span diag.Span) diag.Span {
	if span.File != p.onDisk.File {
		return span
	}
	if found, ok := p.spans[span.Position]; ok {
		return found
	}
	return p.onDisk.Span(p.onDisk.Source.SpanOf("tools"))
}

// move also drops each fix, since it edits a text that no file has.
func (p diskSpans) move(findings []diag.Finding) {
	for i, f := range findings {
		for j, related := range f.Related {
			if related.Position != f.Before {
				f.Related[j].Span = p.of(related.Span)
			}
		}
		f.Fixes = nil
		findings[i] = placedAt(f, p.of(diag.Span{Position: f.Position, EndLine: f.EndLine, EndColumn: f.EndColumn}))
	}
}

func placedAt(f diag.Finding, span diag.Span) diag.Finding {
	f.Position, f.EndLine, f.EndColumn = span.Position, span.EndLine, span.EndColumn
	return f
}
