// Package openapitest holds the tools that toolprobe makes of OpenAPI descriptions against kin-openapi.
// It is a module of its own, so that toolprobe does not need that library.
package openapitest

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"
	"github.com/santhosh-tekuri/jsonschema/v5"

	"github.com/toolprobe/toolprobe/compile"
)

var description = flag.String("description", "", "a real description, in which each operation has an operationId")

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// A pairing is an operation as each of the two has read it.
type pairing struct {
	route *routers.Route
	tool  compile.Tool
}

// pairings matches them by operationId, and by description too where a name was cut.
func pairings(t *testing.T, file string) (found []pairing) {
	t.Helper()
	loader := openapi3.NewLoader()
	loader.IsExternalRefsAllowed, loader.ReadFromURIFunc = true, openapi3.ReadFromFile
	document := must(loader.LoadFromFile(file))
	tools := must(compile.File(file)).Tools()
	for path, item := range document.Paths.Map() {
		for method, operation := range item.Operations() {
			name := strings.NewReplacer("/", "_", ".", "_").Replace(operation.OperationID)
			i := slices.IndexFunc(tools, func(tool compile.Tool) bool {
				return tool.Name == name || (len(name) > 64 && tool.Name[:min(55, len(tool.Name))] == name[:55] &&
					strings.TrimSpace(tool.Description) == strings.TrimSpace(operation.Description))
			})
			if i < 0 {
				t.Fatalf("%s %s is no tool", method, path)
			}
			route := &routers.Route{Spec: document, Path: path, PathItem: item, Method: method, Operation: operation}
			found = append(found, pairing{route, tools[i]})
		}
	}
	if len(found) != len(tools) {
		t.Fatalf("%d operations, but %d tools", len(found), len(tools))
	}
	slices.SortFunc(found, func(a, b pairing) int { return strings.Compare(a.tool.Name, b.tool.Name) })
	return found
}

func (p pairing) parameters() map[string]*openapi3.Parameter {
	byName := map[string]*openapi3.Parameter{}
	for _, parameter := range slices.Concat(p.route.PathItem.Parameters, p.route.Operation.Parameters) {
		byName[parameter.Value.Name] = parameter.Value
	}
	return byName
}

func (p pairing) body() *openapi3.Schema {
	if body := p.route.Operation.RequestBody; body != nil {
		for _, name := range []string{"application/json", "application/x-www-form-urlencoded"} {
			if media := body.Value.Content[name]; media != nil && media.Schema != nil {
				return media.Schema.Value
			}
		}
	}
	return nil
}

type root struct {
	Properties map[string]any
	Required   []string
}

func (p pairing) arguments() (args root) {
	err := json.Unmarshal(p.tool.Args, &args)
	return must(args, err)
}

// request sends the arguments that are no parameters as the body.
func (p pairing) request(call map[string]any) *openapi3filter.RequestValidationInput {
	rest, query, header, inPath := maps.Clone(call), url.Values{}, http.Header{}, map[string]string{}
	for name, parameter := range p.parameters() {
		value, isGiven := call[name]
		delete(rest, name)
		switch {
		case !isGiven:
		case parameter.In == "path":
			inPath[name] = fmt.Sprint(value)
		case parameter.In == "query":
			query.Set(name, fmt.Sprint(value))
		default:
			header.Set(name, fmt.Sprint(value))
		}
	}
	var body []byte
	needsObject := p.body() != nil && p.route.Operation.RequestBody.Value.Required && p.arguments().Properties["body"] == nil
	if whole, isWhole := rest["body"]; isWhole {
		body = must(json.Marshal(whole))
	} else if len(rest) > 0 || needsObject {
		body = must(json.Marshal(rest))
	}
	request := httptest.NewRequest(p.route.Method, "/?"+query.Encode(), bytes.NewReader(body))
	request.Header = header
	header.Set("Content-Type", "application/json")
	options := &openapi3filter.Options{SkipSettingDefaults: true}
	return &openapi3filter.RequestValidationInput{Request: request, PathParams: inPath, Route: p.route, Options: options}
}

// A generator makes values that are near a schema, and often miss it.
type generator struct{ *rand.Rand }

var scalars = []any{nil, true, 0.0, 1.0, 2.5, 9.0, 10.0, 101.0, "", "clay", "root", "Leaf", "a long text", []any{}, map[string]any{}}

func pick[T any](g generator, choices []T) T { return choices[g.IntN(len(choices))] }

// value has no property that the side lacks. To the tool that is one more undeclared name, and to the library a fault.
func (g generator) value(s *openapi3.Schema, isRequest bool, depth int) any {
	branches := slices.Concat(s.OneOf, s.AnyOf)
	switch {
	case g.IntN(12) == 0 || depth > 4:
		return pick(g, scalars)
	case s.Enum != nil:
		return pick(g, s.Enum)
	case s.Items != nil:
		return []any{g.value(s.Items.Value, isRequest, depth+1)}
	case len(properties(s)) == 0 && branches != nil:
		return g.value(pick(g, branches).Value, isRequest, depth+1)
	case len(properties(s)) > 0:
		object := map[string]any{}
		for name, property := range sorted(properties(s)) {
			isHidden := (isRequest && property.ReadOnly) || (!isRequest && property.WriteOnly)
			if !isHidden && g.IntN(5) > 0 {
				object[name] = g.value(property, isRequest, depth+1)
			}
		}
		if g.IntN(8) == 0 {
			object["other"] = pick(g, scalars)
		}
		return object
	case s.Type.Includes("string"):
		return pick(g, scalars[9:13])
	}
	return pick(g, scalars[2:8])
}

func sorted[V any](m map[string]V) func(func(string, V) bool) {
	return func(yield func(string, V) bool) {
		for _, key := range slices.Sorted(maps.Keys(m)) {
			if !yield(key, m[key]) {
				return
			}
		}
	}
}

func properties(s *openapi3.Schema) map[string]*openapi3.Schema {
	all := map[string]*openapi3.Schema{}
	for _, part := range s.AllOf {
		maps.Copy(all, properties(part.Value))
	}
	for name, property := range s.Properties {
		all[name] = property.Value
	}
	return all
}

// call gives each parameter a value of its own type, since a URL does not keep types.
func (g generator) call(p pairing) map[string]any {
	call := map[string]any{}
	if body := p.body(); body != nil && g.IntN(6) > 0 {
		value := g.value(body, true, 0)
		if p.arguments().Properties["body"] != nil {
			call["body"] = value
		} else if object, ok := value.(map[string]any); ok {
			maps.Copy(call, object)
		}
	}
	for name, parameter := range sorted(p.parameters()) {
		switch {
		case g.IntN(6) == 0:
		case parameter.Schema.Value.Type.Includes("string"):
			call[name] = pick(g, scalars[9:13])
		default:
			call[name] = pick(g, scalars[2:8])
		}
	}
	return call
}

// agree fails where the two disagree, or where the values are not of both kinds.
func agree(t *testing.T, schema []byte, next func() any, judge func(any) error) {
	t.Helper()
	ours, verdicts := jsonschema.MustCompileString("schema.json", string(schema)), map[bool]int{}
	for range 500 {
		value := next()
		own, theirs := ours.Validate(value), judge(value)
		if verdicts[own == nil]++; (own == nil) != (theirs == nil) {
			t.Fatalf("%s\ntoolprobe: %v\nkin-openapi: %v", must(json.Marshal(value)), own, theirs)
		}
	}
	if verdicts[true] < 10 || verdicts[false] < 10 {
		t.Errorf("%d values are valid and %d are not", verdicts[true], verdicts[false])
	}
}

func TestCallsAndResultsAreJudgedAlike(t *testing.T) {
	for _, file := range must(filepath.Glob("testdata/*.yaml")) {
		for _, p := range pairings(t, file) {
			t.Run(filepath.Base(file)+"/"+p.tool.Name, func(t *testing.T) {
				g := generator{rand.New(rand.NewPCG(1, 2))}
				agree(t, p.tool.Args, func() any { return g.call(p) }, func(call any) error {
					return openapi3filter.ValidateRequest(t.Context(), p.request(call.(map[string]any)))
				})
				response := p.route.Operation.Responses.Status(http.StatusOK)
				if response == nil {
					return
				}
				schema := response.Value.Content["application/json"].Schema.Value
				agree(t, p.tool.Output, func() any { return g.value(schema, false, 0) }, func(result any) error {
					answer := &openapi3filter.ResponseValidationInput{
						RequestValidationInput: p.request(nil), Status: http.StatusOK,
						Header: http.Header{"Content-Type": {"application/json"}},
					}
					return openapi3filter.ValidateResponse(t.Context(), answer.SetBodyBytes(must(json.Marshal(result))))
				})
			})
		}
	}
}

func TestNoArgumentIsLost(t *testing.T) {
	files := must(filepath.Glob("testdata/*.yaml"))
	if *description != "" {
		files = []string{*description}
	}
	for _, file := range files {
		count, whole := 0, 0
		for _, p := range pairings(t, file) {
			args, parameters := p.arguments(), p.parameters()
			for name, parameter := range parameters {
				if count++; args.Properties[name] == nil || slices.Contains(args.Required, name) != parameter.Required {
					t.Errorf("%s: the parameter %s is missing, or differs in being required", p.tool.Name, name)
				}
			}
			if p.body() == nil {
				continue
			}
			if args.Properties["body"] != nil && properties(p.body())["body"] == nil {
				whole++
				continue
			}
			for name, property := range properties(p.body()) {
				if parameters[name] != nil {
					name = "body_" + name
				}
				if count++; (args.Properties[name] == nil) != property.ReadOnly {
					t.Errorf("%s: the property %s is missing, or is read-only", p.tool.Name, name)
				}
			}
		}
		t.Logf("%s: %d parameters and properties, and %d bodies that are one argument", file, count, whole)
	}
}
