package openapi

import (
	"slices"
	"strings"

	"github.com/toolprobe/toolprobe/internal/syntax/source"
	"github.com/toolprobe/toolprobe/internal/tool/facts"
)

const outputKey = "outputSchema"

var responsesPath = facts.Path{}.Key("responses")

// output returns the schema of the first successful JSON response, or nil.
func (t *toolReader) output() (output *source.Node, fault *Fault) {
	responses := t.node.Get("responses")
	if !responses.Absent() && responses.Kind != source.Mapping {
		return nil, faultf(responses, "responses must be a mapping, not %s", responses.Kind)
	}
	successes := successesOf(responses)
	for _, written := range successes {
		object, fault := t.object(written)
		if fault != nil {
			return nil, fault
		}
		t.accountForStrays(object, responsesPath.Key(written.Key), false)
		rest := *object
		name, why := "other successful responses", onlyIf(bestMedia(object.Get("content")) != nil, "are not the output")
		if media := jsonMedia(object); media != nil && output == nil {
			output = t.outputOf(media.Get("schema"), written)
			var hasOthers bool
			rest, hasOthers = besideSchema(object, media)
			name, why = otherMediaTypes, onlyIf(hasOthers, oneIsRead)
		} else if media == nil {
			name = "responses without a JSON schema"
		}
		rest.Key = written.Key
		t.setAside(&rest, responsesPath, name, why)
	}
	for _, written := range responses.Each {
		if !slices.Contains(successes, written) {
			hasContent := written.Get("content") != nil || t.referent(written).Get("content") != nil
			t.setAside(written, responsesPath, "error responses", onlyIf(hasContent, "are not the output"))
		}
	}
	return output, nil
}

// successesOf orders the responses by status, with 2XX last. The default one is an error if another may be a success.
func successesOf(responses *source.Node) (successes []*source.Node) {
	redirects := false
	for _, response := range responses.Each {
		if len(response.Key) == 3 && response.Key[0] == '2' && !response.Absent() {
			successes = append(successes, response)
		}
		redirects = redirects || strings.HasPrefix(response.Key, "3")
	}
	if fallback := responses.Get("default"); successes == nil && !redirects && !fallback.Absent() {
		return []*source.Node{fallback}
	}
	slices.SortFunc(successes, func(a, b *source.Node) int { return strings.Compare(a.Key, b.Key) })
	return successes
}

func jsonMedia(response *source.Node) *source.Node {
	media := bestMedia(response.Get("content"))
	if media == nil || rankOf(media) > anyMedia || media.Get("schema").Absent() {
		return nil
	}
	return media
}

// outputOf makes a definition of the schema in a shared response, so that it is read once.
func (t *toolReader) outputOf(schema, written *source.Node) *source.Node {
	shared := t.referent(written)
	if shared == nil || schema.Get("$ref") != nil {
		output := t.copySchema(schema, response)
		output.Key = outputKey
		return &output
	}
	return new(mappingAt(schema, outputKey, textAt(schema, "$ref", t.define(schema, t.nameOf(shared), response))))
}
