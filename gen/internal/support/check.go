package support

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/url"
	"slices"
	"strings"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v5"
)

// maxProblems keeps an error short enough for a model to act on.
const maxProblems = 10

// A ValidationError lists why a value does not fit its schema.
type ValidationError struct {
	// Problems are sorted, and each starts with the JSON Pointer of the faulty part.
	Problems []string
}

func (e *ValidationError) Error() string {
	shown := e.Problems[:min(len(e.Problems), maxProblems)]
	text := "- " + strings.Join(shown, "\n- ")
	if rest := len(e.Problems) - len(shown); rest > 0 {
		text += fmt.Sprintf("\n- and %d more", rest)
	}
	return text
}

// A lazySchema is compiled when it is first used.
type lazySchema struct {
	text string
	// extend adds keywords to the validator. It is nil for a schema without patterns.
	extend func(*jsonschema.Compiler)

	once     sync.Once
	document any
	compiled *jsonschema.Schema
	err      error
}

func (s *lazySchema) compile() {
	// Only when it is named does the validator take "format" as the annotation that it is.
	document := map[string]json.RawMessage{"$schema": json.RawMessage(`"https://json-schema.org/draft/2020-12/schema"`)}
	if s.err = json.Unmarshal([]byte(s.text), &document); s.err != nil {
		return
	}
	text, _ := json.Marshal(document)
	s.document, _ = parseJSON(text)
	compiler := jsonschema.NewCompiler()
	compiler.LoadURL = func(address string) (io.ReadCloser, error) { return nil, fmt.Errorf("refusing to load %s", address) }
	if s.extend != nil {
		s.extend(compiler)
	}
	const address = "mem:///schema.json"
	if s.err = compiler.AddResource(address, strings.NewReader(string(text))); s.err == nil {
		s.compiled, s.err = compiler.Compile(address)
	}
}

// A checkAborted ends a validation from inside the validator, by panic.
type checkAborted struct{ error }

func (s *lazySchema) check(v any) (err error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case checkAborted:
			err = cause.error
		default:
			panic(cause)
		}
	}()
	if s.once.Do(s.compile); s.err != nil {
		return s.err
	}
	err = s.compiled.Validate(v)
	var failure *jsonschema.ValidationError
	if !errors.As(err, &failure) {
		return err
	}
	var problems []string
	for _, leaf := range relevantFailures(failure) {
		problems = append(problems, describePlace(leaf.InstanceLocation)+": "+s.describe(leaf))
	}
	slices.Sort(problems)
	return &ValidationError{slices.Compact(problems)}
}

func describePlace(pointer string) string {
	if pointer == "" {
		return "(top level)"
	}
	if readable, err := url.PathUnescape(pointer); err == nil {
		return readable
	}
	return pointer
}

func failedKeyword(failure *jsonschema.ValidationError) string {
	return failure.KeywordLocation[strings.LastIndexByte(failure.KeywordLocation, '/')+1:]
}

// relevantFailures keeps, of a union, the branch whose type and tag the value has.
func relevantFailures(failure *jsonschema.ValidationError) (leaves []*jsonschema.ValidationError) {
	if len(failure.Causes) == 0 {
		return []*jsonschema.ValidationError{failure}
	}
	isUnion := failedKeyword(failure) == "anyOf" || failedKeyword(failure) == "oneOf"
	var meant, wrongTags, wrongTypes []*jsonschema.ValidationError
	for _, cause := range failure.Causes {
		branch := relevantFailures(cause)
		leaves = append(leaves, branch...)
		wrongType := slices.IndexFunc(branch, func(leaf *jsonschema.ValidationError) bool {
			return failedKeyword(leaf) == "type" && leaf.InstanceLocation == failure.InstanceLocation
		})
		wrongTag := slices.IndexFunc(branch, func(leaf *jsonschema.ValidationError) bool {
			isConstant := strings.HasPrefix(leaf.Message, "value must be ") && !strings.HasPrefix(leaf.Message, "value must be one of")
			return isConstant && strings.Count(leaf.InstanceLocation, "/") <= strings.Count(failure.InstanceLocation, "/")+1
		})
		switch {
		case wrongType >= 0:
			wrongTypes = append(wrongTypes, branch[wrongType])
		case wrongTag >= 0:
			wrongTags = append(wrongTags, branch[wrongTag])
		case meant == nil || len(branch) < len(meant):
			meant = branch
		}
	}
	switch {
	case !isUnion:
		return leaves
	case meant != nil:
		return meant
	case wrongTags != nil:
		return eitherOf(wrongTags)
	}
	return eitherOf(wrongTypes)
}

// eitherOf joins failures of which any one may be mended.
func eitherOf(failures []*jsonschema.ValidationError) []*jsonschema.ValidationError {
	joined := *failures[0]
	for _, other := range failures[1:] {
		if other.InstanceLocation == joined.InstanceLocation && !strings.Contains(joined.Message, other.Message) {
			joined.Message += ", or " + other.Message
		}
	}
	return []*jsonschema.ValidationError{&joined}
}

// describe adds the accepted names to a complaint about an unknown one.
func (s *lazySchema) describe(failure *jsonschema.ValidationError) string {
	if failedKeyword(failure) == "not" {
		return "not allowed"
	}
	if failedKeyword(failure) != "additionalProperties" {
		return failure.Message
	}
	_, pointer, _ := strings.Cut(failure.AbsoluteKeywordLocation, "#")
	at := s.document
	for _, token := range strings.Split(strings.TrimSuffix(pointer, "additionalProperties")+"properties", "/")[1:] {
		token, _ = url.PathUnescape(token)
		switch parent := at.(type) {
		case map[string]any:
			at = parent[strings.NewReplacer("~1", "/", "~0", "~").Replace(token)]
		case []any:
			var i int
			_, _ = fmt.Sscan(token, &i)
			at = parent[i]
		}
	}
	properties, _ := at.(map[string]any)
	accepted := []string{}
	for name, schema := range properties {
		if !isForbidden(schema) {
			accepted = append(accepted, name)
		}
	}
	slices.Sort(accepted)
	unknown := strings.Split(strings.TrimSuffix(strings.TrimPrefix(failure.Message, "additionalProperties "), " not allowed"), ", ")
	slices.Sort(unknown)
	return fmt.Sprintf("unknown %s; the accepted names are %q", strings.Join(unknown, ", "), accepted)
}

// isForbidden recognises the two spellings of a schema that accepts nothing.
func isForbidden(schema any) bool {
	keywords, _ := schema.(map[string]any)
	negated, negates := keywords["not"].(map[string]any)
	return schema == false || (negates && len(negated) == 0)
}
