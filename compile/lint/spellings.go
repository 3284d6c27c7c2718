package lint

import (
	"math/bits"
	"strings"

	"github.com/toolprobe/toolprobe/internal/syntax/source"
	"github.com/toolprobe/toolprobe/internal/tool/model"
)

// The roles in which the name of a property is written.
const (
	asKey uint = 1 << iota
	asRequired
	asPlaceholder
)

// A spelling is how a contract's files write one name.
type spelling struct {
	roles      uint
	first      source.Pos
	isRepeated bool
}

type spellings map[string]spelling

// isOutvoted holds when a name is written just once, and places of several kinds agree on the word that seems
// a slip for it. The slip is then as likely in the declaration, and a fix would spread it.
func (e *editor) isOutvoted(name, word string) bool {
	e.surveyed.Do(func() {
		e.spellings = spellings{}
		e.spellings.survey(e.contract.Source)
		for _, file := range e.contract.Files.Others() {
			e.spellings.survey(file.Root)
		}
	})
	return !e.spellings[name].isRepeated && bits.OnesCount(e.spellings[word].roles) > 1
}

func (all spellings) survey(n *source.Node) {
	for _, item := range n.Each {
		if n.Is(source.Mapping) {
			all.add(item.Key, asKey, item.KeyPos)
		}
		switch {
		case !item.Is(source.String):
			all.survey(item)
		case n.Key == "required" || n.Key == "required_args":
			all.add(item.Text, asRequired, item.Pos)
		case n.Key == "triggers" || item.Key == "text":
			for _, path := range model.Placeholders(item.Text) {
				for name := range strings.SplitSeq(path, ".") {
					all.add(name, asPlaceholder, item.Pos)
				}
			}
		}
	}
}

// add counts a place once, however many aliases lead to it.
func (all spellings) add(name string, role uint, at source.Pos) {
	s, isKnown := all[name]
	if !isKnown {
		s.first = at
	}
	all[name] = spelling{s.roles | role, s.first, s.isRepeated || at != s.first}
}
