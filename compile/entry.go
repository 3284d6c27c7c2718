package compile

import (
	"sync"
	"sync/atomic"

	"github.com/toolprobe/toolprobe/internal/jsonschema/canon"
	"github.com/toolprobe/toolprobe/internal/syntax/source"
	"github.com/toolprobe/toolprobe/internal/tool/leftover"
	"github.com/toolprobe/toolprobe/internal/tool/model"
)

// An entryReader is the [model.SchemaReader] of a tool in a list.
type entryReader struct {
	definition *model.Definition
	opts       *canon.Options
	faultless  atomic.Bool

	partsOnce sync.Once
	parts     []model.Part
}

func (r *entryReader) Read(mends bool) model.Schemas {
	input, output := r.definition.Schemas()
	s := r.read(input, output)
	if s.Input.Faults == nil && (s.Result == nil || s.Result.Faults == nil) {
		r.faultless.Store(r.Parts() == nil)
	} else if mends {
		return r.read(asMeant(input), asMeant(output))
	}
	return s
}

func (r *entryReader) read(input, output *source.Node) (s model.Schemas) {
	opts := *r.opts
	if !output.Absent() {
		s.Result = canon.Read(output, opts)
	}
	if input == nil {
		standIn := &source.Node{Pos: r.definition.Source.Span().Pos}
		s.Input = &canon.Document{Root: &canon.Schema{Source: standIn, Types: canon.Object}}
	} else {
		opts.Arguments = true
		s.Input = canon.Read(input, opts)
	}
	s.Args = s.Input.Root
	return s
}

func (r *entryReader) Parts() []model.Part {
	r.partsOnce.Do(func() { r.parts = leftover.InSchemas(r.definition.Schemas()) })
	return r.parts
}

func (r *entryReader) Faultless() *atomic.Bool {
	if shared := r.opts.Shared; shared != nil && shared.Faults != nil {
		return nil
	}
	return &r.faultless
}

func (r *entryReader) WithoutOutput() model.SchemaReader {
	bare := *r.definition
	bare.Output = nil
	return &entryReader{definition: &bare, opts: r.opts}
}
