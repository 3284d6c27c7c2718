package replay

import (
	"slices"

	"github.com/toolprobe/toolprobe/internal/model"
	"github.com/toolprobe/toolprobe/internal/shape"
	"github.com/toolprobe/toolprobe/internal/validate"
	"github.com/toolprobe/toolprobe/schema/diag"
)

// An Impact counts the recorded calls that a change would break: those that the old
// contract accepts, and the new one refuses or no longer declares a part of.
type Impact struct {
	reader
	// Recorded and Failing count calls by tool.
	Recorded, Failing map[string]int
	// Damaged counts the parts of the logs that could not be read.
	Damaged int

	before, after map[string]*model.Tool
	atlas         shape.Atlas
	validator     validate.Validator
}

// NewImpact returns an Impact of the change from before to after.
func NewImpact(before, after *model.Contract) *Impact {
	im := &Impact{before: before.ByName(), after: after.ByName(), Recorded: map[string]int{}, Failing: map[string]int{}}
	im.reader = newReader(im)
	return im
}

func (im *Impact) call(_ diag.Position, e event) {
	old := im.before[e.name]
	if old == nil {
		return
	}
	im.Recorded[old.Name]++
	now := im.after[e.name]
	if e.unrecorded && now != nil {
		return
	}
	if worked, _ := im.validator.Accepts(old.Args(), e.content); (worked || e.unrecorded) && (now == nil || im.breaks(old, now, e.content)) {
		im.Failing[old.Name]++
	}
}

func (im *Impact) breaks(old, now *model.Tool, args any) bool {
	if works, err := im.validator.Accepts(now.Args(), args); !works {
		return err == nil // A call that could not be checked is not known to fail.
	}
	ignored := im.atlas.Of(old.Args()).Undeclared(args, carriesOnlyDeclared, &im.validator)
	return slices.ContainsFunc(im.atlas.Of(now.Args()).Undeclared(args, carriesOnlyDeclared, &im.validator), func(p validate.Problem) bool {
		return !slices.ContainsFunc(ignored, func(q validate.Problem) bool { return slices.Equal(p.Path, q.Path) })
	})
}

func (im *Impact) result(diag.Position, string, event) *expectation { return nil }
func (im *Impact) reply(diag.Position, string, expectation, string) {}
func (im *Impact) damage(diag.Position, string)                     { im.Damaged++ }
