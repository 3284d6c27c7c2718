package diff

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/toolprobe/toolprobe/internal/jsonschema/canon"
	"github.com/toolprobe/toolprobe/internal/jsonschema/shape"
	"github.com/toolprobe/toolprobe/internal/syntax/source"
	"github.com/toolprobe/toolprobe/internal/tool/model"
	"github.com/toolprobe/toolprobe/schema/diag"
)

// A rank orders findings as ToolProbe 0.1.0 did, though here separate walks make them.
type rank uint8

// The ranks within a tool.
const (
	rankTool rank = iota
	rankRemovedArg
	rankAddedRequiredArg
	rankRemovedRequiredArg
	rankAddedForbiddenArg
	rankRemovedForbiddenArg
	rankArgs
	rankTriggers
	rankOutput
	rankRemovedRecovery
	rankChangedRecovery
	rankMocks
)

// The ranks within a schema, after the findings about the schema itself.
const (
	rankRemovedProperty rank = iota
	rankProperty
	rankRequired
	rankItems
	rankOthers
)

type step struct {
	rank rank
	name string
}

// A site is where a finding belongs: its path, its place in the order, and its position in each file.
type site struct {
	path  string
	order []step
	pos   pair[source.Span]
	// branch names the alternative of a union that the path goes through, where it is not all of them.
	branch string
	// isSplit is set below an object that became several alternatives.
	isSplit bool
}

func (s site) then(suffix string, r rank, name string) site {
	s.path, s.order = s.path+suffix, append(slices.Clip(s.order), step{r, name})
	return s
}

// within notes the alternative v, if it declares the property itself and does not just inherit it.
func (s site) within(v *shape.Variant, siblings []*shape.Variant, property string) site {
	if len(siblings) > 1 && v.Declares(property) && !shape.Common(siblings).Declares(property) {
		return s.in(label(v, siblings))
	}
	return s
}

// among notes the alternative whose items or values the path enters, if it has siblings and came alone.
func (s site) among(group, siblings []*shape.Variant) site {
	if len(siblings) > 1 && len(group) == 1 {
		return s.in(label(group[0], siblings))
	}
	return s
}

func (s site) in(alternative string) site { return s.only("in " + alternative) }

// only adds to the words that say which values at the path are meant.
func (s site) only(phrase string) site {
	s.branch = strings.TrimPrefix(s.branch+", "+phrase, ", ")
	return s
}

// at moves the site to whichever of the positions are known.
func (s site) at(pos pair[source.Span]) site {
	s.pos = pair[source.Span]{cmp.Or(pos.old, s.pos.old), cmp.Or(pos.new, s.pos.new)}
	return s
}

type orderedFinding struct {
	diag.Finding
	order  []step
	branch string
}

type findingKey struct{ code, path, message, branch string }

// reportf adds a finding, or returns the equal one that an earlier branch of a union led to.
func (d *toolDiff) reportf(rule diag.Rule, at site, format string, args ...any) *diag.Finding {
	key := findingKey{rule.Code, at.path, fmt.Sprintf(format, args...), at.branch}
	if d.reported[key] == nil {
		finding := &orderedFinding{Finding: d.contracts.new.Finding(rule, d.name, at.path, at.pos.new, key.message), order: at.order}
		finding.Fingerprint = model.Fingerprint(key.code, key.path, key.message, key.branch)
		finding.branch = at.branch
		if at.pos.old.Line > 0 {
			finding.Before = at.pos.old.In(d.contracts.old.File)
		}
		if d.reported == nil {
			d.reported = map[findingKey]*diag.Finding{}
		}
		d.findings, d.reported[key] = append(d.findings, finding), &finding.Finding
	}
	return d.reported[key]
}

// bind ties a finding to what its message may leave out, so that accepting it accepts no other change.
func bind(finding *diag.Finding, substance ...string) {
	finding.Fingerprint = model.Fingerprint(append([]string{finding.Fingerprint}, substance...)...)
}

// reportRemoval is reportf for something that only the old file can show.
func (d *toolDiff) reportRemoval(rule diag.Rule, at site, format string, args ...any) *diag.Finding {
	finding := d.reportf(rule, at, format, args...)
	if finding.Details == nil && finding.Before.Line > 0 {
		finding.Details = []string{"it was at " + finding.Before.String()}
	}
	return finding
}

func (d *toolDiff) sorted() []diag.Finding {
	slices.SortStableFunc(d.findings, func(a, b *orderedFinding) int {
		return slices.CompareFunc(a.order, b.order, func(x, y step) int {
			return cmp.Or(cmp.Compare(x.rank, y.rank), cmp.Compare(x.name, y.name))
		})
	})
	findings := make([]diag.Finding, len(d.findings))
	for i, finding := range d.findings {
		if findings[i] = finding.Finding; finding.branch != "" {
			findings[i].Details = append(findings[i].Details, finding.branch)
		}
	}
	return findings
}

func patternSite(object site, p canon.PatternProperty) site {
	return object.then(".patternProperties."+p.Pattern.Source, rankOthers, p.Pattern.Source)
}

func (s *sideDiff) othersSite(object site) site {
	if s.isArgsRoot(object) {
		return object.then(".*", rankOthers, "")
	}
	return object.then(".additionalProperties", rankOthers, "")
}

func itemSite(array site, index, prefix int) site {
	if index == prefix {
		return array.then(".items", rankItems, "items")
	}
	return array.then(".prefixItems."+strconv.Itoa(index), rankItems, strconv.Itoa(index))
}
