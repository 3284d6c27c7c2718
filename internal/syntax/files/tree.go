// Package files reads the files that a contract refers to, and those of a folder of tools.
//
// A position is only a line and a column. So that it can also tell its file, the lines of each further
// file are numbered on from those of the one before, far above any line of the file that was named.
// [Set.Place] turns such a position back.
package files

import (
	"errors"
	"math"
	"strings"
	"sync"

	"github.com/toolprobe/toolprobe/internal/base/parallel"
	"github.com/toolprobe/toolprobe/internal/syntax/source"
)

// A Store keeps files: the disk, or a commit. It is safe for concurrent use.
type Store interface {
	// Resolve returns the one name that a file has once links are followed. With a home,
	// which is a resolved folder, it refuses a file that lies beyond the reach of that folder.
	Resolve(name, home string) (string, error)
	// Load gives a resolved file's content to use.
	Load(name string, use func(content []byte) error) error
	// List returns the files in and below a resolved folder, by their paths from there, with slashes.
	List(folder string) ([]string, error)
	// Shown is what findings call a resolved file.
	Shown(name string) string
}

// A Tree parses each file of a store once, however many contracts refer to it. It is safe for concurrent use.
type Tree struct {
	store  Store
	parsed parallel.Memo[string, *File]

	mutex    sync.Mutex
	lastLine int32
}

// NewTree returns a tree that has read nothing yet.
func NewTree(store Store) *Tree {
	return &Tree{store: store, lastLine: lastOwnLine}
}

// lastOwnLine is past the end of any one file.
const lastOwnLine = 2 * source.MaxBytes

// A File is parsed, and never changed.
type File struct {
	// Name is what findings call it, and Text its content in UTF-8.
	Name, Text string
	Root       *source.Node

	resolved string
	// offset was added to each of its lines.
	offset int32
	values int
}

func (t *Tree) file(resolved string) (*File, error) {
	return t.parsed.Get(resolved, func() (*File, error) { return t.parse(resolved) })
}

func (t *Tree) parse(resolved string) (*File, error) {
	f := &File{Name: t.store.Shown(resolved), resolved: resolved}
	err := t.store.Load(resolved, func(content []byte) (err error) {
		if f.Text, err = source.Text(f.Name, content); err == nil {
			f.Root, err = source.ParseText(f.Name, f.Text)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	if f.values, err = source.Count(f.Name, f.Root); err != nil {
		return nil, err
	}
	if f.offset, err = t.reserve(strings.Count(f.Text, "\n") + strings.Count(f.Text, "\r") + 1); err != nil {
		return nil, err
	}
	renumber(f.Root, f.offset)
	return f, nil
}

func (t *Tree) reserve(lines int) (offset int32, _ error) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if lines > int(math.MaxInt32-t.lastLine) {
		return 0, errors.New("the files of this run have more lines than the limit of two billion")
	}
	offset = t.lastLine
	t.lastLine += int32(lines)
	return offset, nil
}

func renumber(n *source.Node, offset int32) {
	if n.Pos.Line > offset { // An alias led here before.
		return
	}
	n.Pos.Line += offset
	if n.KeyPos.Line > 0 {
		n.KeyPos.Line += offset
	}
	for _, item := range n.Each {
		renumber(item, offset)
	}
}
