package diff

import (
	"github.com/toolprobe/toolprobe/internal/jsonschema/canon"
	"github.com/toolprobe/toolprobe/internal/jsonschema/shape"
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
func (d *toolDiff) judgeRemoval(finding *diag.Finding, announced *schema.Deprecation) (softened bool) {
	switch {
	case announced == nil:
		return false
	case !d.isDue(announced):
		finding.Details = append(finding.Details, "it is deprecated, but may not go before "+announced.Sunset)
		return false
	}
	finding.Severity = diag.SeverityWarning
	finding.Details = append(finding.Details, "it was deprecated"+onlyIf(announced.Sunset != "", ", and its sunset was "+announced.Sunset))
	return true
}

func (d *toolDiff) compareDeprecation(at site, announced pair[*schema.Deprecation]) {
	switch old, now := announced.old, announced.new; {
	case old == nil && now == nil, old != nil && now != nil && *old == *now:
	case old == nil:
		d.reportf(changedDeprecation, at, "newly deprecated%s", onlyIf(now.Sunset != "", ", with its sunset on "+now.Sunset))
	case now == nil:
		d.reportf(changedDeprecation, at, "no longer deprecated")
	case d.isDue(old) || now.Sunset >= old.Sunset:
		d.reportf(changedDeprecation, at, "the deprecation changed")
	case now.Sunset == "":
		d.reportf(earlierSunset, at, "the sunset %s was dropped, which would allow removal at once", old.Sunset)
	default:
		d.reportf(earlierSunset, at, "the sunset moved from %s to %s", old.Sunset, now.Sunset)
	}
}
