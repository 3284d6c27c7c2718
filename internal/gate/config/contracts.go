package config

import (
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/toolprobe/toolprobe/internal/syntax/files"
	"github.com/toolprobe/toolprobe/internal/syntax/source"
	"github.com/toolprobe/toolprobe/internal/syntax/spell"
	"github.com/toolprobe/toolprobe/schema/diag"
)

// A List is what a configuration says under "contracts".
type List struct {
	// At is the place of the key.
	At                 diag.Span
	included, excluded []pattern
}

type pattern struct {
	text string
	at   diag.Position
	// wantsFolders is set when it ends with a slash.
	wantsFolders bool
}

// ParseList reads only the list of a configuration, whose other faults may since have been mended.
// It returns nil when there is none.
func ParseList(path string, content []byte) (*List, error) {
	root, err := source.ParseOptional(path, content)
	if err != nil {
		return nil, err
	}
	p := parser{source.Faults{File: path}}
	return p.list(root.Get("contracts")), p.Err()
}

func (p *parser) list(n *source.Node) *List {
	if n == nil {
		return nil
	}
	list := &List{At: n.KeySpan().In(p.File)}
	for _, item := range p.ofKind(n, source.List).Each {
		text, isExcluded := strings.CutPrefix(item.Str(), "!")
		entry := pattern{path.Clean(text), item.Pos.In(p.File), strings.HasSuffix(text, "/")}
		switch {
		case text == "":
			p.Addf(item.Pos, "expected a path or a pattern; one that starts with * or ! needs quotes")
		case path.IsAbs(text) || filepath.IsAbs(text):
			p.Addf(item.Pos, "%s is absolute; write it from this file's folder", spell.Quote(text))
		case !doublestar.ValidatePattern(text):
			p.Addf(item.Pos, "%s is no valid pattern; a backslash makes a bracket plain", spell.Quote(text))
		case isExcluded:
			list.excluded = append(list.excluded, entry)
		default:
			list.included = append(list.included, entry)
		}
	}
	if n.Absent() || (n.Is(source.List) && len(list.excluded) == n.Len()) {
		p.Addf(n.KeyPos, "contracts lists no file; name one, or remove the key")
	}
	return list
}

// Equal reports whether two lists have the same entries. other may be nil.
func (l *List) Equal(other *List) bool {
	same := func(a, b pattern) bool { return a.text == b.text && a.wantsFolders == b.wantsFolders }
	return other != nil && slices.EqualFunc(l.included, other.included, same) &&
		slices.EqualFunc(l.excluded, other.excluded, same)
}

// A Match is what one entry of a list stands for.
type Match struct {
	Pattern string
	At      diag.Position
	// Files lead from the current folder.
	Files []string
	// Err says why there may be more.
	Err error
}

// Matches looks each entry up. files is the configuration's folder as it is or was, and folder the path of that.
func (l *List) Matches(files fs.FS, folder string) (matches []Match) {
	for _, entry := range l.included {
		names, err := doublestar.Glob(files, entry.text, doublestar.WithNoFollow(), doublestar.WithFailOnIOErrors())
		match := Match{Pattern: entry.text, At: entry.at, Err: err}
		if entry.wantsFolders {
			names = slices.DeleteFunc(names, func(name string) bool {
				info, err := fs.Stat(files, name)
				return err != nil || !info.IsDir()
			})
		}
		holdsMatches := map[string]bool{}
		for _, name := range names {
			holdsMatches[path.Dir(name)] = true
		}
		for _, name := range names {
			isNamed := name == entry.text
			if !l.excludes(name) && (isNamed || !holdsMatches[name] && !isOurs(name)) {
				match.Files = append(match.Files, filepath.Join(folder, filepath.FromSlash(name)))
			}
		}
		matches = append(matches, match)
	}
	return matches
}

// Includes reports whether an entry matches a path from the configuration's folder.
func (l *List) Includes(name string) bool {
	matches := func(entry pattern) bool { return doublestar.MatchUnvalidated(entry.text, name) }
	return slices.ContainsFunc(l.included, matches) && !l.excludes(name)
}

func (l *List) excludes(name string) bool {
	return slices.ContainsFunc(l.excluded, func(entry pattern) bool {
		return doublestar.MatchUnvalidated(entry.text, name) || doublestar.MatchUnvalidated(entry.text+"/**", name)
	})
}

// isOurs holds for the files that toolprobe itself keeps beside contracts.
func isOurs(name string) bool {
	return path.Base(name) == files.MetaSchemaName || slices.Contains(FileNames(), path.Base(name))
}
