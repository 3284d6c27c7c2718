package validate

import (
	"cmp"
	"net/url"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"github.com/toolprobe/toolprobe/internal/jsonschema/canon"
	"github.com/toolprobe/toolprobe/internal/jsonschema/pattern"
	"github.com/toolprobe/toolprobe/internal/syntax/jsonvalue"
)

// The library knows only Go's regexp, so ECMA-262 patterns run as extension keywords.

type patternKeyword struct {
	name    string
	pattern *pattern.Pattern
}

func (k patternKeyword) Validate(ctx jsonschema.ValidationContext, v any) error {
	if text, ok := v.(string); ok && !matches(k.pattern, text) {
		return ctx.Error(k.name, "no match")
	}
	return nil
}

func matches(p *pattern.Pattern, text string) bool {
	matched, err := p.Match(text)
	if err != nil {
		panic(limitReached{err})
	}
	return matched
}

// patternPropertiesKeyword also applies additionalProperties, which depends on what matched.
type patternPropertiesKeyword struct {
	*Validator
	schema *canon.Schema
}

// emptyKey stands for the key "", which the library would take for the object itself.
const emptyKey = "~"

// locationToken spells a key as the library does in an instance's location.
func locationToken(key string) string {
	return cmp.Or(url.PathEscape(jsonvalue.EscapeToken(key)), emptyKey)
}

func (k patternPropertiesKeyword) Validate(ctx jsonschema.ValidationContext, v any) error {
	object, _ := v.(map[string]any)
	var failures []error
	for key, value := range object {
		var governing []*canon.Schema
		for _, p := range k.schema.PatternProperties {
			if matches(p.Pattern, key) {
				governing = append(governing, p.Schema)
			}
		}
		if governing == nil && k.schema.Property(key) == nil && k.schema.AdditionalProperties != nil {
			governing = append(governing, k.schema.AdditionalProperties)
		}
		for _, s := range governing {
			ctx.EvaluatedProp(key)
			if err := ctx.Validate(k.prepareForEntries(s), "patternProperties", value, locationToken(key)); err != nil {
				failures = append(failures, err)
			}
		}
	}
	if failures == nil {
		return nil
	}
	return jsonschema.ValidationError{}.Group(ctx.Error("", ""), failures...)
}
