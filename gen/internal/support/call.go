package support

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"runtime/debug"
	"strings"
)

// A Definition describes a tool to a model. Its JSON form is MCP's.
type Definition struct {
	Name        string          `json:"name"`
	Title       string          `json:"title,omitempty"`
	Description string          `json:"description,omitempty"`
	InputSchema json.RawMessage `json:"inputSchema"`
	// OutputSchema is nil for a tool that returns text.
	OutputSchema json.RawMessage `json:"outputSchema,omitempty"`
	// Annotations holds MCP's hints, or is nil.
	Annotations json.RawMessage `json:"annotations,omitempty"`
	// Strict says that InputSchema is for a provider's strict mode, which the request must ask for.
	Strict bool `json:"-"`
}

// A Result is a tool's answer, always fit to hand to the model.
type Result struct {
	// Content is the answer as text: a result's JSON, or what went wrong.
	Content string
	// Structured is the result of a tool that has an output schema.
	Structured json.RawMessage
	IsError    bool
}

// A ToolError is a failure whose message is meant for the model.
// Any other error of a handler reaches the model only as a generic message.
type ToolError struct {
	Message string
}

func (e *ToolError) Error() string { return e.Message }

// A Caller carries a call to wherever the tools run.
type Caller func(ctx context.Context, tool string, args json.RawMessage) (Result, error)

// A toolSpec is all that is known of one tool.
type toolSpec struct {
	Definition
	// args and output are nil where the definition's own schemas can be checked as they are.
	args, output *lazySchema
	// undo, when set, reverses what was done to the definition for a provider.
	undo        func(args any) any
	mockSuccess string
	mockErrors  []MockError
	mockCases   []*mockCase
}

func newToolSpec(t toolSpec) *toolSpec {
	if t.args == nil {
		t.args = &lazySchema{text: string(t.InputSchema)}
	}
	if t.output == nil && t.OutputSchema != nil {
		t.output = &lazySchema{text: string(t.OutputSchema)}
	}
	return &t
}

func definitionsOf(specs []*toolSpec) []Definition {
	definitions := make([]Definition, len(specs))
	for i, spec := range specs {
		d := spec.Definition
		d.InputSchema, d.OutputSchema, d.Annotations = bytes.Clone(d.InputSchema), bytes.Clone(d.OutputSchema), bytes.Clone(d.Annotations)
		definitions[i] = d
	}
	return definitions
}

func refuseCall(format string, args ...any) (Result, error) {
	err := fmt.Errorf(format, args...)
	return Result{Content: err.Error(), IsError: true}, err
}

func unknownTool(name string, specs []*toolSpec) (Result, error) {
	names := make([]string, len(specs))
	for i, spec := range specs {
		names[i] = spec.Name
	}
	return refuseCall("unknown tool %q; the tools are %s", name, strings.Join(names, ", "))
}

// checkArgs reads no arguments at all as an empty object, which is how some clients send it.
func (t *toolSpec) checkArgs(data []byte) (jsonDocument, error) {
	if text := bytes.TrimSpace(data); len(text) == 0 || string(text) == "null" {
		data = []byte("{}")
	}
	doc, err := scanJSON(data)
	if err != nil {
		return doc, fmt.Errorf("the arguments of %s are not valid JSON: %w", t.Name, err)
	}
	if t.undo != nil {
		args := t.undo(doc.value(0))
		data, _ = marshalValue(&args) // What was read can be written and read again.
		doc, _ = scanJSON(data)
	}
	if err := t.args.check(&doc); err != nil {
		return doc, fmt.Errorf("invalid arguments for %s:\n%w", t.Name, err)
	}
	return doc, nil
}

func serveTool[A, R any](ctx context.Context, t *toolSpec, data []byte, handle func(context.Context, A) (R, error)) (result Result, err error) {
	failed := Result{Content: t.Name + " failed because of an internal error", IsError: true}
	defer func() {
		if cause := recover(); cause != nil {
			result, err = failed, fmt.Errorf("%s panicked: %v\n%s", t.Name, cause, debug.Stack())
		}
	}()
	checked, err := t.checkArgs(data)
	if err != nil {
		return refuseCall("%w", err)
	}
	var args A
	if err := (&jsonDecoder{jsonDocument: checked}).into(&args); err != nil {
		return refuseCall("invalid arguments for %s:\n- %w", t.Name, err)
	}
	answer, err := handle(ctx, args)
	if err == nil {
		result, err = t.resultOf(&answer)
	}
	if err == nil {
		return result, nil
	}
	var forModel *ToolError
	if errors.As(err, &forModel) {
		failed.Content = forModel.Message
	}
	return failed, fmt.Errorf("%s: %w", t.Name, err)
}

func (t *toolSpec) resultOf(answer any) (Result, error) {
	if t.output == nil {
		return Result{Content: *answer.(*string)}, nil
	}
	data, err := marshalValue(answer)
	if err != nil {
		return Result{}, fmt.Errorf("encoding the result: %w", err)
	}
	doc, err := scanJSON(data)
	if err == nil {
		err = t.output.check(&doc)
	}
	if err != nil {
		return Result{}, fmt.Errorf("the result breaks the contract:\n%w", err)
	}
	return Result{Content: string(data), Structured: data}, nil
}

// callTool validates the arguments but not the result, so that a newer server may add to it.
func callTool[R, A any](ctx context.Context, call Caller, t *toolSpec, args A) (answer R, err error) {
	data, err := marshalValue(&args)
	if err == nil {
		_, err = t.checkArgs(data)
	}
	if err != nil {
		return answer, err
	}
	result, err := call(ctx, t.Name, data)
	switch {
	case result.IsError:
		return answer, &ToolError{result.Content}
	case err != nil:
		return answer, err
	}
	err = t.readResult(result, &answer)
	return answer, err
}

func (t *toolSpec) readResult(result Result, answer any) error {
	if t.output == nil {
		*answer.(*string) = result.Content
		return nil
	}
	if result.Structured == nil {
		result.Structured = []byte(result.Content)
	}
	doc, err := scanJSON(result.Structured)
	if err == nil {
		err = (&jsonDecoder{jsonDocument: doc, isResult: true}).into(answer)
	}
	if err != nil {
		return fmt.Errorf("reading the result of %s: %w", t.Name, err)
	}
	return nil
}
