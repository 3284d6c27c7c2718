package diff

import (
	"github.com/toolprobe/toolprobe/internal/jsonschema/canon"
	"github.com/toolprobe/toolprobe/internal/jsonschema/shape"
	"github.com/toolprobe/toolprobe/internal/tool/model"
	"github.com/toolprobe/toolprobe/schema"
	"github.com/toolprobe/toolprobe/schema/diag"
)

func deprecationOf(p *shape.Place) *schema.Deprecation {
	if noteOf(p, "deprecated").value != true {
		return nil
	}
	return &schema.Deprecation{Sunset: noteOf(p, canon.SunsetKeyword).text(), ReplacedBy: noteOf(p, canon.ReplacedByKeyword).text()}
}

// isDue compares dates as text, which their format allows. No date is always due.
func (d *toolDiff) isDue(announced *schema.Deprecation) bool { return announced.Sunset <= d.today }

// judgeRemoval softens the removal of what the old version had deprecated, once its date has come.
func (d *toolDiff) judgeRemoval(removal *change, announced *schema.Deprecation) (softened bool) {
	switch {
	case announced == nil:
		return false
	case !d.isDue(announced):
		removal.detail("it is deprecated, but may not go before " + announced.Sunset)
		return false
	}
	removal.Severity = diag.SeverityWarning
	removal.detail("it was deprecated" + onlyIf(announced.Sunset != "", ", and its sunset was "+announced.Sunset))
	return true
}

func (d *toolDiff) compareToolDeprecation() {
	announced := mapPair(d.tools, func(t *model.Tool) *schema.Deprecation { return t.Deprecated })
	lacksOnlyDetails := d.isAcrossKinds() && announced.old != nil && announced.new != nil // OpenAPI has only a flag.
	if d.contracts.old.Format.HoldsDeprecations && d.contracts.new.Format.HoldsDeprecations && !lacksOnlyDetails {
		d.compareDeprecation(d.field("deprecated", rankTool, ""), announced)
	}
}

func (d *toolDiff) compareDeprecation(at site, announced pair[*schema.Deprecation]) {
	old, now := announced.old, announced.new
	if old == now || (old != nil && now != nil && *old == *now) {
		return
	}
	rule, text := changedDeprecation, "the deprecation changed"
	switch {
	case old == nil:
		text = "newly deprecated" + onlyIf(now.Sunset != "", ", with its sunset on "+now.Sunset)
	case now == nil:
		text = "no longer deprecated"
	case d.isDue(old) || now.Sunset >= old.Sunset:
	case now.Sunset == "":
		rule, text = earlierSunset, "the sunset "+old.Sunset+" was dropped, which would allow removal at once"
	default:
		rule, text = earlierSunset, "the sunset moved from "+old.Sunset+" to "+now.Sunset
	}
	sunsets := mapPair(announced, func(announced *schema.Deprecation) string {
		if announced == nil {
			return "none"
		}
		return announced.Sunset
	})
	d.report(rule, at, say(text, sunsets.old, sunsets.new))
}
