package yamlout

import (
	"fmt"
	"strconv"
	"unicode"

	"github.com/toolprobe/toolprobe/internal/base/lazy"
	"go.yaml.in/yaml/v4"
)

// The library escapes each character past U+FFFF, and for that puts the whole text on one quoted line.
// So it is given mask and six hexadecimal digits in the place of a visible one.
const mask = "\uE000"

var (
	needsMask = lazy.Regexp(`[` + mask + `\x{10000}-\x{10FFFF}]`)
	masked    = lazy.Regexp(mask + `[0-9a-f]{6}`)
)

// withMasks copies even a tree that needs none, since the library changes tags and styles as it writes.
func withMasks(n *yaml.Node) *yaml.Node {
	copied := *n
	copied.Value = needsMask().ReplaceAllStringFunc(n.Value, func(character string) string {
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

func withoutMasks(text []byte) []byte {
	return masked().ReplaceAllFunc(text, func(code []byte) []byte {
		r, _ := strconv.ParseInt(string(code[len(mask):]), 16, 32) // The pattern has checked it.
		return []byte(string(rune(r)))
	})
}
