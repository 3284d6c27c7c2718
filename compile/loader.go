package compile

import (
	"bytes"
	"io"
	"os"

	"github.com/toolprobe/toolprobe/internal/base/opaque"
	"github.com/toolprobe/toolprobe/internal/syntax/files"
)

// A Loader compiles files that lead to others, and parses each of those once, so it does not see later edits.
// It follows only relative paths, and only inside a file's repository or else the current folder.
// It is safe for concurrent use.
type Loader opaque.Box[files.Tree]

// NewLoader returns a Loader that reads from disk.
func NewLoader() *Loader {
	tree := files.OnDisk(func(name string) (io.ReadCloser, error) { return os.Open(name) })
	return new(Loader(opaque.Wrap(tree)))
}

// Bytes is like the function [Bytes], and follows references from where file is.
func (l *Loader) Bytes(file string, data []byte) (*Contract, error) {
	return whole(l.Partial(file, file, data))
}

// Partial is like the function [Partial], for the content of the file at path. Positions call it name.
func (l *Loader) Partial(path, name string, data []byte) (*Contract, error) {
	return l.PartialFrom(path, name, bytes.NewReader(data))
}

// PartialFrom is [Loader.Partial] for content that is yet to be read, and spares a copy of it.
func (l *Loader) PartialFrom(path, name string, content io.Reader) (*Contract, error) {
	return partial(opaque.Open(*l), path, name, content)
}
