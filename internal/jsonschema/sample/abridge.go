package sample

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/toolprobe/toolprobe/internal/syntax/jsonvalue"
)

// How much of a value people are shown, in characters or in parts.
const (
	longestWhole     = 400
	longestInFocus   = 1000
	longestBystander = 60
	mostBystanders   = 4
	mostInFocus      = 20
)

// A Hop leads from a value to a part of it.
type Hop struct {
	Key string
	// Any stands for some item of an array, or some value of a map.
	Any bool
}

// Abridge returns an ordered value as JSON for people. When it is long, parts are left out anywhere
// but on the way to focus. A focus too long for any screen is given by its start and its size.
func Abridge(v any, focus []Hop) string {
	if whole := jsonvalue.String(v); utf8.RuneCountInString(whole) <= longestWhole {
		return whole
	}
	return abridge(v, focus)
}

func abridge(v any, focus []Hop) string {
	whole := jsonvalue.String(v)
	if len(focus) == 0 && utf8.RuneCountInString(whole) <= longestInFocus {
		return whole
	}
	switch v := v.(type) {
	case jsonvalue.Object:
		return abridgeObject(v, focus)
	case []any:
		return abridgeArray(v, focus)
	case string:
		if runes := []rune(v); len(runes) > longestBystander {
			start := string(runes[:longestBystander])
			return fmt.Sprintf("%s…(%d characters in all)", jsonvalue.String(start), len(runes))
		}
	}
	return whole
}

func abridgeObject(object jsonvalue.Object, focus []Hop) string {
	var shown []string
	bystanders := 0
	for _, member := range object {
		key := jsonvalue.String(member.Key) + ":"
		switch {
		case len(focus) > 0 && (focus[0].Key == member.Key || focus[0].Any && len(shown) < mostInFocus):
			shown = append(shown, key+abridge(member.Value, focus[1:]))
		case bystanders < mostBystanders && len(jsonvalue.String(member.Value)) <= longestBystander:
			shown, bystanders = append(shown, key+jsonvalue.String(member.Value)), bystanders+1
		}
	}
	if len(shown) < len(object) {
		shown = append(shown, fmt.Sprintf("…(%d keys in all)", len(object)))
	}
	return "{" + strings.Join(shown, ",") + "}"
}

// abridgeArray shows each distinct item once, since the item in question is the one that differs from the padding.
func abridgeArray(array []any, focus []Hop) string {
	var shown []string
	seen := map[string]bool{}
	skipped := 0
	markGap := func() {
		if skipped > 0 {
			shown, skipped = append(shown, fmt.Sprintf("…(%d more)", skipped)), 0
		}
	}
	for _, item := range array {
		text := jsonvalue.String(item)
		if seen[text] || len(seen) == mostInFocus {
			skipped++
			continue
		}
		markGap()
		shown, seen[text] = append(shown, abridge(item, focus[min(len(focus), 1):])), true
	}
	markGap()
	return "[" + strings.Join(shown, ",") + "]"
}
