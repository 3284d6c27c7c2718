package yamlout

import (
	"fmt"
	"regexp"
	"strconv"
	"unicode"

	"go.yaml.in/yaml/v4"
)

// mask starts the six hexadecimal digits that stand for a character while the library writes.
const mask = "\uE000"

var (
	needsMask = regexp.MustCompile(`[` + mask + `\x{10000}-\x{10FFFF}]`)
	masked    = regexp.MustCompile(mask + `[0-9a-f]{6}`)
)

// writeWithEmoji is [Write] with the visible characters past U+FFFF as they are.
// The library would escape them, and for that put the whole text on one quoted line.
func writeWithEmoji(root *yaml.Node) ([]byte, error) {
	text, err := Write(withMasks(root))
	return masked.ReplaceAllFunc(text, func(code []byte) []byte {
		r, _ := strconv.ParseInt(string(code[len(mask):]), 16, 32) // The pattern has checked it.
		return []byte(string(rune(r)))
	}), err
}

func withMasks(n *yaml.Node) *yaml.Node {
	copied := *n
	copied.Value = needsMask.ReplaceAllStringFunc(n.Value, func(character string) string {
		if r := []rune(character)[0]; character == mask || unicode.IsPrint(r) {
			return fmt.Sprintf("%s%06x", mask, r)
		}
		return character
	})
	copied.Content = make([]*yaml.Node, len(n.Content))
	for i, child := range n.Content {
		copied.Content[i] = withMasks(child)
	}
	return &copied
}
