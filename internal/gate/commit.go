package gate

import (
	"context"
	"path/filepath"
	"slices"

	"github.com/toolprobe/toolprobe/internal/gate/config"
	"github.com/toolprobe/toolprobe/internal/gate/git"
	"github.com/toolprobe/toolprobe/internal/gate/report"
	"github.com/toolprobe/toolprobe/internal/syntax/files"
	"github.com/toolprobe/toolprobe/internal/syntax/source"
)

// HasList reports whether the configuration lists contracts, or did in what spec compares. spec may be empty.
func HasList(ctx context.Context, opts Options, spec string) (bool, error) {
	ctx, endGit := context.WithCancel(ctx)
	defer endGit()
	c, err := opts.begin("diff", DefaultFile)
	if err != nil || c.list() != nil || spec == "" {
		return err == nil && c.list() != nil, err
	}
	all, _ := c.openRepository(ctx, spec) // The comparison reports a faulty spec.
	return all != nil, nil
}

// ContractsAffectedBy returns changed files once each, with the tracked contracts in and below a configuration's
// folder in place of that configuration. It adds the tracked contracts that refer to a file that has changed.
func ContractsAffectedBy(ctx context.Context, changed []string) ([]string, error) {
	ctx, endGit := context.WithCancel(ctx)
	defer endGit()
	contracts, isShared := referrersOfChanges(ctx, changed)
	for _, file := range changed {
		switch {
		case slices.Contains(config.FileNames(), filepath.Base(file)):
			governed, err := git.Tracked(ctx, filepath.Dir(file), contractNames...)
			if err != nil {
				return nil, err
			}
			contracts = append(contracts, governed...)
		case !isShared[file]:
			contracts = append(contracts, filepath.Clean(file))
		}
	}
	slices.Sort(contracts)
	return slices.Compact(contracts), nil
}

var contractNames = []string{DefaultFile, "toolprobe.yml"}

// referrersOfChanges returns the tracked contracts that, at HEAD, refer to a named file or to one that has changed
// since. It also says which of the named files only serve as such. Without a HEAD there are none.
func referrersOfChanges(ctx context.Context, named []string) (referrers []string, isShared map[string]bool) {
	top, err := git.Open(ctx, DefaultFile)
	if err != nil {
		return nil, nil
	}
	head, err := top.Resolve("HEAD")
	if err != nil {
		return nil, nil
	}
	// These are keyed as a contract at HEAD names its other files.
	isChanged, namedAs := map[string]bool{}, map[string]string{}
	changes, _, _ := top.Changes(head, git.Search{
		Wants: func(change git.Change) bool { return source.HasDataExtension(change.Path) },
		Suits: func(git.Change, []byte) bool { return true },
	})
	for _, change := range changes {
		isChanged["HEAD:"+change.Path] = true
	}
	for _, file := range named {
		if history, err := top.Open(file); err == nil {
			isChanged["HEAD:"+history.Path()], namedAs["HEAD:"+history.Path()] = true, file
		}
	}
	if len(isChanged) == 0 {
		return nil, nil
	}
	isShared = map[string]bool{}
	tracked, _ := git.Tracked(ctx, ".", contractNames...)
	for _, file := range tracked {
		for _, other := range filesReachedAt(top, head, file) {
			if isChanged[other.Name] {
				referrers = append(referrers, file)
				isShared[namedAs[other.Name]] = other.Root.Get("tools") == nil
			}
		}
	}
	return referrers, isShared
}

// filesReachedAt returns none for a contract that is gone, or that did not load then.
func filesReachedAt(top *git.File, commit git.Commit, file string) []*files.File {
	history, err := top.Open(file)
	if err != nil || !history.IsPresent() {
		return nil
	}
	version, err := history.At(commit)
	if err != nil {
		return nil
	}
	past, err := loadOrigin(history, version, commit)
	if err != nil {
		return nil
	}
	return modelOf(past.contract).Files.Others()
}

// DiffBeforeCommit is [Diff], except that a first commit, which has no baseline, is only linted.
func DiffBeforeCommit(ctx context.Context, opts Options, what Comparison) (*report.Report, error) {
	if !lacksHistory(ctx, what) {
		return Diff(ctx, opts, what)
	}
	lint := func() (*report.Report, error) { return LintAll(ctx, opts) }
	if what.IsFileNamed {
		lint = func() (*report.Report, error) { return Lint(opts, what.File) }
	}
	outcome, err := lint()
	if outcome != nil {
		outcome.Notes = append(outcome.Notes, "This is the first commit, so there is nothing to compare with.")
	}
	return outcome, err
}

func lacksHistory(ctx context.Context, what Comparison) bool {
	history, err := git.Open(ctx, what.File)
	if err != nil || !history.IsUnborn() {
		return false
	}
	_, err = resolveRange(history, what.From) // An orphan branch may still name another.
	return err != nil
}
