package git

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// A Commit is a resolved ref.
type Commit struct {
	// Name is the ref as the user gave it.
	Name string
	id   string
}

// ErrUnknownRef is wrapped by the error for a name that is no ref at all.
var ErrUnknownRef = errors.New("unknown git ref")

// Resolve looks a ref up. Its error says what to fetch.
func (r *Repo) Resolve(ref string) (Commit, error) {
	if strings.HasPrefix(ref, "-") {
		return Commit{}, fmt.Errorf("%w %q: a ref cannot start with '-'", ErrUnknownRef, ref)
	}
	// A full hash passes the first check even when its commit was never fetched.
	id, err := r.line("rev-parse", "--verify", "--quiet", ref)
	if err == nil {
		_, err = r.line("rev-parse", "--verify", "--quiet", id+"^{tree}")
	}
	if err != nil || strings.HasPrefix(id, "^") {
		return Commit{}, fmt.Errorf("%w %q%s", ErrUnknownRef, ref, r.fetchAdvice(ref))
	}
	return Commit{ref, id}, r.refuseAmbiguous(ref)
}

// splitRef cuts a ref before the steps back from it, such as "~2".
func splitRef(ref string) (base, steps string) {
	if i := strings.IndexAny(ref, "~^:"); i >= 0 {
		return ref[:i], ref[i:]
	}
	return ref, ""
}

// refuseAmbiguous fails for a name that stands for two commits. Git takes the first of them, with only a warning.
func (r *Repo) refuseAmbiguous(ref string) error {
	base, steps := splitRef(ref)
	kinds := map[string]string{
		"refs/tags/" + base: "a tag", "refs/heads/" + base: "a branch", "refs/remotes/" + base: "a remote branch",
	}
	const format = "--format=%(refname) %(if)%(*objectname)%(then)%(*objectname)%(else)%(objectname)%(end)"
	listing, err := r.line(append([]string{"for-each-ref", format}, slices.Collect(maps.Keys(kinds))...)...)
	var meanings, names, commits []string
	for line := range strings.Lines(listing) {
		name, commit, _ := strings.Cut(strings.TrimSpace(line), " ")
		if kinds[name] != "" {
			meanings, names, commits = append(meanings, kinds[name]), append(names, name+steps), append(commits, commit)
		}
	}
	if len(slices.Compact(commits)) < 2 {
		return err
	}
	return fmt.Errorf("the git ref %q is ambiguous: it is both %s; name %s",
		base, strings.Join(meanings, " and "), strings.Join(names, " or "))
}

// Hash returns the full hash of a commit, also when it was named by an annotated tag.
func (r *Repo) Hash(c Commit) string {
	if id, err := r.line("rev-parse", "--verify", "--quiet", c.id+"^{commit}"); err == nil {
		return id
	}
	return c.id // A tree.
}

func (r *Repo) has(commit string) bool {
	_, err := r.line("rev-parse", "--verify", "--quiet", commit+"^{commit}")
	return err == nil
}

func (r *Repo) isShallow() bool {
	answer, _ := r.line("rev-parse", "--is-shallow-repository")
	return answer == "true"
}

const deepenAdvice = "; this clone is shallow, so fetch its history with 'git fetch --unshallow' (in GitHub Actions, set fetch-depth: 0)"

func (r *Repo) fetchAdvice(ref string) string {
	base, _ := splitRef(ref)
	switch {
	case r.has(base) && r.isShallow():
		return deepenAdvice
	case r.has(base):
		return "; the history of " + base + " does not go back that far"
	case base == "HEAD":
		return "; this branch has no commits yet"
	case r.has("origin/" + base):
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
