package support

import (
	"net/url"
	"regexp"
	"strings"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v5"
)

// A patternTable maps the contract's ECMA-262 patterns to matchers. The validator
// knows only Go's syntax, so they reach it under extension keywords.
type patternTable map[string]func(text string) bool

// linearPattern takes an expression that Go's regexp can run.
func linearPattern(expression string) func(string) bool {
	compile := sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
	return func(text string) bool { return compile().MatchString(text) }
}

func (t patternTable) extend(compiler *jsonschema.Compiler) {
	compiler.RegisterExtension("patterns", nil, t)
}

// Compile implements jsonschema.ExtCompiler.
func (t patternTable) Compile(ctx jsonschema.CompilerContext, schema map[string]any) (jsonschema.ExtSchema, error) {
	k := patternKeywords{table: t, byPattern: map[string]*jsonschema.Schema{}}
	k.pattern, k.hasPattern = schema["x-pattern"].(string)
	k.format, _ = schema["x-format"].(string)
	k.declared, _ = schema["properties"].(map[string]any)
	patterns, _ := schema["x-patternProperties"].(map[string]any)
	var err error
	for pattern := range patterns {
		if k.byPattern[pattern], err = ctx.Compile("x-patternProperties/"+pointerToken(pattern), false); err != nil {
			return nil, err
		}
	}
	if schema["x-additionalProperties"] != nil {
		k.others, err = ctx.Compile("x-additionalProperties", false)
	}
	return k, err
}

func pointerToken(key string) string {
	return url.PathEscape(strings.NewReplacer("~", "~0", "/", "~1").Replace(key))
}

type patternKeywords struct {
	table      patternTable
	pattern    string
	hasPattern bool
	// format is the table's key for an asserted format: a star and its name.
	format    string
	declared  map[string]any
	byPattern map[string]*jsonschema.Schema
	others    *jsonschema.Schema
}

func (k patternKeywords) textMatchers() (matchers []func(string) bool) {
	if k.hasPattern {
		matchers = append(matchers, k.table[k.pattern])
	}
	if k.format != "" {
		matchers = append(matchers, k.table[k.format])
	}
	return matchers
}

// Validate implements jsonschema.ExtSchema.
func (k patternKeywords) Validate(ctx jsonschema.ValidationContext, v any) error {
	if text, ok := v.(string); ok && k.hasPattern && !k.table[k.pattern](text) {
		return ctx.Error("pattern", "does not match pattern %s", k.pattern)
	}
	if text, ok := v.(string); ok && k.format != "" && !k.table[k.format](text) {
		return ctx.Error("format", "is not a valid %s", k.format[1:])
	}
	object, _ := v.(map[string]any)
	var failures []error
	for key, value := range object {
		for _, schema := range k.governing(key) {
			ctx.EvaluatedProp(key)
			token := pointerToken(key)
			if key == "" {
				token = `""` // The validator takes an empty token for the object itself.
			}
			if err := ctx.Validate(schema, "patternProperties", value, token); err != nil {
				failures = append(failures, err)
			}
		}
	}
	if failures == nil {
		return nil
	}
	return jsonschema.ValidationError{}.Group(ctx.Error("patternProperties", "patternProperties failed"), failures...)
}

func (k patternKeywords) governing(key string) (schemas []*jsonschema.Schema) {
	for pattern, schema := range k.byPattern {
		if k.table[pattern](key) {
			schemas = append(schemas, schema)
		}
	}
	if schemas == nil && k.declared[key] == nil && k.others != nil {
		schemas = append(schemas, k.others)
	}
	return schemas
}
