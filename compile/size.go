package compile

import (
	"github.com/toolprobe/toolprobe/internal/syntax/source"
	"github.com/toolprobe/toolprobe/internal/syntax/spell"
)

// maxEntries bounds one list or mapping. Each entry may become a tool, a schema or a finding,
// which takes hundreds of times the memory of its text.
const maxEntries = 250_000

func refuseOversized(file string, n *source.Node) error {
	if len(n.Items) > maxEntries {
		return source.Errorf(file, n.Pos, "%s has more entries than the limit of %s", n.Kind, spell.Thousands(maxEntries))
	}
	for i := range n.Items {
		if err := refuseOversized(file, &n.Items[i]); err != nil {
			return err
		}
	}
	return nil
}
