package support

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"
	"strconv"
)

const (
	// maxNumberSize bounds digits and exponents, since exact arithmetic on 1e999999999 would never end.
	maxNumberSize = 1000
	// maxJSONDepth is that of encoding/json. It also turns a value that points at itself into an error.
	maxJSONDepth = 10_000
)

// A jsonDocument is a text with the place of each value in it, so that a union can try its variants
// without reading it again. The tokenizer of encoding/json would cost more than all the rest.
type jsonDocument struct {
	data []byte
	// nodes are in the order of the text. An object's keys are nodes too, each before its value.
	nodes         []jsonNode
	hasHugeNumber bool
}

type jsonNode struct {
	start, end int
	// next is the first node after this one and its parts.
	next int
	// kind is the value's first byte, or '0' for any number.
	kind byte
	// isPlain is set for a string that stands in the text as it is.
	isPlain bool
}

func scanJSON(data []byte) (jsonDocument, error) {
	// Nearly every node but the first follows a comma or a colon, or is an object's first key.
	guess := bytes.Count(data, []byte(",")) + bytes.Count(data, []byte(":")) + bytes.Count(data, []byte("{"))
	doc := jsonDocument{data: data, nodes: make([]jsonNode, 0, min(guess+guess/8, len(data)/4)+4)}
	end := doc.scanValue(doc.skipSpace(0), 1)
	switch {
	case end < 0 || doc.skipSpace(end) < len(data):
		if err := json.NewDecoder(bytes.NewReader(data)).Decode(new(json.RawMessage)); err != nil {
			return doc, err
		}
		return doc, errors.New("more text follows the value")
	case doc.hasHugeNumber:
		return doc, errors.New("a number is too large")
	}
	return doc, nil
}

// parseJSON reads one value, with its numbers exact.
func parseJSON(data []byte) (any, error) {
	doc, err := scanJSON(data)
	if err != nil {
		return nil, err
	}
	return doc.value(0), nil
}

// byteAt returns zero, which JSON allows nowhere, past the end.
func (doc *jsonDocument) byteAt(i int) byte {
	if i < len(doc.data) {
		return doc.data[i]
	}
	return 0
}

func (doc *jsonDocument) skipSpace(i int) int {
	for c := doc.byteAt(i); c == ' ' || c == '\n' || c == '\t' || c == '\r'; c = doc.byteAt(i) {
		i++
	}
	return i
}

// scanValue returns where the value at start ends, or -1 if it is malformed. So do the other scans.
func (doc *jsonDocument) scanValue(start, depth int) int {
	index := len(doc.nodes)
	node := jsonNode{start: start, kind: doc.byteAt(start)}
	doc.nodes = append(doc.nodes, node)
	switch node.kind {
	case '"':
		node.end, node.isPlain = scanJSONString(doc.data, start)
	case '{':
		node.end = doc.scanParts(start, '}', depth)
	case '[':
		node.end = doc.scanParts(start, ']', depth)
	case 't':
		node.end = doc.scanWord(start, "true")
	case 'f':
		node.end = doc.scanWord(start, "false")
	case 'n':
		node.end = doc.scanWord(start, "null")
	default:
		node.kind, node.end = '0', doc.scanNumber(start)
	}
	node.next = len(doc.nodes)
	doc.nodes[index] = node
	return node.end
}

func (doc *jsonDocument) scanWord(start int, word string) int {
	if !bytes.HasPrefix(doc.data[start:], []byte(word)) {
		return -1
	}
	return start + len(word)
}

func (doc *jsonDocument) scanParts(start int, closing byte, depth int) int {
	if depth > maxJSONDepth {
		return -1
	}
	i := doc.skipSpace(start + 1)
	if doc.byteAt(i) == closing {
		return i + 1
	}
	for {
		if closing == '}' {
			i = doc.scanKey(i)
		}
		if i >= 0 {
			i = doc.scanValue(i, depth+1)
		}
		if i < 0 {
			return -1
		}
		i = doc.skipSpace(i)
		switch doc.byteAt(i) {
		case closing:
			return i + 1
		case ',':
			i = doc.skipSpace(i + 1)
		default:
			return -1
		}
	}
}

// scanKey ends where the key's value starts.
func (doc *jsonDocument) scanKey(start int) int {
	if doc.byteAt(start) != '"' {
		return -1
	}
	end := doc.scanValue(start, 0)
	if end < 0 {
		return -1
	}
	colon := doc.skipSpace(end)
	if doc.byteAt(colon) != ':' {
		return -1
	}
	return doc.skipSpace(colon + 1)
}

func (doc *jsonDocument) scanNumber(start int) int {
	i := start
	if doc.byteAt(i) == '-' {
		i++
	}
	if doc.byteAt(i) == '0' {
		i++
	} else {
		i = doc.scanDigits(i)
	}
	if i >= 0 && doc.byteAt(i) == '.' {
		i = doc.scanDigits(i + 1)
	}
	if i >= 0 && (doc.byteAt(i) == 'e' || doc.byteAt(i) == 'E') {
		i = doc.scanExponent(i + 1)
	}
	doc.hasHugeNumber = doc.hasHugeNumber || i-start > maxNumberSize
	return i
}

func (doc *jsonDocument) scanExponent(start int) int {
	if doc.byteAt(start) == '+' || doc.byteAt(start) == '-' {
		start++
	}
	end := doc.scanDigits(start)
	if end >= 0 {
		size, _ := strconv.Atoi(string(doc.data[start:end])) // Past its range, it gives the largest int.
		doc.hasHugeNumber = doc.hasHugeNumber || size > maxNumberSize
	}
	return end
}

func (doc *jsonDocument) scanDigits(start int) int {
	i := start
	for '0' <= doc.byteAt(i) && doc.byteAt(i) <= '9' {
		i++
	}
	if i == start {
		return -1
	}
	return i
}

// raw returns a value as it was written.
func (doc *jsonDocument) raw(at int) []byte { return doc.data[doc.nodes[at].start:doc.nodes[at].end] }

// text returns the content of a string, which may be a part of the document.
func (doc *jsonDocument) text(at int) []byte {
	node := &doc.nodes[at]
	content := doc.data[node.start+1 : node.end-1]
	if node.isPlain {
		return content
	}
	return unescapeJSON(content)
}

// length counts the items of a list, or the keys and values of an object.
func (doc *jsonDocument) length(at int) (n int) {
	for part := at + 1; part < doc.nodes[at].next; part = doc.nodes[part].next {
		n++
	}
	return n
}

// property returns the value of an object's key, or zero. Of a repeated key the last counts, here as everywhere.
func (doc *jsonDocument) property(at int, name string) (found int) {
	for key := at + 1; key < doc.nodes[at].next; key = doc.nodes[key+1].next {
		if string(doc.text(key)) == name {
			found = key + 1
		}
	}
	return found
}

// repeatsKey reports whether an object has a key twice.
func (doc *jsonDocument) repeatsKey(at int) bool {
	const few = 16
	var first [few][]byte
	var later map[string]bool
	count := 0
	for key := at + 1; key < doc.nodes[at].next; key = doc.nodes[key+1].next {
		name := doc.text(key)
		isSame := func(earlier []byte) bool { return bytes.Equal(earlier, name) }
		switch {
		case slices.ContainsFunc(first[:count], isSame) || later[string(name)]:
			return true
		case count < few:
			first[count] = name
			count++
		case later == nil:
			later = map[string]bool{string(name): true}
		default:
			later[string(name)] = true
		}
	}
	return false
}

// value returns what encoding/json would, with numbers as json.Number.
func (doc *jsonDocument) value(at int) any {
	switch node := doc.nodes[at]; node.kind {
	case '{':
		object := make(map[string]any, doc.length(at)/2)
		for key := at + 1; key < node.next; key = doc.nodes[key+1].next {
			object[string(doc.text(key))] = doc.value(key + 1)
		}
		return object
	case '[':
		list := make([]any, 0, doc.length(at))
		for item := at + 1; item < node.next; item = doc.nodes[item].next {
			list = append(list, doc.value(item))
		}
		return list
	case '"':
		return string(doc.text(at))
	case '0':
		return json.Number(doc.raw(at))
	case 'n':
		return nil
	default:
		return node.kind == 't'
	}
}
