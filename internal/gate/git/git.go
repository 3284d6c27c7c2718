// Package git reads a file as it was at a commit, through the user's own git
// program. It would rather fail than lose a baseline, because a diff without
// one passes.
package git

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
)

// A Repo is a work tree.
type Repo struct {
	ctx context.Context
	// root is the top folder, with symbolic links resolved.
	root string
}

// A Commit is a resolved ref.
type Commit struct {
	// Name is the ref as the user gave it.
	Name string
	id   string
}

func run(ctx context.Context, dir, input string, args ...string) ([]byte, error) {
	cmd := exec.CommandContext(ctx, "git", append([]string{"--literal-pathspecs"}, args...)...)
	cmd.Dir, cmd.Stdin = dir, strings.NewReader(input)
	if os.Getenv("GIT_WORK_TREE") == "" {
		// Hooks get GIT_DIR alone, which would make git take any folder for the top of the work tree.
		cmd.Env = slices.DeleteFunc(cmd.Environ(), func(setting string) bool { return strings.HasPrefix(setting, "GIT_DIR=") })
	}
	out, err := cmd.Output()
	if failed, ok := errors.AsType[*exec.ExitError](err); ok {
		cause, _, _ := strings.Cut(strings.TrimSpace(string(failed.Stderr)), "\n")
		return out, fmt.Errorf("git %s: %s", args[0], strings.TrimPrefix(cause, "fatal: "))
	}
	if errors.Is(err, exec.ErrNotFound) {
		return nil, errors.New("git is not installed, or not on the PATH")
	}
	return out, err
}

func (r *Repo) line(args ...string) (string, error) {
	out, err := run(r.ctx, r.root, "", args...)
	return string(bytes.TrimRight(out, "\r\n")), err
}

// Resolve looks a ref up. Its error says what to fetch.
func (r *Repo) Resolve(ref string) (Commit, error) {
	if strings.HasPrefix(ref, "-") {
		return Commit{}, fmt.Errorf("unknown git ref %q: a ref cannot start with '-'", ref)
	}
	// A full hash passes the first check even when its commit was never fetched.
	id, err := r.line("rev-parse", "--verify", "--quiet", ref)
	if err == nil {
		_, err = r.line("rev-parse", "--verify", "--quiet", id+"^{tree}")
	}
	if err != nil || strings.HasPrefix(id, "^") {
		return Commit{}, fmt.Errorf("unknown git ref %q%s", ref, r.fetchAdvice(ref))
	}
	return Commit{ref, id}, nil
}

// Hash returns the full hash of a commit, also when it was named by an annotated tag.
func (r *Repo) Hash(c Commit) string {
	if id, err := r.line("rev-parse", "--verify", "--quiet", c.id+"^{commit}"); err == nil {
		return id
	}
	return c.id // A tree.
}

func (r *Repo) isShallow() bool {
	answer, _ := r.line("rev-parse", "--is-shallow-repository")
	return answer == "true"
}

const deepenAdvice = "; this clone is shallow, so fetch its history with 'git fetch --unshallow' (in GitHub Actions, set fetch-depth: 0)"

func (r *Repo) fetchAdvice(ref string) string {
	base := ref
	if i := strings.IndexAny(ref, "~^"); i >= 0 {
		base = ref[:i]
	}
	exists := func(name string) bool {
		_, err := r.line("rev-parse", "--verify", "--quiet", name+"^{commit}")
		return err == nil
	}
	switch {
	case exists(base) && r.isShallow():
		return deepenAdvice
	case exists(base):
		return "; the history of " + base + " does not go back that far"
	case base == "HEAD":
		return "; the repository has no commits yet"
	case exists("origin/" + base):
		return "; did you mean origin/" + ref + "?"
	case len(base) >= 7 && strings.Trim(base, "0123456789abcdef") == "":
		return "; fetch the commit with 'git fetch origin " + base + "'"
	}
	advice := "; if it is a remote branch, fetch it with 'git fetch origin " + base + ":" + base + "'"
	if branch, ok := strings.CutPrefix(base, "origin/"); ok {
		advice = "; fetch it with 'git fetch origin " + branch + ":refs/remotes/" + base + "'"
	}
	return advice
}

// MergeBase returns the commit at which two histories parted, named by its short hash.
func (r *Repo) MergeBase(a, b Commit) (Commit, error) {
	id, err := r.line("merge-base", a.id, b.id)
	if err != nil {
		advice := ""
		if r.isShallow() {
			advice = deepenAdvice
		}
		return Commit{}, fmt.Errorf("%s and %s have no common ancestor%s", a.Name, b.Name, advice)
	}
	return Commit{id[:min(len(id), 12)], id}, nil
}

// IsAhead reports whether c has commits that HEAD lacks, with a common history.
func (r *Repo) IsAhead(c Commit) bool {
	base, err := r.line("merge-base", c.id, "HEAD")
	tip, _ := r.line("rev-parse", "--verify", "--quiet", c.id+"^{commit}")
	return err == nil && base != tip
}
