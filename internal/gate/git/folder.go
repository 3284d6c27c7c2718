package git

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"time"

	"github.com/toolprobe/toolprobe/internal/syntax/files"
	"github.com/toolprobe/toolprobe/internal/syntax/source"
)

// namesOnly starts an fs.FS that can be searched and not read. Its paths may lead up, with "..".
type namesOnly struct{}

func (namesOnly) Open(string) (fs.File, error) { return nil, errors.ErrUnsupported }

// A WorkFolder is a folder on disk, in a repository or not. Its listings lack what git ignores,
// and repositories of their own; asked for by name, those are there.
type WorkFolder struct {
	namesOnly
	*session
	path string
}

// OpenFolder starts git only when a folder in a repository is listed.
func OpenFolder(ctx context.Context, folder string) *WorkFolder {
	absolute, _ := filepath.Abs(folder)
	return &WorkFolder{session: newSession(ctx), path: absolute}
}

// Stat takes a link that leads nowhere for a file, which then fails to load.
func (w *WorkFolder) Stat(name string) (fs.FileInfo, error) {
	file := filepath.Join(w.path, name)
	if info, err := os.Stat(file); err == nil {
		return info, nil
	}
	if info, err := os.Stat(filepath.Dir(file)); err == nil && !info.IsDir() {
		return nil, fs.ErrNotExist
	}
	return os.Lstat(file)
}

// ReadDir implements fs.ReadDirFS.
func (w *WorkFolder) ReadDir(name string) ([]fs.DirEntry, error) {
	dir := filepath.Join(w.path, name)
	entries, err := os.ReadDir(dir)
	repo := &Repo{session: w.session, root: files.RepositoryOf(dir)}
	if repo.root == "" {
		return entries, err
	}
	// A pattern that names an ignored folder means what is in it.
	ignored := repo.ignored()
	return slices.DeleteFunc(entries, func(e fs.DirEntry) bool {
		file := filepath.Join(dir, e.Name())
		if inRepo, _ := repo.relative(file); e.Name() == ".git" || ignored[inRepo] {
			return true
		}
		return e.IsDir() && isTop(file) && (&Repo{session: w.session, root: resolve(file)}).superproject() == nil
	}), err
}

func isTop(dir string) bool { return source.Exists(filepath.Join(dir, ".git")) }

// topAround returns the nearest of a folder and those around it that is the top of a work tree, or else is last.
func topAround(dir, last string) string {
	for dir != last && dir != filepath.Dir(dir) && !isTop(dir) {
		dir = filepath.Dir(dir)
	}
	return dir
}

// ignored holds the files that git ignores, and in place of those in an ignored folder, that folder.
func (r *Repo) ignored() map[string]bool {
	ignored, _ := r.ignoredIn.Get(r.root, func() (map[string]bool, error) {
		names, err := r.records("", "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
		ignored := map[string]bool{}
		for _, name := range names {
			ignored[path.Clean(name)] = true
		}
		return ignored, err
	})
	return ignored // Without git's answer, more is checked and not less.
}

// A PastFolder is a folder as a commit has it.
type PastFolder struct {
	namesOnly
	repo     *Repo
	commit   Commit
	path     string
	closed   map[string]error
	isListed map[string]bool
}

// OpenFolderAt takes a path from the current folder. closed is given, by their paths,
// the submodules that a search passes by because the clone lacks them.
func (r *Repo) OpenFolderAt(c Commit, folder string, closed map[string]error) *PastFolder {
	absolute, _ := filepath.Abs(folder)
	return &PastFolder{repo: r, commit: c, path: resolve(absolute), closed: closed, isListed: map[string]bool{}}
}

func (p *PastFolder) find(name string) (Version, error) {
	inRepo, ok := p.repo.relative(filepath.Join(p.path, name))
	if !ok {
		return Version{}, fs.ErrNotExist
	}
	version, err := p.repo.follow(p.commit, inRepo)
	if missing, ok := errors.AsType[*missingSubmodule](err); ok {
		p.closed[missing.folder], err = missing, fs.ErrNotExist
	}
	return version, err
}

// Stat takes what cannot be followed for a file, which then fails to load.
func (p *PastFolder) Stat(name string) (fs.FileInfo, error) {
	version, err := p.find(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	return entryInfo{version}, nil
}

// ReadDir implements fs.ReadDirFS.
func (p *PastFolder) ReadDir(name string) (listing []fs.DirEntry, _ error) {
	folder, err := p.find(name)
	if err == nil && folder.entry.mode == submoduleMode {
		if folder.in, err = folder.in.enter(folder.entry); err != nil {
			p.closed[folder.Path] = err
			return nil, nil //nolint:nilerr // The search goes on, and its report names the submodule.
		}
	}
	if err != nil {
		return nil, err
	}
	entries, err := folder.in.entriesOf(folder.entry.id)
	var below []string
	for _, name := range slices.Sorted(maps.Keys(entries)) {
		listing = append(listing, fs.FileInfoToDirEntry(entryInfo{folder.in.version(entries[name])}))
		if entries[name].mode == folderMode && !p.isListed[folder.Path] {
			below = append(below, entries[name].id+asTree)
		}
	}
	p.isListed[folder.Path] = true
	objects.askAhead(folder.in.repo, below) // A search that lists a folder goes on to those in it.
	return listing, err
}

type entryInfo struct{ Version }

func (e entryInfo) Name() string     { return path.Base(e.Path) }
func (e entryInfo) IsDir() bool      { return e.IsFolder() }
func (entryInfo) Size() int64        { return 0 }
func (entryInfo) ModTime() time.Time { return time.Time{} }
func (entryInfo) Sys() any           { return nil }

func (e entryInfo) Mode() fs.FileMode {
	if e.IsFolder() {
		return fs.ModeDir
	}
	return 0
}
