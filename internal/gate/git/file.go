package git

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// A File is a path in a work tree, whose history can be read.
type File struct {
	*Repo
	// names are the paths from the top under which it may be committed: as
	// given, then with symbolic links resolved.
	names []string
	// present is the commit that stands for today, or nil for the work tree.
	present *Commit
}

// A Version is a file's content at a commit.
type Version struct {
	// Path is from the top of the work tree. It differs from today's after a rename.
	Path    string
	Content []byte
}

// Open finds the work tree of a path. The file itself need not exist.
func Open(ctx context.Context, file string) (*File, error) {
	given, err := filepath.Abs(file)
	if err != nil {
		return nil, err
	}
	target := resolve(given)
	var failure error
	for _, dir := range []string{filepath.Dir(target), filepath.Dir(given)} {
		for _, err := os.Stat(dir); err != nil && dir != filepath.Dir(dir); _, err = os.Stat(dir) {
			dir = filepath.Dir(dir)
		}
		top, err := (&Repo{ctx, dir}).line("rev-parse", "--show-toplevel")
		if err != nil {
			failure = err
			continue
		}
		f := &File{Repo: &Repo{ctx, resolve(filepath.FromSlash(top))}}
		for _, candidate := range []string{f.throughRoot(given), filepath.Join(resolve(filepath.Dir(given)), filepath.Base(given)), target} {
			if name, err := filepath.Rel(f.root, candidate); err == nil && filepath.IsLocal(name) {
				f.names = append(f.names, filepath.ToSlash(name))
			}
		}
		if f.names = slices.Compact(f.names); len(f.names) > 0 {
			return f, nil
		}
	}
	if failure == nil || strings.Contains(failure.Error(), "not a git repository") {
		failure = fmt.Errorf("%s is not in a git repository; to compare two files, name both", file)
	}
	return nil, failure
}

// resolve follows symbolic links as far as the path exists.
func resolve(name string) string {
	if resolved, err := filepath.EvalSymlinks(name); err == nil {
		return resolved
	}
	if dir := filepath.Dir(name); dir != name {
		return filepath.Join(resolve(dir), filepath.Base(name))
	}
	return name
}

// throughRoot resolves the links that lead to the work tree, and keeps those inside it.
func (f *File) throughRoot(name string) string {
	dir := filepath.Dir(name)
	switch {
	case resolve(name) == f.root:
		return f.root
	case dir == name:
		return name
	}
	return filepath.Join(f.throughRoot(dir), filepath.Base(name))
}

// AsOf returns the file that a commit has under name, so that renames are followed back from there.
func (f *File) AsOf(c Commit, name string) *File {
	return &File{f.Repo, append([]string{name}, f.names...), &c}
}

// At returns the file at a commit, following a rename. The error is
// fs.ErrNotExist only when the file really is not there.
//
// Git misses a rename that is not staged or that came with many edits, so
// isEarlierSelf is asked about the files that have since been deleted.
func (f *File) At(c Commit, isEarlierSelf func(Version) bool) (Version, error) {
	for _, name := range f.names {
		if version, err := f.read(c, name); !errors.Is(err, fs.ErrNotExist) {
			return version, err
		}
	}
	renamed, deleted, err := f.vanished(c)
	if err != nil {
		return Version{}, err
	}
	if renamed != "" {
		return f.read(c, renamed)
	}
	for _, name := range deleted {
		version, err := f.read(c, name)
		if err == nil && isEarlierSelf(version) || err != nil && !errors.Is(err, fs.ErrNotExist) {
			return version, err
		}
	}
	if _, err := run(f.ctx, f.root, "", "--no-literal-pathspecs", "check-ignore", "--quiet", "--", f.names[len(f.names)-1]); err == nil {
		return Version{}, fmt.Errorf("%s is ignored by git, so it has no history; commit it, or compare two files", f.names[0])
	}
	return Version{}, fs.ErrNotExist
}

func (f *File) read(c Commit, name string) (Version, error) {
	if strings.Contains(name, "\n") {
		return Version{}, fmt.Errorf("git cannot look up %q: its name has a line break", name)
	}
	out, err := run(f.ctx, f.root, c.id+":"+name+"\n", "cat-file", "--batch=%(objecttype)", "--follow-symlinks")
	if err != nil {
		return Version{}, err
	}
	header, content, _ := bytes.Cut(out, []byte("\n"))
	switch kind, _, _ := strings.Cut(string(header), " "); {
	case string(header) == "blob":
		return Version{name, bytes.TrimSuffix(content, []byte("\n"))}, nil
	case kind == "symlink":
		return Version{}, fmt.Errorf("at %s, %s is a link to a file outside the repository, which has no history here", c.Name, name)
	case strings.HasSuffix(string(header), " missing"):
		// A partial clone gives the same answer for content that it has not fetched.
		if entry, err := f.line("ls-tree", c.id, "--", name); err != nil || entry != "" {
			return Version{}, fmt.Errorf("the content of %s at %s is not in this clone; fetch it with 'git fetch --refetch'", name, c.Name)
		}
	}
	return Version{}, fs.ErrNotExist
}

// vanished compares a commit with the present. It returns the name that git
// says the file had, and the deleted files that could be contracts, the likeliest first.
func (f *File) vanished(c Commit) (renamed string, deleted []string, err error) {
	args := []string{"diff", "--name-status", "-z", "--find-renames", "--diff-filter=DR", "--no-ext-diff", "--no-relative", c.id}
	if f.present != nil {
		args = append(args, f.present.id)
	}
	out, err := f.line(append(args, "--")...)
	if err != nil {
		return "", nil, err
	}
	for fields := strings.Split(out, "\x00"); len(fields) > 2; {
		status, from := fields[0], fields[1]
		if fields = fields[2:]; status[0] == 'R' {
			if slices.Contains(f.names, fields[0]) {
				return from, nil, nil
			}
			fields = fields[1:]
		} else if slices.Contains([]string{".yaml", ".yml", ".json", path.Ext(f.names[0])}, path.Ext(from)) {
			deleted = append(deleted, from)
		}
	}
	unlike := func(name string) int {
		if path.Base(name) == path.Base(f.names[0]) {
			return 0
		}
		return 1
	}
	slices.SortStableFunc(deleted, func(a, b string) int { return unlike(a) - unlike(b) })
	return "", deleted, nil
}
