package validate

import "github.com/santhosh-tekuri/jsonschema/v5"

// A textEnum is an extension keyword for a long enum of strings, which the library would search in turn.
type textEnum map[string]bool

// manyTexts returns nil for any other enum.
func manyTexts(values []any) textEnum {
	const few = 32
	if len(values) <= few {
		return nil
	}
	texts := make(textEnum, len(values))
	for _, v := range values {
		text, isText := v.(string)
		if !isText {
			return nil
		}
		texts[text] = true
	}
	return texts
}

func (e textEnum) Validate(ctx jsonschema.ValidationContext, v any) error {
	if text, isText := v.(string); !isText || !e[text] {
		return ctx.Error("enum", "not listed")
	}
	return nil
}
