package gate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/toolprobe/toolprobe/compile"
	"github.com/toolprobe/toolprobe/internal/base/parallel"
	"github.com/toolprobe/toolprobe/internal/gate/git"
	"github.com/toolprobe/toolprobe/internal/gate/report"
	"github.com/toolprobe/toolprobe/internal/syntax/source"
	"github.com/toolprobe/toolprobe/internal/tool/model"
)

// versions are the two sides of a diff.
type versions struct {
	// before is nil when the file is new, which newFileNote then says.
	before, after *compile.Contract
	newFileNote   string
	// baseline says where before was read.
	baseline report.Baseline
	// hints, when set, says why errors might not be the user's own.
	hints func() []string
}

func (opts Options) loadVersions(ctx context.Context, from, file string, isNamed bool) (versions, error) {
	switch {
	case isNamed && namesFile(ctx, from, file):
		return opts.loadFiles(from, file)
	case !isNamed && source.HasDataExtension(from) && namesFile(ctx, from, from):
		return versions{}, UsageError(from + " is a file; give a git ref before it, or a second file after it")
	case file == Stdin:
		return versions{}, UsageError("standard input has no history; compare it with a file, not with a git ref")
	}
	return opts.loadFromGit(ctx, from, file)
}

// namesFile tells OLD_FILE from REF. A name that could be either is a ref, as in ToolProbe 0.1.0.
func namesFile(ctx context.Context, name, newFile string) bool {
	info, err := os.Stat(name)
	exists := err == nil && !info.IsDir()
	if name == Stdin || (exists && source.HasDataExtension(name)) {
		return true
	}
	if !exists && !source.HasDataExtension(name) {
		return false
	}
	history, err := git.Open(ctx, newFile)
	if err == nil {
		_, err = history.Resolve(name)
	}
	return err != nil
}

func (opts Options) loadFiles(old, now string) (versions, error) {
	if old == Stdin && now == Stdin {
		return versions{}, UsageError("only one of the two files can be standard input")
	}
	type loaded struct {
		contract *compile.Contract
		err      error
	}
	both := parallel.Map([]string{old, now}, func(file string) (l loaded) {
		if file == now {
			l.contract, l.err = opts.Load(file)
		} else if name, data, err := opts.Read(file); err != nil {
			l.err = err
		} else { // The old version is not linted.
			l.contract, l.err = compile.Bytes(name, data)
		}
		return l
	})
	v := versions{before: both[0].contract, after: both[1].contract, baseline: report.Baseline{File: shownName(old)}}
	if old == now {
		return v, both[1].err
	}
	return v, allOf(both[0].err, both[1].err)
}

// A revisionRange is REF, A..B, A...B or A... once it is resolved.
type revisionRange struct {
	from git.Commit
	// to is nil for the working tree.
	to *git.Commit
}

func resolveRange(history *git.File, spec string) (revisionRange, error) {
	from, to, fromMergeBase := strings.Cut(spec, "...")
	isRange := fromMergeBase
	if !isRange {
		from, to, isRange = strings.Cut(spec, "..")
	}
	if isRange {
		from = cmp.Or(from, "HEAD")
	}
	start, err := history.Resolve(from)
	if err != nil || !isRange {
		return revisionRange{from: start}, err
	}
	end, err := history.Resolve(cmp.Or(to, "HEAD"))
	if err == nil && fromMergeBase {
		start, err = history.MergeBase(start, end)
	}
	if to == "" {
		return revisionRange{from: start}, err
	}
	return revisionRange{start, &end}, err
}

func (opts Options) loadFromGit(ctx context.Context, spec, file string) (v versions, err error) {
	history, err := git.Open(ctx, file)
	if err != nil {
		return v, err
	}
	span, err := resolveRange(history, spec)
	if err != nil {
		return v, err
	}
	// The working tree's file is the new version, or at least tells what the file is about.
	v.after, err = opts.Load(file)
	if span.to != nil {
		var version git.Version
		if version, err = history.At(*span.to, earlierSelfOf(v.after)); err == nil {
			history = history.AsOf(*span.to, version.Path)
			v.after, err = opts.compile(file, file, version.Content)
		} else if errors.Is(err, fs.ErrNotExist) {
			err = fmt.Errorf("%s does not exist at %s", file, span.to.Name)
		}
	}
	if err != nil {
		return v, err
	}
	version, err := history.At(span.from, earlierSelfOf(v.after))
	if errors.Is(err, fs.ErrNotExist) {
		v.newFileNote = fmt.Sprintf("%s does not exist at %s; treating this as a new contract.", file, span.from.Name)
		return v, nil
	}
	if err != nil {
		return v, err
	}
	v.hints = func() []string {
		if strings.Contains(spec, "..") || !history.IsAhead(span.from) {
			return nil
		}
		return []string{fmt.Sprintf("%s has commits that this branch lacks; to see only the branch's own changes, use '%s...'", spec, spec)}
	}
	v.baseline = report.Baseline{File: version.Path, Ref: span.from.Name, Commit: history.Hash(span.from)}
	v.before, err = compile.Bytes(span.from.Name+":"+version.Path, version.Content)
	return v, err
}

// earlierSelfOf recognises a deleted file by its base name or a shared tool. contract may be nil.
func earlierSelfOf(contract *compile.Contract) func(git.Version) bool {
	return func(candidate git.Version) bool {
		earlier, err := compile.Bytes(candidate.Path, candidate.Content)
		if err != nil || contract == nil {
			return false
		}
		if modelOf(earlier).IsContract() && path.Base(candidate.Path) == filepath.Base(modelOf(contract).File) {
			return true
		}
		tools := modelOf(contract).ByName()
		return slices.ContainsFunc(modelOf(earlier).Tools, func(tool *model.Tool) bool { return tools[tool.Name] != nil })
	}
}
