package git

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"

	"github.com/toolprobe/toolprobe/internal/syntax/files"
	"github.com/toolprobe/toolprobe/internal/syntax/source"
)

// A store is the files of a commit, by their paths from the top.
type store struct {
	*File
	commit Commit
	// isPresent is set when the commit stands for today, so that findings name its files as they are on disk.
	isPresent bool
}

// Then returns the files of a commit that is compared with. Findings name them as git does, "REF:PATH".
func (f *File) Then(c Commit) *files.Tree { return f.treeOf(store{f, c, false}) }

// Now returns the files of a commit that stands for today.
func (f *File) Now(c Commit) *files.Tree { return f.treeOf(store{f, c, true}) }

func (f *File) treeOf(s store) *files.Tree {
	key := f.keyOf(s.commit.id, s.Shown(""))
	tree, _ := f.trees.Get(key, func() (*files.Tree, error) { return files.NewTree(s), nil })
	return tree
}

// FolderAt is [File.At] for a folder.
func (f *File) FolderAt(c Commit) (Version, error) {
	for _, name := range f.names {
		version, err := f.follow(c, name)
		if (err == nil && version.IsFolder()) || (err != nil && !errors.Is(err, fs.ErrNotExist)) {
			return version, err
		}
	}
	return Version{}, fs.ErrNotExist
}

// HasFolder reports whether the present has a folder, by its path from the top.
func (f *File) HasFolder(name string) bool {
	if f.present == nil {
		return source.IsFolder(f.onDisk(name))
	}
	_, err := f.Beside(name).FolderAt(*f.present)
	return err == nil
}

// Present returns the files of the commit that stands for today, or nil where the work tree does.
func (f *File) Present() *files.Tree {
	if f.present == nil {
		return nil
	}
	return f.Now(*f.present)
}

func (s store) Resolve(name, _ string) (string, error) {
	name = path.Clean(filepath.ToSlash(name))
	if !fs.ValidPath(name) {
		return "", fmt.Errorf("%s is outside the repository", name)
	}
	version, err := s.follow(s.commit, name)
	if errors.Is(err, fs.ErrNotExist) {
		return "", fmt.Errorf("%s does not exist at %s", name, s.commit.Name)
	}
	return path.Clean(version.Path), err
}

func (s store) Load(name string, use func(content []byte) error) error {
	version, err := s.Beside(name).At(s.commit)
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%s is a folder", s.Shown(name))
	}
	if err != nil {
		return err
	}
	return version.Load(use)
}

func (s store) List(folder string) ([]string, error) {
	version, err := s.follow(s.commit, folder)
	if err != nil {
		return nil, err
	}
	return version.list("")
}

func (v Version) list(prefix string) (paths []string, err error) {
	in, id := v.in, v.entry.id
	if v.entry.mode == submoduleMode {
		if in, err = in.enter(v.entry); err != nil {
			return nil, err
		}
		v.entry.name = ""
	}
	entries, err := in.entriesOf(id)
	for name, e := range entries {
		e.name = path.Join(v.entry.name, name)
		below := []string{prefix + name}
		if inner := in.version(e); inner.IsFolder() && !files.IsPassedOver(name) {
			if below, err = inner.list(prefix + name + "/"); err != nil {
				return nil, err
			}
		}
		paths = append(paths, below...)
	}
	return paths, err
}

func (s store) Shown(name string) string {
	if s.isPresent {
		return s.FromHere(name)
	}
	return s.commit.Name + ":" + name
}
