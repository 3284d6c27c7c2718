package spell

// longestPattern is how many characters of a pattern a message shows.
const longestPattern = 90

// ShortPattern returns as much of the start of a pattern as suits a message.
func ShortPattern(pattern string) string {
	runes := []rune(pattern)
	return window(runes, 0, len(runes))
}

// ShortPatterns is [ShortPattern] for two versions, of which it shows the part that differs.
func ShortPatterns(before, after string) (shortBefore, shortAfter string) {
	const context = 12
	a, b := []rune(before), []rune(after)
	if max(len(a), len(b)) <= longestPattern {
		return before, after
	}
	head, tail := 0, 0
	for head < min(len(a), len(b)) && a[head] == b[head] {
		head++
	}
	for head+tail < min(len(a), len(b)) && a[len(a)-1-tail] == b[len(b)-1-tail] {
		tail++
	}
	head, tail = max(head-context, 0), max(tail-context, 0)
	return window(a, head, len(a)-tail), window(b, head, len(b)-tail)
}

func window(text []rune, from, to int) string {
	to = min(to, from+longestPattern)
	shown := string(text[from:to])
	if from > 0 {
		shown = "…" + shown
	}
	if to < len(text) {
		shown += "…"
	}
	return shown
}
