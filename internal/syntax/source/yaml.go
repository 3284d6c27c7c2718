package source

import (
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/toolprobe/toolprobe/internal/base/lazy"
	"go.yaml.in/yaml/v4"
)

// A yamlReader turns the YAML library's tree into ours: it expands aliases
// and merge keys, and types scalars by YAML 1.2.
type yamlReader struct {
	file   string
	cursor cursor
	// anchored holds each anchor's value, or nil while that value is being read.
	anchored map[*yaml.Node]*anchoredValue
	// values counts what was read with aliases expanded; aliased, the aliases' share.
	values, aliased int
	deepest         int
	// isTemplate is set for CloudFormation, whose tags are short for functions.
	isTemplate bool
}

type anchoredValue struct {
	node           Node
	values, height int
}

// parseYAML returns nil for a file without a value.
func parseYAML(file, text string) (*Node, error) {
	if len(text) > MaxValues && separators(text) > MaxValues {
		return nil, Errorf(file, Pos{}, "%s, going by the file's commas, colons, dashes and brackets", valueLimit)
	}
	if root := parseInPieces(text, pieceSize); root != nil {
		return root, nil
	}
	return parseWhole(file, text)
}

func parseWhole(file, text string) (*Node, error) {
	content, err := loadDocument(file, text)
	if content == nil {
		return nil, err
	}
	root, err := newYAMLReader(file, text, content).read(content, 0)
	if err != nil {
		return nil, err
	}
	return &root, nil
}

// separators bounds the values in YAML from above. The library builds its whole tree before it could be asked.
func separators(text string) (count int) {
	for _, mark := range []string{",", ":", "[", "{", "? ", "?\t", "?\n", "?\r", "- ", "-\t", "-\n", "-\r"} {
		count += strings.Count(text, mark)
	}
	return count
}

// directive finds the last digit of "%YAML 1.2" among the comments and directives that open a file.
var directive = lazy.Regexp(`^(?:[ \t]*(?:[#%][^\r\n]*)?[\r\n])*%YAML[ \t]+1\.(2)\s`)

// ForYAMLLibrary turns the directive "%YAML 1.2", which the library refuses, into the one that it takes.
// That changes no position and no meaning, since scalars are typed here.
func ForYAMLLibrary(text string) string {
	if !strings.Contains(text, "%YAML") {
		return text
	}
	if at := directive().FindStringSubmatchIndex(text); at != nil {
		return text[:at[2]] + "1" + text[at[3]:]
	}
	return text
}

func loadDocument(file, text string) (*yaml.Node, error) {
	loader, err := yaml.NewLoader(strings.NewReader(ForYAMLLibrary(text)))
	if err != nil {
		return nil, err
	}
	var content *yaml.Node
	lines := libraryLinesOf(text)
	for {
		var document yaml.Node
		if err := loader.Load(&document); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, yamlError(file, text, lines, err)
		}
		lines.renumber(&document)
		switch {
		case len(document.Content) == 0 || isBlank(document.Content[0]):
		case content != nil:
			return nil, Errorf(file, posOf(document.Content[0]), "a second YAML document starts here; the file must hold one")
		default:
			content = document.Content[0]
		}
	}
	return content, nil
}

func newYAMLReader(file, text string, content *yaml.Node) *yamlReader {
	reader := &yamlReader{file: file, cursor: newCursor(text), anchored: map[*yaml.Node]*anchoredValue{}}
	for i := 0; i < len(content.Content) && content.Kind == yaml.MappingNode; i += 2 {
		reader.isTemplate = reader.isTemplate || content.Content[i].Value == "Resources"
	}
	return reader
}

func isBlank(n *yaml.Node) bool {
	return n.Kind == yaml.ScalarNode && n.Value == "" && n.Style == 0
}

func posOf(n *yaml.Node) Pos {
	return Pos{int32(n.Line), int32(n.Column)}
}

func yamlError(file, text string, lines libraryLines, err error) error {
	if conflict := regexp.MustCompile(`(?m)^<{7} `).FindStringIndex(text); conflict != nil {
		return Errorf(file, endOf(text[:conflict[0]]), "the file holds an unresolved merge conflict")
	}
	load, ok := errors.AsType[*yaml.LoadError](err)
	if !ok {
		return Errorf(file, Pos{}, "invalid YAML: %v", err)
	}
	at := lines.pos(load.Mark.Line, max(load.Mark.Column, 1))
	if at.Line == 0 {
		at = endOf(text[:min(load.Mark.Index, len(text))])
	}
	switch {
	case strings.Contains(load.Message, "max depth"):
		return tooDeep(file, at)
	case strings.Contains(load.Message, "incompatible YAML"):
		return Errorf(file, at, "the %%YAML directive names a version other than 1.1 and 1.2")
	case indentedWithTab(text, int(at.Line)):
		return Errorf(file, at, "invalid YAML: the line is indented with a tab; use spaces")
	case strings.HasPrefix(strings.TrimSpace(text), "```"):
		return Errorf(file, Pos{1, 1}, "the file starts with a Markdown code fence; remove the lines with ```")
	case strings.Contains(text, ":\u00a0"):
		return Errorf(file, endOf(text[:strings.Index(text, ":\u00a0")+1]), "invalid YAML: a no-break space follows the colon; use a plain space")
	case load.ContextMsg != "" && load.ContextMark.Line > 0:
		from := lines.pos(load.ContextMark.Line, 1)
		return Errorf(file, at, "invalid YAML: %s (%s from line %d)", load.Message, load.ContextMsg, from.Line)
	}
	return Errorf(file, at, "invalid YAML: %s", load.Message)
}

func indentedWithTab(text string, line int) bool {
	for content := range EachLine(text) {
		if line--; line == 0 {
			return strings.HasPrefix(strings.TrimLeft(content, " "), "\t")
		}
	}
	return false
}

func (r *yamlReader) read(n *yaml.Node, depth int) (Node, error) {
	if n.Kind == yaml.AliasNode {
		r.cursor.token(n)
		return r.alias(n, depth)
	}
	if n.Anchor == "" {
		return r.convert(n, depth)
	}
	r.anchored[n] = nil
	valuesBefore, deepestBefore := r.values, r.deepest
	r.deepest = depth
	node, err := r.convert(n, depth)
	r.anchored[n] = &anchoredValue{node, r.values - valuesBefore, r.deepest - depth}
	r.deepest = max(r.deepest, deepestBefore)
	return node, err
}

func (r *yamlReader) alias(n *yaml.Node, depth int) (Node, error) {
	target, known := r.anchored[n.Alias]
	switch {
	case !known: // The anchor is on a key.
		return r.read(n.Alias, depth)
	case target == nil:
		return Node{}, Errorf(r.file, posOf(n), "alias *%s is inside the value that it names; use $ref for recursion", n.Value)
	case depth+target.height > MaxDepth:
		return Node{}, tooDeep(r.file, posOf(n))
	}
	r.deepest = max(r.deepest, depth+target.height)
	r.values += target.values
	if r.aliased += target.values; r.aliased > MaxAliasedValues {
		return Node{}, Errorf(r.file, posOf(n), "aliases expand past the limit of %d values", MaxAliasedValues)
	}
	return target.node, nil
}

func (r *yamlReader) convert(n *yaml.Node, depth int) (Node, error) {
	r.values++
	if n.Style&yaml.TaggedStyle == 0 || n.Tag == "!" || strings.HasPrefix(n.ShortTag(), "!!") {
		return r.value(n, depth)
	}
	if !r.isTemplate {
		return Node{}, Errorf(r.file, posOf(n), "the tag %s has no meaning in JSON; remove it or quote the value", n.Tag)
	}
	// The function is written as a template in JSON has it.
	argument, err := r.value(n, depth+1)
	argument.Key = n.Tag[1:]
	if argument.Key != "Ref" && argument.Key != "Condition" {
		argument.Key = "Fn::" + argument.Key
	}
	return Node{Kind: Mapping, Pos: argument.Pos, Width: argument.Width, items: []Node{argument}}, err
}

func (r *yamlReader) value(n *yaml.Node, depth int) (Node, error) {
	if n.Kind == yaml.ScalarNode {
		node, err := scalar(n)
		if err != nil {
			return Node{}, Errorf(r.file, posOf(n), "%v", err)
		}
		node.Width = r.cursor.token(n)
		return node, nil
	}
	if depth++; depth > MaxDepth {
		return Node{}, tooDeep(r.file, posOf(n))
	}
	r.deepest = max(r.deepest, depth)
	readItems := r.list
	if n.Kind == yaml.MappingNode {
		readItems = r.mapping
	}
	if i := slices.IndexFunc(n.Content, holdsJSONComment); i >= 0 && n.Style&yaml.FlowStyle != 0 {
		const cause = "a comment with // or /* is neither JSON nor YAML; remove it, or quote the text"
		return Node{}, Errorf(r.file, posOf(n.Content[i]), cause)
	}
	bracketed := r.cursor.open(n)
	collection, err := readItems(n, depth)
	if bracketed {
		collection.Width = r.cursor.close(n)
	}
	return collection, err
}

// jsonComment matches what YAML makes of a comment between brackets, where it joins the scalar before or after it.
var jsonComment = lazy.Regexp(`^(?:[-+.\d]+|true|false|null)\s*/[/*]|^/[/*].*[\s"']`)

func holdsJSONComment(n *yaml.Node) bool {
	return n.Kind == yaml.ScalarNode && n.Style == 0 && strings.Contains(n.Value, "/") && jsonComment().MatchString(n.Value)
}

func (r *yamlReader) list(n *yaml.Node, depth int) (Node, error) {
	list := Node{Kind: List, Pos: posOf(n), items: make([]Node, len(n.Content))}
	for i, item := range n.Content {
		var err error
		if list.items[i], err = r.read(item, depth); err != nil {
			return Node{}, err
		}
	}
	return list, nil
}

func (r *yamlReader) mapping(n *yaml.Node, depth int) (Node, error) {
	mapping := Node{Kind: Mapping, Pos: posOf(n), items: make([]Node, 0, len(n.Content)/2)}
	var merges []merge
	for i := 0; i < len(n.Content); i += 2 {
		key := n.Content[i]
		keyPos := posOf(key)
		if key.Kind == yaml.AliasNode {
			key = key.Alias
		}
		if key.Kind != yaml.ScalarNode {
			return Node{}, Errorf(r.file, keyPos, "a key must be text; if this is a placeholder such as {{name}}, quote it")
		}
		written := Span{keyPos, r.cursor.token(n.Content[i])}
		member, err := r.read(n.Content[i+1], depth)
		if err != nil {
			return Node{}, err
		}
		member.setKey(key.Value, written)
		if key.Value == "<<" && key.Style == 0 {
			merges = append(merges, merge{len(mapping.items), member})
		} else {
			mapping.items = append(mapping.items, member)
		}
	}
	err := checkKeys(r.file, mapping.items)
	if err == nil && merges != nil {
		mapping.items, err = r.applyMerges(mapping.items, merges)
	}
	return mapping, err
}

// A merge is a "<<" key that stood before the member with the given index.
type merge struct {
	before int
	from   Node
}

// applyMerges lets a mapping's own keys win over merged ones, and earlier
// merged keys over later ones.
func (r *yamlReader) applyMerges(own []Node, merges []merge) ([]Node, error) {
	taken := make(map[string]bool, len(own))
	for i := range own {
		taken[own[i].Key] = true
	}
	var members []Node
	next := 0
	for _, m := range merges {
		members, next = append(members, own[next:m.before]...), m.before
		sources := []Node{m.from}
		if m.from.Kind == List {
			sources = m.from.items
		}
		for _, from := range sources {
			if from.Kind != Mapping {
				return nil, Errorf(r.file, m.from.KeyPos, "<< merges mappings, not %s", from.Kind)
			}
			for _, member := range from.items {
				if !taken[member.Key] {
					taken[member.Key] = true
					members = append(members, member)
				}
			}
		}
	}
	return append(members, own[next:]...), nil
}
