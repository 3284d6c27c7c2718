package git

import (
	"bytes"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strings"
)

// The modes of entries that are no plain files.
const (
	folderMode    = "040000"
	linkMode      = "120000"
	submoduleMode = "160000"
)

// A tree is the files of one commit, in the repository or in a submodule.
type tree struct {
	repo *Repo
	id   string
	// folder is the submodule's path, or "" at the top.
	folder string
	// ref is what the user called the commit at the top.
	ref string
	// through holds the commit of each submodule on the way here.
	through []string
}

// An entry is a name in a tree or in the index.
type entry struct {
	mode, id, name string
	// isSparse marks one of the index that is not checked out.
	isSparse bool
}

// A Version is a file at a commit.
type Version struct {
	// Path is where its content was, which differs from today's after a move.
	Path string

	in    tree
	entry entry
}

func (t tree) version(e entry) Version { return Version{path.Join(t.folder, e.name), t, e} }

// Submodule returns the path and the commit of the submodule that held the version, or "" twice.
func (v Version) Submodule() (folder, commit string) {
	if v.in.folder == "" {
		return "", ""
	}
	return v.in.folder, v.in.id
}

// prefixes returns "a", "a/b" and "a/b/c" for the last of them.
func prefixes(name string) (all []string) {
	for i, c := range name {
		if c == '/' {
			all = append(all, name[:i])
		}
	}
	return append(all, name)
}

const asTree = "^{tree}"

// entriesOf returns what a folder holds, by name. It takes the id of that, or of a commit for its top.
func (t tree) entriesOf(id string) (map[string]entry, error) {
	return t.repo.folders.Get([2]string{t.repo.root, id}, func() (map[string]entry, error) {
		folder, err := objects.ask(t.repo, id+asTree)
		if err != nil {
			return nil, fmt.Errorf("cannot list the files of %s: %w", t.ref, err)
		}
		// Each record is a mode, a blank, a name, a zero byte, and an id as bytes.
		entries, content, idSize := map[string]entry{}, folder.content, len(folder.id)/2
		for len(content) > 0 {
			head, rest, _ := bytes.Cut(content, []byte{0})
			if len(rest) < idSize {
				return nil, fmt.Errorf("cannot list the files of %s: the tree %s is cut short", t.ref, id)
			}
			mode, name, _ := strings.Cut(string(head), " ")
			entries[name] = entry{mode: fmt.Sprintf("%06s", mode), id: hex.EncodeToString(rest[:idSize]), name: name}
			content = rest[idSize:]
		}
		return entries, nil
	})
}

// firstOnTheWay returns the first entry on the way to name that is no folder, and the rest of the way.
// For a folder, it returns that.
func (t tree) firstOnTheWay(name string) (_ entry, rest string, _ error) {
	found := entry{mode: folderMode, id: t.id}
	for rest = name; found.mode == folderMode && rest != "" && rest != "."; {
		entries, err := t.entriesOf(found.id)
		if err != nil {
			return entry{}, "", err
		}
		var step string
		step, rest, _ = strings.Cut(rest, "/")
		next, isThere := entries[step]
		if !isThere {
			return entry{}, "", fs.ErrNotExist
		}
		next.name = path.Join(found.name, step)
		found = next
	}
	return found, strings.TrimPrefix(name[len(found.name):], "/"), nil
}

// lookUp returns the plain file that a path led to at a commit.
func (r *Repo) lookUp(c Commit, name string) (Version, error) {
	version, err := r.follow(c, name)
	if err == nil && version.IsFolder() {
		return Version{}, fs.ErrNotExist
	}
	return version, err
}

// IsFolder holds for a submodule too.
func (v Version) IsFolder() bool { return v.entry.mode == folderMode || v.entry.mode == submoduleMode }

// follow goes along a path through symbolic links and submodules, as they were at a commit.
func (r *Repo) follow(c Commit, name string) (Version, error) {
	const mostLinks = 40 // As in Linux.
	top := tree{repo: r, id: c.id, ref: c.Name}
	in, ahead := top, name
	for links := 0; links < mostLinks; {
		found, rest, err := in.firstOnTheWay(ahead)
		switch {
		case err != nil:
			return Version{}, err
		case found.mode == linkMode:
			target, err := in.version(found).stored()
			if err != nil {
				return Version{}, err
			}
			ahead = path.Join(in.folder, path.Dir(found.name), string(target), rest)
			if path.IsAbs(string(target)) || !fs.ValidPath(ahead) {
				const format = "at %s, %s is a link to a file outside the repository, which has no history here"
				return Version{}, fmt.Errorf(format, c.Name, name)
			}
			in, links = top, links+1
		case found.mode == submoduleMode && rest != "":
			if in, err = in.enter(found); err != nil {
				return Version{}, err
			}
			ahead = rest
		case found.mode != folderMode && rest != "":
			return Version{}, fs.ErrNotExist
		default:
			return in.version(found), nil
		}
	}
	return Version{}, errors.New("at " + c.Name + ", " + name + " is a loop of links")
}

// staged returns what the index has under a name, or the zero entry.
func (r *Repo) staged(name string) entry {
	records, _ := r.records("", "ls-files", "-z", "-t", "--stage", "--", name)
	for _, record := range records {
		if head, found, _ := strings.Cut(record, "\t"); found == name {
			fields := strings.Fields(head)
			return entry{mode: fields[1], id: fields[2], name: name, isSparse: fields[0] == "S"}
		}
	}
	return entry{}
}
