package validate

import (
	"slices"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"github.com/toolprobe/toolprobe/internal/jsonschema/canon"
)

// fewBranches is the size of a union whose branches are simply all tried to their end.
const fewBranches = 3

// prepareBranches lets a branch with a constant property fail on that alone, when an object has another value there.
func (c *Validator) prepareBranches(branches []*canon.Schema) []*jsonschema.Schema {
	prepared := c.prepareAll(branches)
	if len(branches) <= fewBranches {
		return prepared
	}
	for i, branch := range branches {
		branch = branch.Resolved()
		at := slices.IndexFunc(branch.Properties, func(p canon.Property) bool { return len(p.Schema.Enum) == 1 })
		if at >= 0 {
			tag := branch.Properties[at]
			keyword := tagKeyword{tag, c.prepare(tag.Schema), prepared[i]}
			prepared[i] = unlimited(prepared[i].Location)
			extend(prepared[i], "tag", keyword)
		}
	}
	return prepared
}

// A tagKeyword chooses which of two schemas gives the library's verdict: the tag's, which fails, or the whole branch.
type tagKeyword struct {
	tag              canon.Property
	forTag, forWhole *jsonschema.Schema
}

func (k tagKeyword) Validate(ctx jsonschema.ValidationContext, v any) error {
	object, _ := v.(map[string]any)
	if k.tag.RulesOut(object) {
		if err := ctx.Validate(k.forTag, "properties", object[k.tag.Name], locationToken(k.tag.Name)); err != nil {
			return err
		}
	}
	return ctx.Validate(k.forWhole, "", v, "")
}
