package gate

import (
	"errors"
	"io/fs"
	"maps"
	"path"
	"slices"

	"github.com/toolprobe/toolprobe/compile"
	"github.com/toolprobe/toolprobe/internal/gate/git"
	"github.com/toolprobe/toolprobe/internal/tool/openapi"
)

// A holder is a file of the present that has tools.
type holder struct {
	// path leads from the top of the work tree.
	path     string
	contract *compile.Contract
}

// holdersOf returns the files that have one of the named tools today, but for those in or below skip.
// It reads those that mention a name or one of marks. What does not load has none.
func holdersOf(history *git.File, names, skip map[string]bool, marks ...string) (holders []holder) {
	if len(names) == 0 {
		return nil
	}
	for _, path := range history.Mentions(append(slices.Sorted(maps.Keys(names)), marks...)) {
		if isWithin(path, skip) {
			continue
		}
		_ = history.LoadPresent(git.Change{Version: git.Version{Path: path}}, func(content []byte) error {
			contract, err := compilePresent(history, path, content)
			if err == nil && hasAnyOf(contract, names) {
				holders = append(holders, holder{path, contract})
			}
			return err
		})
	}
	return holders
}

// marks finds another description, whose text need not have its tools' names.
func (o *origin) marks() []string {
	if modelOf(o.contract).Format == openapi.Format {
		return []string{"openapi"}
	}
	return nil
}

func isWithin(name string, paths map[string]bool) bool {
	return name != "." && (paths[name] || isWithin(path.Dir(name), paths))
}

// A move is the tools that a split has put into another file than the checked one.
type move struct {
	to     holder
	before *compile.Contract
}

// splitOff takes those tools out of an origin that have gone to other files. A file that also has
// a tool which stayed is a copy, such as an archive, and excuses nothing. Nor does one that had the tool all along.
func (o *origin) splitOff(history *git.File, commit git.Commit, today map[string]bool) (moves []move) {
	gone, stayed := map[string]bool{}, map[string]bool{}
	for name := range toolNames(o.contract) {
		if today[name] {
			stayed[name] = true
		} else {
			gone[name] = true
		}
	}
	if len(stayed) == 0 || o.IsFolder() { // Then a copy cannot be told from a part.
		return nil
	}
	for _, to := range holdersOf(history, gone, nil, o.marks()...) {
		if hasAnyOf(to.contract, stayed) || hasAnyOf(to.contract, o.kept) {
			continue
		}
		var earlier origin
		version, err := history.Beside(to.path).At(commit)
		if err == nil {
			earlier, err = loadOrigin(history, version, commit)
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			continue
		}
		has, had := toolNames(to.contract), toolNames(earlier.contract)
		before := withTools(o.contract, func(name string) bool { return has[name] && !had[name] })
		if went := toolNames(before); len(went) > 0 {
			to.contract = withTools(to.contract, func(name string) bool { return went[name] })
			o.contract = withTools(o.contract, func(name string) bool { return !went[name] })
			moves = append(moves, move{to, before})
		}
	}
	return moves
}
