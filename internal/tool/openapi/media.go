package openapi

import (
	"cmp"
	"strings"

	"github.com/toolprobe/toolprobe/internal/syntax/source"
)

// A mediaRank orders media types by how well their schema describes a JSON value.
type mediaRank int

const (
	plainJSON mediaRank = iota
	otherJSON
	// anyMedia is a range, which is how some generators write JSON.
	anyMedia
	form
	otherMedia
)

func rankOf(media *source.Node) mediaRank {
	name, _, _ := strings.Cut(strings.ToLower(media.Key), ";")
	switch name = strings.TrimSpace(name); {
	case name == "application/json":
		return plainJSON
	case strings.HasSuffix(name, "+json") || name == "text/json":
		return otherJSON
	case name == "*/*" || name == "application/*":
		return anyMedia
	case name == "application/x-www-form-urlencoded" || name == "multipart/form-data":
		return form
	}
	return otherMedia
}

// bestMedia returns the entry of a "content" to read, whatever their order, or nil.
func bestMedia(content *source.Node) (best *source.Node) {
	if !content.Is(source.Mapping) {
		return nil
	}
	for _, media := range content.Each {
		if best == nil || cmp.Or(cmp.Compare(rankOf(media), rankOf(best)), cmp.Compare(media.Key, best.Key)) < 0 {
			best = media
		}
	}
	return best
}

// besideSchema returns a body or a response without the schema that is read, and tells whether it has others.
func besideSchema(holder, read *source.Node) (rest source.Node, hasOthers bool) {
	content := mappingAt(holder.Get("content"), "content")
	for _, media := range holder.Get("content").Each {
		schema := media.Get("schema")
		if media == read || (schema != nil && read.Get("schema") != nil && schema.WrittenLike(read.Get("schema"))) {
			content.Add(without(media, "schema"))
		} else {
			content.Add(*media)
			hasOthers = hasOthers || schema != nil
		}
	}
	return with(holder, content), hasOthers
}

const (
	otherMediaTypes = "other media types"
	oneIsRead       = "are not read; a tool has one schema for each side"
)
