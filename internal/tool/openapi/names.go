package openapi

import (
	"crypto/sha256"
	"fmt"
	"strings"

	"github.com/toolprobe/toolprobe/internal/base/lazy"
)

// longestName is the most that every provider takes.
const longestName = 64

var (
	refusedInName = lazy.Regexp(`[^A-Za-z0-9_-]+`)
	pathVariable  = lazy.Regexp(`\{([^{}]+)\}`)
)

// toolNames names each operation. No name depends on their order, and a valid operationId is never changed.
func toolNames(operations []operation) []string {
	names, origins := make([]string, len(operations)), make([]string, len(operations))
	first, clashes := map[string]string{}, map[string]bool{}
	for i, op := range operations {
		names[i], origins[i] = op.plainName()
		if origin, seen := first[names[i]]; !seen {
			first[names[i]] = origins[i]
		} else if origin != origins[i] { // One operationId on two operations is a fault, which lint reports.
			clashes[names[i]] = true
		}
	}
	for i, name := range names {
		if len(name) > longestName || (clashes[name] && name != origins[i]) {
			digest := sha256.Sum256([]byte(origins[i]))
			suffix := fmt.Sprintf("_%x", digest[:4])
			names[i] = name[:min(len(name), longestName-len(suffix))] + suffix
		}
	}
	return names
}

// plainName returns a name in the characters that every provider takes, and the text that it was made from.
func (op operation) plainName() (name, origin string) {
	id := op.node.Get("operationId").Str()
	if id != "" && !refusedInName().MatchString(id) {
		return id, id
	}
	name = plain(id)
	if name != "" {
		return name, id
	}
	return plain(op.node.Key + "/" + pathVariable().ReplaceAllString(op.path.Key, "/by/$1/")), op.route()
}

func plain(text string) string { return strings.Trim(refusedInName().ReplaceAllString(text, "_"), "_") }
