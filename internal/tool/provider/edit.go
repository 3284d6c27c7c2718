package provider

import (
	"slices"

	"github.com/toolprobe/toolprobe/internal/base/lazy"
	"github.com/toolprobe/toolprobe/internal/jsonschema/canon"
	"github.com/toolprobe/toolprobe/internal/syntax/source"
)

// An Edit is a remedy that takes one member of a tool or a schema, as the user wrote it.
type Edit struct {
	Holder *source.Node
	Key    string
	// Value is what the member becomes: a string, false or a schema. With nil, the member goes.
	Value any
}

var oddCharacters = lazy.Regexp(`[^a-zA-Z0-9_-]+`)

// Edit reports false where the remedy takes more, or another target refuses it.
func (r Rejection) Edit() (Edit, bool) {
	if r.fault == oddName && r.Tool != nil {
		name := oddCharacters().ReplaceAllString(r.Tool.Name, "_")
		return Edit{r.definitionSource(), "name", name}, name != r.Tool.Name
	}
	if r.holder == nil || r.conflict != "" {
		return Edit{}, false
	}
	keyword := r.pointer[len(r.pointer)-1]
	switch r.fault {
	case openObject:
		return Edit{r.holder, keyword, false}, true
	case bareArray:
		return Edit{r.holder, "items", map[string]any{"type": "string"}}, true
	case noType:
		return Edit{r.holder, "type", "string"}, r.holder.Get("properties") == nil && r.holder.Get("items") == nil
	}
	isAboutKeyword := r.Limit.Topic == TopicKeyword || r.Limit.Topic == TopicPattern
	needsRewording := []string{"type", "required", "$ref", "const", "enum"}
	isDetail := canon.Holds(keyword) == canon.NoSchema && !slices.Contains(needsRewording, keyword)
	return Edit{r.holder, keyword, nil}, isAboutKeyword && (isDetail || keyword == "additionalProperties")
}

// definitionSource is the mapping that has the tool's name, which a tool list may wrap in another.
func (r Rejection) definitionSource() *source.Node {
	if r.Tool.Definition != nil {
		return r.Tool.Definition.Source
	}
	return r.Tool.Source
}
