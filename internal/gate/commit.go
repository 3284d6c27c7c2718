package gate

import (
	"context"
	"path/filepath"
	"slices"

	"github.com/toolprobe/toolprobe/internal/gate/config"
	"github.com/toolprobe/toolprobe/internal/gate/git"
	"github.com/toolprobe/toolprobe/internal/gate/report"
)

// ContractsAffectedBy returns changed files once each, with the tracked contracts in and below
// a configuration's folder in place of that configuration.
func ContractsAffectedBy(ctx context.Context, changed []string) ([]string, error) {
	var contracts []string
	for _, file := range changed {
		if !slices.Contains(config.FileNames(), filepath.Base(file)) {
			contracts = append(contracts, filepath.Clean(file))
			continue
		}
		governed, err := git.Tracked(ctx, filepath.Dir(file), "toolprobe.yaml", "toolprobe.yml")
		if err != nil {
			return nil, err
		}
		contracts = append(contracts, governed...)
	}
	slices.Sort(contracts)
	return slices.Compact(contracts), nil
}

// DiffBeforeCommit is [Diff], except that a first commit, which has no baseline, is only linted.
func DiffBeforeCommit(ctx context.Context, opts Options, what Comparison) (*report.Report, error) {
	if !lacksHistory(ctx, what) {
		return Diff(ctx, opts, what)
	}
	outcome, err := Lint(opts, what.File)
	if err == nil {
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
