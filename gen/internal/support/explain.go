package support

import (
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v5"
)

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
	var meant, lacking, wrongTags, wrongTypes []*jsonschema.ValidationError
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
		if onlyLacks(branch, failure.InstanceLocation) {
			lacking = append(lacking, branch[0])
		}
		switch {
		case wrongType >= 0:
			wrongTypes = append(wrongTypes, branch[wrongType])
		case wrongTag >= 0:
			wrongTags = append(wrongTags, branch[wrongTag])
		case meant == nil || isNearer(branch, meant, failure.InstanceLocation):
			meant = branch
		}
	}
	switch {
	case !isUnion:
		return leaves
	case len(lacking) > 1 && onlyLacks(meant, failure.InstanceLocation):
		return anyOfMissing(lacking)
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

// missingPrefix starts the validator's message for "required".
const missingPrefix = "missing properties: "

// isNearer prefers the branch whose required properties an object has, and then the one with fewer failures.
func isNearer(branch, other []*jsonschema.ValidationError, object string) bool {
	isLack := func(leaf *jsonschema.ValidationError) bool {
		return failedKeyword(leaf) == "required" && leaf.InstanceLocation == object
	}
	if lacks := slices.ContainsFunc(branch, isLack); lacks != slices.ContainsFunc(other, isLack) {
		return !lacks
	}
	return len(branch) < len(other)
}

// onlyLacks reports whether all that is wrong with a branch is that an object lacks properties.
func onlyLacks(branch []*jsonschema.ValidationError, object string) bool {
	return len(branch) == 1 && failedKeyword(branch[0]) == "required" && branch[0].InstanceLocation == object
}

// anyOfMissing names every way out of an either-or.
func anyOfMissing(failures []*jsonschema.ValidationError) []*jsonschema.ValidationError {
	var ways []string
	for _, failure := range failures {
		way := strings.ReplaceAll(strings.TrimPrefix(failure.Message, missingPrefix), "', '", "' and '")
		if !slices.Contains(ways, way) {
			ways = append(ways, way)
		}
	}
	joined := *failures[0]
	joined.Message = missingPrefix + joinWays(ways)
	return []*jsonschema.ValidationError{&joined}
}

func joinWays(ways []string) string {
	if slices.ContainsFunc(ways, func(way string) bool { return strings.Contains(way, "' and '") }) {
		return strings.Join(ways, ", or ")
	}
	return strings.Join(ways, " or ")
}

// describe rewords the failures whose message would not tell a model what to do.
func (s *lazySchema) describe(failure *jsonschema.ValidationError, root any) string {
	_, pointer, _ := strings.Cut(failure.AbsoluteKeywordLocation, "#")
	_, isObject := atPointer(root, failure.InstanceLocation).(map[string]any)
	switch failedKeyword(failure) {
	case "not":
		negated, _ := atPointer(s.document, pointer).(map[string]any)
		if names := s.requiredBy(negated); isObject && len(negated) == 1 && len(names) > 1 {
			return strings.Join(names, " and ") + " may not be given together"
		}
		return "not allowed"
	case "oneOf":
		branches, _ := atPointer(s.document, pointer).([]any)
		if ways := s.waysThrough(branches); isObject && ways != nil {
			return "only one of these may be given: " + joinWays(ways)
		}
		return "fits more than one alternative, but must fit exactly one"
	case "additionalProperties":
		properties := atPointer(s.document, strings.TrimSuffix(pointer, "additionalProperties")+"properties")
		return describeUnknownNames(failure.Message, properties)
	}
	return failure.Message
}

// requiredBy quotes the names that a schema requires, itself or through a reference.
func (s *lazySchema) requiredBy(schema any) (names []string) {
	keywords, _ := schema.(map[string]any)
	if ref, ok := keywords["$ref"].(string); ok {
		names = s.requiredBy(atPointer(s.document, strings.TrimPrefix(ref, "#")))
	}
	required, _ := keywords["required"].([]any)
	for _, name := range required {
		names = append(names, fmt.Sprintf("'%s'", name))
	}
	return names
}

// waysThrough returns what each branch alone requires, or nil if that does not tell them apart.
func (s *lazySchema) waysThrough(branches []any) (ways []string) {
	uses := map[string]int{}
	for _, branch := range branches {
		for _, name := range s.requiredBy(branch) {
			uses[name]++
		}
	}
	for _, branch := range branches {
		own := slices.DeleteFunc(s.requiredBy(branch), func(name string) bool { return uses[name] >= len(branches) })
		way := strings.Join(own, " and ")
		if way == "" || slices.Contains(ways, way) {
			return nil
		}
		ways = append(ways, way)
	}
	return ways
}

// atPointer follows a JSON Pointer as the validator spells it. It returns nil where nothing is.
func atPointer(at any, pointer string) any {
	for _, token := range strings.Split(pointer, "/")[1:] {
		token, _ = url.PathUnescape(token)
		object, _ := at.(map[string]any)
		list, _ := at.([]any)
		at = object[strings.ReplaceAll(strings.ReplaceAll(token, "~1", "/"), "~0", "~")]
		if i, err := strconv.Atoi(token); err == nil && i >= 0 && i < len(list) {
			at = list[i]
		}
	}
	return at
}

func describeUnknownNames(message string, properties any) string {
	declared, _ := properties.(map[string]any)
	accepted := []string{}
	for name, schema := range declared {
		if !isForbidden(schema) {
			accepted = append(accepted, name)
		}
	}
	slices.Sort(accepted)
	listed := strings.TrimSuffix(strings.TrimPrefix(message, "additionalProperties "), " not allowed")
	unknown := strings.Split(listed, ", ")
	slices.Sort(unknown)
	return fmt.Sprintf("unknown %s; the accepted names are %q", strings.Join(unknown, ", "), accepted)
}

// isForbidden recognises the two spellings of a schema that accepts nothing.
func isForbidden(schema any) bool {
	keywords, _ := schema.(map[string]any)
	negated, negates := keywords["not"].(map[string]any)
	return schema == false || (negates && len(negated) == 0)
}
