package source

import "github.com/toolprobe/toolprobe/internal/syntax/spell"

// MaxEntries bounds one list or mapping of a contract. Each entry may become a tool, a schema or a finding,
// which takes hundreds of times the memory of its text.
const MaxEntries = 250_000

// Count returns how many values n has, and refuses a list or a mapping past [MaxEntries].
func Count(file string, n *Node) (values int, _ error) {
	if n.fold != nil && n.fold.values <= MaxEntries {
		return n.fold.values, nil
	}
	if n.Len() > MaxEntries {
		return 0, Errorf(file, n.Pos, "%s has more entries than the limit of %s", n.Kind, spell.Thousands(MaxEntries))
	}
	for _, item := range n.Each {
		inside, err := Count(file, item)
		if err != nil {
			return 0, err
		}
		values += inside
	}
	return values + 1, nil
}
