package support

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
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
	shortcut *schemaShortcut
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
	if s.err = compiler.AddResource(address, strings.NewReader(string(text))); s.err != nil {
		return
	}
	compiled, err := compiler.Compile(address)
	s.shortcut, s.err = shortcutMaker{s.document, map[*jsonschema.Schema]*schemaShortcut{}}.of(compiled), err
}

// A checkAborted ends a validation from inside the validator, by panic.
type checkAborted struct{ error }

// check validates a whole document. The validator has the last word on one that does not fit.
func (s *lazySchema) check(doc *jsonDocument) (err error) {
	defer recoverAbortedCheck(&err)
	if s.once.Do(s.compile); s.err != nil || s.shortcut.accepts(doc, 0) {
		return s.err
	}
	v := doc.value(0)
	err = s.shortcut.Validate(v)
	var failure *jsonschema.ValidationError
	if !errors.As(err, &failure) {
		return err
	}
	var problems []string
	for _, leaf := range relevantFailures(failure) {
		problems = append(problems, describePlace(leaf.InstanceLocation)+": "+s.describe(leaf, v))
	}
	slices.Sort(problems)
	return &ValidationError{slices.Compact(problems)}
}

func (s *lazySchema) accepts(doc *jsonDocument, at int) bool {
	defer recoverAbortedCheck(new(error))
	s.once.Do(s.compile)
	return s.err == nil && s.shortcut.accepts(doc, at)
}

func recoverAbortedCheck(err *error) {
	switch cause := recover().(type) {
	case nil:
	case checkAborted:
		*err = cause.error
	default:
		panic(cause)
	}
}
