package lint

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/toolprobe/toolprobe/internal/syntax/source"
	"github.com/toolprobe/toolprobe/internal/syntax/spell"
	"github.com/toolprobe/toolprobe/schema"
)

// The known keys come from the parser's types, so the two cannot drift apart.
var (
	contractKeys    = keysOf(reflect.TypeFor[schema.Contract]())
	toolKeys        = keysOf(reflect.TypeFor[schema.Tool]())
	annotationKeys  = keysOf(reflect.TypeFor[schema.Annotations]())
	deprecationKeys = keysOf(reflect.TypeFor[schema.Deprecation]())
	mockErrorKeys   = keysOf(reflect.TypeFor[schema.MockError]())
)

// namesElsewhere maps what other formats call a field to what a contract does.
var namesElsewhere = map[string]string{
	"parameters": "input_schema", "arguments": "args", "params": "args", "properties": "args",
	"required": "required_args", "forbidden": "forbidden_args", "output": "output_schema", "returns": "output_schema",
	"definitions": "$defs", "mock": "mock_success", "errors": "mock_errors", "expected_recovery": "expected_recovery_contains",
}

func keysOf(structure reflect.Type) (keys []string) {
	for field := range structure.Fields() {
		key, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		keys = append(keys, key)
	}
	return keys
}

func (p *pass) checkKeys(n *source.Node, prefix string, known []string) {
	if !n.Is(source.Mapping) {
		return
	}
	for _, member := range n.Each {
		if slices.Contains(known, member.Key) || strings.HasPrefix(member.Key, "x-") {
			continue
		}
		path, key := prefix+member.Key, spell.Quote(member.Key)
		if hint := spell.Hint(member.Key, known); hint != "" {
			p.reportf(misspeltKey, path, member.Place(), "unknown key %s%s", key, hint)
		} else if ours := namesElsewhere[member.Key]; slices.Contains(known, ours) {
			p.reportf(unknownKey, path, member.Place(), "unknown key %s is ignored; a contract calls it %s", key, spell.Quote(ours))
		} else {
			p.reportf(unknownKey, path, member.Place(), "unknown key %s is ignored; start it with x- if it is yours", key)
		}
	}
}

// checkKind covers the fields that the parser passes over when they are malformed.
func (p *pass) checkKind(n *source.Node, prefix string, kinds ...source.Kind) {
	if n.Absent() || slices.Contains(kinds, n.Kind) || (kinds[0] == source.Bool && n.Flag() != nil) {
		return
	}
	wanted := kinds[0].String()
	for _, kind := range kinds[1:] {
		wanted += " or " + kind.String()
	}
	p.reportf(ignoredValue, prefix+n.Key, n.Place(), "%s is ignored: it must be %s, not %s", n.Key, wanted, n.Kind)
}

func (p *pass) checkTopLevelKeys() {
	p.checkKeys(p.contract.Source, "", contractKeys)
	p.checkKind(p.contract.Source.Get("$defs"), "", source.Mapping)
}

func (p *pass) checkToolKeys() {
	tool := p.tool.Source
	p.checkKeys(tool, ".", toolKeys)
	p.checkKind(tool.Get("title"), ".", source.String)
	p.checkKind(tool.Get("input_schema"), ".", source.Mapping)

	annotations := tool.Get("annotations")
	p.checkKind(annotations, ".", source.Mapping)
	p.checkKeys(annotations, ".annotations.", annotationKeys)
	for _, key := range annotationKeys {
		if key == "title" {
			p.checkKind(annotations.Get(key), ".annotations.", source.String)
		} else {
			p.checkKind(annotations.Get(key), ".annotations.", source.Bool)
		}
	}
	p.checkDeprecation(tool.Get("deprecated"))
	for i, mock := range p.tool.MockErrors {
		p.checkKeys(mock.Source, fmt.Sprintf(".mock_errors[%d].", i), mockErrorKeys)
	}
}

func (p *pass) checkDeprecation(n *source.Node) {
	p.checkKind(n, ".", source.Bool, source.Mapping)
	p.checkKeys(n, ".deprecated.", deprecationKeys)
	if sunset := n.Get("sunset"); !sunset.Absent() {
		if _, err := time.Parse(time.DateOnly, sunset.Str()); err != nil {
			p.reportf(invalidDeprecation, ".deprecated.sunset", sunset.Place(), "sunset must be a date such as 2030-01-31")
		}
	}
	successor := n.Get("replaced_by")
	if named := p.firstNamed[successor.Str()]; successor.Absent() || (named != nil && named.Source != p.tool.Source) {
		return
	}
	var names []string
	for _, tool := range p.contract.Tools {
		names = append(names, tool.Name)
	}
	p.reportf(invalidDeprecation, ".deprecated.replaced_by", successor.Place(),
		"replaced_by names %s, which is no other tool of this contract%s", spell.Quote(successor.Text), spell.Hint(successor.Text, names))
}
