package canon

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/toolprobe/toolprobe/internal/syntax/spell"
)

type draft uint8

const (
	// anyDraft is a schema without "$schema". It is read as 2020-12, with the
	// older spellings that cannot be mistaken for anything else.
	anyDraft draft = iota
	draft4
	draft6
	draft7
	draft2019
	draft2020
)

func (d draft) String() string {
	return [...]string{"2020-12", "draft-04", "draft-06", "draft-07", "2019-09", "2020-12"}[d]
}

// draftOf reads "$schema". An unknown meta-schema is never fetched, so it names no draft.
func draftOf(uri string) draft {
	for d := draft4; d <= draft2020; d++ {
		if strings.Contains(uri, "json-schema.org/") && strings.Contains(uri, d.String()) {
			return d
		}
	}
	return anyDraft
}

// refHidesSiblings reports whether keywords beside "$ref" are ignored.
func (d draft) refHidesSiblings() bool { return d != anyDraft && d <= draft7 }

type role uint8

const (
	roleAssertion  role = iota // restricts values, itself or through subschemas
	roleAnnotation             // describes values
	roleStructure              // names or holds schemas
)

type keyword struct {
	role role
	// since and until are the first and last drafts that have the keyword; zero is no bound.
	since, until draft
}

func (k keyword) existsIn(d draft) bool {
	return d == anyDraft || (d >= k.since && (k.until == anyDraft || d <= k.until))
}

var keywords = map[string]keyword{
	"$schema":          {role: roleStructure},
	"$id":              {role: roleStructure},
	"$anchor":          {role: roleStructure},
	"$dynamicAnchor":   {role: roleStructure},
	"$recursiveAnchor": {role: roleStructure},
	"$vocabulary":      {role: roleStructure},
	"$defs":            {role: roleStructure},
	"definitions":      {role: roleStructure},

	"$ref":          {},
	"$dynamicRef":   {since: draft2020},
	"$recursiveRef": {since: draft2019, until: draft2019},
	"type":          {},
	"enum":          {},
	"const":         {since: draft6},
	"allOf":         {},
	"anyOf":         {},
	"oneOf":         {},
	"not":           {},
	"if":            {since: draft7},
	"then":          {since: draft7},
	"else":          {since: draft7},

	"minimum":          {},
	"exclusiveMinimum": {},
	"maximum":          {},
	"exclusiveMaximum": {},
	"multipleOf":       {},
	"minLength":        {},
	"maxLength":        {},
	"pattern":          {},

	"properties":            {},
	"patternProperties":     {},
	"additionalProperties":  {},
	"unevaluatedProperties": {since: draft2019},
	"propertyNames":         {since: draft6},
	"required":              {},
	"minProperties":         {},
	"maxProperties":         {},
	"dependencies":          {until: draft7},
	"dependentRequired":     {since: draft2019},
	"dependentSchemas":      {since: draft2019},

	"prefixItems":      {since: draft2020},
	"items":            {},
	"additionalItems":  {until: draft2019},
	"unevaluatedItems": {since: draft2019},
	"contains":         {since: draft6},
	"minContains":      {since: draft2019},
	"maxContains":      {since: draft2019},
	"minItems":         {},
	"maxItems":         {},
	"uniqueItems":      {},

	"title":            {role: roleAnnotation},
	"description":      {role: roleAnnotation},
	"$comment":         {role: roleAnnotation},
	"format":           {role: roleAnnotation},
	"default":          {role: roleAnnotation},
	"examples":         {role: roleAnnotation},
	"deprecated":       {role: roleAnnotation},
	"readOnly":         {role: roleAnnotation},
	"writeOnly":        {role: roleAnnotation},
	"contentEncoding":  {role: roleAnnotation},
	"contentMediaType": {role: roleAnnotation},
	"contentSchema":    {role: roleAnnotation},

	// From OpenAPI, Gemini and editors: common enough that none is a slip.
	"nullable":            {role: roleAnnotation},
	"example":             {role: roleAnnotation},
	"discriminator":       {role: roleAnnotation},
	"externalDocs":        {role: roleAnnotation},
	"propertyOrdering":    {role: roleAnnotation},
	"enumNames":           {role: roleAnnotation},
	"enumDescriptions":    {role: roleAnnotation},
	"markdownDescription": {role: roleAnnotation},
}

// Keywords lists, sorted, every keyword that [Read] knows.
func Keywords() []string {
	return slices.Sorted(maps.Keys(keywords))
}

// IsKeyword reports whether word is among [Keywords].
func IsKeyword(word string) bool {
	_, known := keywords[word]
	return known
}

// Hints remembers what to suggest for each unknown keyword of one file, because a generator puts the
// same one on every schema. It is safe for concurrent use, and a nil *Hints remembers nothing.
type Hints struct{ byWord sync.Map }

// of returns the keyword that word is a slip for, or "".
func (h *Hints) of(word string) string {
	if h != nil {
		if known, ok := h.byWord.Load(word); ok {
			return known.(string)
		}
	}
	meant, _ := spell.Closest(word, Keywords())
	if h != nil {
		h.byWord.Store(word, meant)
	}
	return meant
}
