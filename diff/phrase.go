package diff

import (
	"cmp"
	"slices"
	"strings"

	"github.com/toolprobe/toolprobe/internal/tool/finding"
)

// A phrase words an edit for people, and holds it as data for ids and causes.
type phrase struct {
	text  string
	parts []string
	// isVague is set when parts do not tell the whole edit, so that only equal schemas make two the same.
	isVague bool
	// gist, when set, takes the place of text where a report lists the edit apart from its path.
	gist string
	// released is the text that the fingerprint covers, where that is another.
	released string
}

func say(text string, parts ...string) phrase { return phrase{text: text, parts: parts} }

func vague(text string, parts ...string) phrase {
	return phrase{text: text, parts: parts, isVague: true}
}

func (p phrase) after(lead string) phrase {
	p.text = lead + p.text
	return p
}

// corrected returns better, to be known by p's fingerprint.
func (p phrase) corrected(better phrase) phrase {
	better.released = cmp.Or(p.released, p.text)
	return better
}

func joined(phrases []phrase) phrase {
	var texts, released, parts []string
	for _, p := range phrases {
		texts, released = append(texts, p.text), append(released, cmp.Or(p.released, p.text))
		parts = append(parts, finding.Hash(p.parts...))
	}
	slices.Sort(parts) // The phrases are in the order of their words.
	return phrase{text: strings.Join(texts, "; "), released: strings.Join(released, "; "), parts: parts}
}
