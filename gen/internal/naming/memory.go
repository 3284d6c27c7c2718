package naming

import (
	"regexp"
	"slices"
	"strings"

	"github.com/toolprobe/toolprobe/internal/syntax/source"
)

// A Memory holds the identifiers of one output, by scope and then by name.
// A scope is the identifier of a type, or [TopLevel].
type Memory map[string]map[string]Owner

// TopLevel is the scope of a package or a module.
const TopLevel = ""

// directive follows the language's comment marker on each line of a written memory.
const directive = "toolprobe:name "

// Note records an identifier.
func (m Memory) Note(scope, name string, owner Owner) {
	if m[scope] == nil {
		m[scope] = map[string]Owner{}
	}
	m[scope][name] = owner
}

// Keep records settled claims, of which any may be nil.
func (m Memory) Keep(scope string, claims ...*Claim) {
	for _, c := range claims {
		if c != nil {
			m.Note(scope, c.Name, c.Owner)
		}
	}
}

// Comments writes m as line comments. They are sorted, one identifier to a line, so that branches merge.
func (m Memory) Comments(marker string) string {
	var lines []string
	for scope, owners := range m {
		if scope != TopLevel {
			scope += "."
		}
		for name, owner := range owners {
			lines = append(lines, marker+directive+scope+name+" "+string(owner)+"\n")
		}
	}
	slices.Sort(lines)
	return strings.Join(lines, "")
}

// Read finds what [Memory.Comments] wrote. It passes over other lines, such as the marks of a merge
// conflict, but refuses a damaged entry, without which an identifier could go to another owner.
func Read(file, text, marker string) (Memory, error) {
	entry := regexp.MustCompile(`^(?:([^ .]+)\.)?([^ .]+) ([a-z]+(?: "(?:[^"\\]|\\.)*")*)$`)
	m := Memory{}
	at := source.Pos{Column: 1}
	for line := range strings.Lines(text) {
		at.Line++
		written, isEntry := strings.CutPrefix(strings.TrimSpace(line), marker+directive)
		if !isEntry {
			continue
		}
		parts := entry.FindStringSubmatch(written)
		if parts == nil {
			return nil, source.Errorf(file, at, "the entry for a generated name is damaged; restore it or remove it")
		}
		m.Note(parts[1], parts[2], Owner(parts[3]))
	}
	return m, nil
}
