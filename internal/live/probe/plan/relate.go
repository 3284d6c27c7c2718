package plan

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/toolprobe/toolprobe/internal/jsonschema/canon"
	"github.com/toolprobe/toolprobe/internal/syntax/jsonvalue"
)

// A handler may take for granted what no schema can say: that a start comes before its end,
// or a source is not its target.

const mostRelations = 200

// A scale holds the aims that were built for a part whose values can be compared.
type scale struct {
	aims []*aim
	// isOrdered is set for numbers and dates. Other texts are only equal or not.
	isOrdered bool
}

// compare takes aims for two numbers, or for two texts.
func compare(a, b *aim) int {
	if number, isNumber := a.value().(json.Number); isNumber {
		return jsonvalue.Compare(number, b.value().(json.Number))
	}
	return strings.Compare(a.value().(string), b.value().(string))
}

// relate yields, for two numbers or dates of one object, each above the other and both equal;
// and equal texts side by side.
func (p *Plan) relate(base any, yield func(Call) bool) bool {
	sent := 0
	for _, types := range []canon.Types{canon.Number, canon.String} {
		scales := p.scales(types)
		for i, second := range scales {
			for j, first := range scales[:i] {
				isOrdered := first.isOrdered && second.isOrdered
				if first.aims[0].site.parent != second.aims[0].site.parent || (!isOrdered && j < i-1) || p.runsOut() {
					continue
				}
				for _, two := range p.relations(first, second, isOrdered) {
					sent++
					if sent > mostRelations || p.runsOut() {
						return true
					}
					if !yield(Call{Args: p.from(p.from(base, two[0]), two[1])}) {
						return false
					}
				}
			}
		}
	}
	return true
}

func (p *Plan) scales(types canon.Types) (scales []scale) {
	bySite := map[*site][]*aim{}
	for _, a := range p.aims {
		if isValid(a) && !a.isOmission && !a.isChoice && a.args != nil && types.Has(canon.TypeOf(a.value())) {
			bySite[a.site] = append(bySite[a.site], a)
		}
	}
	for _, s := range p.sites {
		if bySite[s] != nil {
			scales = append(scales, scaleOf(bySite[s], types))
		}
	}
	return scales
}

// scaleOf keeps the dates of a part that takes one, since other texts fit a format that is not asserted.
func scaleOf(aims []*aim, types canon.Types) scale {
	var dates []*aim
	for _, a := range aims {
		text, _ := a.value().(string)
		isOfFormat := func(part *canon.Schema) bool { return slices.Contains(moments(part.Text("format")), text) }
		if slices.ContainsFunc(a.variant.Everywhere(), isOfFormat) {
			dates = append(dates, a)
		}
	}
	if dates != nil {
		return scale{dates, true}
	}
	return scale{aims, types == canon.Number}
}

// relations picks the first two values in each relation, which are the most usual, and the two that are furthest apart.
func (p *Plan) relations(first, second scale, isOrdered bool) (picked [][2]*aim) {
	isSeen := map[int]bool{-1: !isOrdered, 1: !isOrdered}
	for _, a := range first.aims {
		for _, b := range second.aims {
			if order := compare(a, b); !isSeen[order] && !a.isBlank && !b.isBlank {
				isSeen[order], picked = true, append(picked, [2]*aim{a, b})
			}
		}
	}
	if !isSeen[0] {
		picked = append(picked, p.equalTo(first.aims[0], second.aims[0])...)
	}
	if !isOrdered {
		return picked
	}
	return append(picked,
		[2]*aim{slices.MaxFunc(first.aims, compare), slices.MinFunc(second.aims, compare)},
		[2]*aim{slices.MinFunc(first.aims, compare), slices.MaxFunc(second.aims, compare)},
	)
}

// equalTo asks for the value of one aim in the other's part, either way round, and returns the first pair that exists.
func (p *Plan) equalTo(a, b *aim) [][2]*aim {
	for _, two := range [][2]*aim{{a, b}, {b, a}} {
		same := &aim{
			site: two[1].site, variant: two[1].variant, tokens: two[1].tokens, wish: wish{exactly(two[0].value())},
		}
		if p.meet(same); same.args != nil {
			return [][2]*aim{{two[0], same}}
		}
	}
	return nil
}
