package support

import (
	"bytes"
	"encoding/json"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/santhosh-tekuri/jsonschema/v5"
)

// A schemaShortcut gives the validator's verdict without its bookkeeping, which costs ten times the check.
// It knows the plain keywords. For any other keyword or value, it asks the validator about that part.
type schemaShortcut struct {
	*jsonschema.Schema
	isPlain bool
	// kinds are the kinds of node that "type" allows, with 'i' for integers alone.
	kinds string
	// texts are the strings of "enum" or "const".
	texts    map[string]bool
	bounds   []numberBound
	matchers []func(string) bool

	required                   map[string]bool
	properties                 map[string]*schemaShortcut
	others, items, not         *schemaShortcut
	condition, then, otherwise *schemaShortcut
	allOf, anyOf, oneOf        []*schemaShortcut
}

type numberBound struct {
	keyword string
	limit   float64
	isExact bool
}

// A textKeywords is an extension that may do no more than match strings.
type textKeywords interface {
	textMatchers() []func(string) bool
}

type shortcutMaker struct {
	document any
	made     map[*jsonschema.Schema]*schemaShortcut
}

func (m shortcutMaker) of(compiled *jsonschema.Schema) *schemaShortcut {
	if compiled == nil || m.made[compiled] != nil {
		return m.made[compiled]
	}
	_, pointer, _ := strings.Cut(compiled.Location, "#")
	keywords, isObject := atPointer(m.document, pointer).(map[string]any)
	s := &schemaShortcut{Schema: compiled, isPlain: isObject, kinds: `{["0tfn`}
	m.made[compiled] = s
	for keyword, value := range keywords {
		s.isPlain = s.isPlain && m.add(s, keyword, value)
	}
	for _, extension := range compiled.Extensions {
		if text, ok := extension.(textKeywords); ok {
			s.matchers = text.textMatchers()
		}
	}
	return s
}

func (m shortcutMaker) all(compiled []*jsonschema.Schema) (shortcuts []*schemaShortcut) {
	for _, one := range compiled {
		shortcuts = append(shortcuts, m.of(one))
	}
	return shortcuts
}

var nodeKindsOfType = map[string]string{
	"object": "{", "array": "[", "string": `"`, "number": "0", "integer": "i", "boolean": "tf", "null": "n",
}

// add reports whether the keyword is a plain one.
func (m shortcutMaker) add(s *schemaShortcut, keyword string, value any) bool {
	switch keyword {
	case "$schema", "$defs", "minLength", "maxLength", "minItems", "maxItems", "x-pattern", "x-format":
	case "title", "description", "format", "default", "examples", "deprecated":
	case "type":
		s.kinds = ""
		for _, name := range s.Types {
			s.kinds += nodeKindsOfType[name]
		}
	case "enum", "const":
		s.texts = map[string]bool{}
		for _, listed := range slices.Concat(s.Enum, s.Constant) {
			if text, isText := listed.(string); isText {
				s.texts[text] = true
			}
		}
		return (len(s.Enum) == 0) != (len(s.Constant) == 0)
	case "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum":
		number, _ := value.(json.Number)
		limit, isExact := nearestFloat([]byte(number))
		s.bounds = append(s.bounds, numberBound{keyword, limit, isExact})
	case "required":
		s.required = map[string]bool{}
		for _, name := range s.Required {
			s.required[name] = true
		}
	case "properties":
		s.properties = map[string]*schemaShortcut{}
		for name, compiled := range s.Properties {
			s.properties[name] = m.of(compiled)
		}
	case "additionalProperties":
		others, _ := s.AdditionalProperties.(*jsonschema.Schema)
		s.others = m.of(others)
	case "items":
		s.items = m.of(s.Items2020)
	case "$ref":
		s.allOf = append(s.allOf, m.of(s.Ref))
	case "allOf":
		s.allOf = append(s.allOf, m.all(s.AllOf)...)
	case "anyOf":
		s.anyOf = m.all(s.AnyOf)
	case "oneOf":
		s.oneOf = m.all(s.OneOf)
	case "not":
		s.not = m.of(s.Not)
	case "if", "then", "else":
		s.condition, s.then, s.otherwise = m.of(s.If), m.of(s.Then), m.of(s.Else)
	default:
		return false
	}
	return true
}

// nearestFloat also reports whether the number is a whole one that a float64 holds exactly.
func nearestFloat(number []byte) (f float64, isExact bool) {
	f, _ = strconv.ParseFloat(string(number), 64)
	return f, math.Abs(f) < 1<<53 && !bytes.ContainsAny(number, ".eE")
}

func (s *schemaShortcut) accepts(doc *jsonDocument, at int) bool {
	fits, isSure := s.judge(doc, at)
	if !isSure {
		return s.Validate(doc.value(at)) == nil
	}
	if !fits || (s.not != nil && s.not.accepts(doc, at)) || !s.meetsConsequence(doc, at) {
		return false
	}
	return countAccepting(s.allOf, doc, at, len(s.allOf)) == len(s.allOf) &&
		(s.anyOf == nil || countAccepting(s.anyOf, doc, at, 1) == 1) &&
		(s.oneOf == nil || countAccepting(s.oneOf, doc, at, 2) == 1)
}

func (s *schemaShortcut) meetsConsequence(doc *jsonDocument, at int) bool {
	if s.condition == nil {
		return true
	}
	consequence := s.otherwise
	if s.condition.accepts(doc, at) {
		consequence = s.then
	}
	return consequence == nil || consequence.accepts(doc, at)
}

func countAccepting(schemas []*schemaShortcut, doc *jsonDocument, at, most int) (n int) {
	for i := 0; i < len(schemas) && n < most; i++ {
		if schemas[i].accepts(doc, at) {
			n++
		}
	}
	return n
}

// judge applies the keywords that do not combine schemas.
func (s *schemaShortcut) judge(doc *jsonDocument, at int) (fits, isSure bool) {
	kind := doc.nodes[at].kind
	isAllowed := strings.IndexByte(s.kinds, kind) >= 0
	switch {
	case !s.isPlain || (s.texts != nil && kind != '"'):
		return false, false
	case kind == '0' && (isAllowed || strings.IndexByte(s.kinds, 'i') >= 0):
		return s.judgeNumber(doc.raw(at), !isAllowed)
	case !isAllowed:
		return false, true
	case kind == '"':
		return s.acceptsText(doc, at), true
	case kind == '[':
		return s.acceptsList(doc, at), true
	case kind == '{':
		isSure = !doc.repeatsKey(at)
		return isSure && s.acceptsObject(doc, at), isSure
	}
	return true, true
}

// judgeNumber relies on rounding to keep order: only where two numbers round alike is there doubt.
func (s *schemaShortcut) judgeNumber(number []byte, mustBeWhole bool) (fits, isSure bool) {
	if s.bounds == nil && !mustBeWhole {
		return true, true
	}
	f, isExact := nearestFloat(number)
	if mustBeWhole && !isExact {
		return false, false
	}
	for _, b := range s.bounds {
		switch isLower := strings.HasSuffix(b.keyword, "inimum"); {
		case f == b.limit && (!isExact || !b.isExact):
			return false, false
		case f == b.limit && strings.HasPrefix(b.keyword, "exclusive"), isLower && f < b.limit, !isLower && f > b.limit:
			return false, true
		}
	}
	return true, true
}

// isCountWithin takes -1, as the validator does, for no limit.
func isCountWithin(count, least, most int) bool { return count >= least && (most < 0 || count <= most) }

func (s *schemaShortcut) acceptsText(doc *jsonDocument, at int) bool {
	hasLimit := s.MinLength >= 0 || s.MaxLength >= 0
	if s.texts == nil && s.matchers == nil && !hasLimit {
		return true
	}
	text := doc.text(at)
	for _, matches := range s.matchers {
		if !matches(string(text)) {
			return false
		}
	}
	isListed := s.texts == nil || s.texts[string(text)]
	return isListed && (!hasLimit || isCountWithin(utf8.RuneCount(text), s.MinLength, s.MaxLength))
}

func (s *schemaShortcut) acceptsList(doc *jsonDocument, at int) bool {
	for item := at + 1; s.items != nil && item < doc.nodes[at].next; item = doc.nodes[item].next {
		if !s.items.accepts(doc, item) {
			return false
		}
	}
	return isCountWithin(doc.length(at), s.MinItems, s.MaxItems)
}

// acceptsObject takes an object that repeats no key.
func (s *schemaShortcut) acceptsObject(doc *jsonDocument, at int) bool {
	lacking := len(s.required)
	for key := at + 1; key < doc.nodes[at].next; key = doc.nodes[key+1].next {
		name := doc.text(key)
		if lacking > 0 && s.required[string(name)] {
			lacking--
		}
		governing := s.properties[string(name)]
		if governing == nil && s.AdditionalProperties == false {
			return false
		}
		if governing == nil {
			governing = s.others
		}
		if governing != nil && !governing.accepts(doc, key+1) {
			return false
		}
	}
	return lacking == 0
}
