// Package atomicfile changes a set of files together, or not at all.
//
// A run holds a lock for its temporary files in each folder. The system frees it when the run
// is killed, which is how a later run tells what was left behind from what is in use.
package atomicfile

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"syscall"
)

// Write replaces one file.
func Write(path string, content []byte) error {
	return Apply(map[string][]byte{path: content}, nil)
}

// Apply writes files and removes others. All content is on disk under other
// names before any file is replaced, and a failure puts back what was there.
// An interrupt is an error before the first file is replaced. After that, the work is finished.
func Apply(files map[string][]byte, remove []string) (err error) {
	interrupted := make(chan os.Signal, 1)
	signal.Notify(interrupted, os.Interrupt, syscall.SIGTERM)
	defer signal.Stop(interrupted)

	t := transaction{claims: map[string]*claim{}}
	defer func() { t.end(err != nil) }()
	staged := map[string]string{}
	for _, path := range slices.Sorted(maps.Keys(files)) {
		target := resolve(path)
		if staged[target], err = t.stage(target, files[path]); err != nil {
			return describe(path, err)
		}
	}
	if len(interrupted) > 0 {
		return errors.New("interrupted; nothing was changed")
	}
	for _, path := range slices.Concat(slices.Sorted(maps.Keys(staged)), remove) {
		if err := t.swap(path, staged[path]); err != nil {
			return describe(path, err)
		}
	}
	return nil
}

func resolve(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}

// A transaction is one run of [Apply].
type transaction struct {
	// claims are by folder.
	claims map[string]*claim
	undo   []func()
	// created are the folders that it made, the outer ones first.
	created []string
}

func (t *transaction) end(hasFailed bool) {
	for i := len(t.undo) - 1; i >= 0 && hasFailed; i-- {
		t.undo[i]()
	}
	for dir, held := range t.claims {
		held.release()
		syncFolder(dir)
	}
	for i := len(t.created) - 1; i >= 0 && hasFailed; i-- {
		_ = os.Remove(t.created[i])
	}
}

// syncFolder makes renames last, where the system can: Windows and some file systems sync no folder.
func syncFolder(dir string) {
	if folder, err := os.Open(dir); err == nil {
		_ = folder.Sync()
		_ = folder.Close()
	}
}

func (t *transaction) claimFor(dir string) (*claim, error) {
	if held := t.claims[dir]; held != nil {
		return held, nil
	}
	known := len(t.created)
	for missing := dir; missing != filepath.Dir(missing); missing = filepath.Dir(missing) {
		if _, err := os.Stat(missing); !errors.Is(err, fs.ErrNotExist) {
			break
		}
		t.created = slices.Insert(t.created, known, missing)
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, err
	}
	sweepFolder(dir)
	t.claims[dir] = newClaim(dir)
	return t.claims[dir], nil
}

func describe(path string, err error) error {
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		err = failed.Err
	}
	return fmt.Errorf("%s: %w", path, err)
}

// stage writes content beside path, with the permissions that path has.
func (t *transaction) stage(path string, content []byte) (string, error) {
	existing, err := os.Stat(path)
	if err == nil && !existing.Mode().IsRegular() {
		return "", errors.New("it is not a regular file")
	}
	held, err := t.claimFor(filepath.Dir(path))
	if err != nil {
		return "", err
	}
	name := held.nextName()
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return "", err
	}
	t.undo = append(t.undo, func() { _ = os.Remove(name) })
	if _, err = file.Write(content); err == nil && existing != nil {
		err = file.Chmod(existing.Mode().Perm())
	}
	if err == nil {
		err = file.Sync() // Or a crash after the rename could leave an empty file.
	}
	if closeErr := file.Close(); err == nil {
		err = closeErr
	}
	return name, err
}

// swap puts the staged file in the place of path, or removes path when there is none.
func (t *transaction) swap(path, staged string) error {
	before, readErr := os.ReadFile(path)
	var err error
	if staged == "" {
		err = os.Remove(path)
	} else {
		err = os.Rename(staged, path)
	}
	if err == nil {
		t.undo = append(t.undo, func() {
			if readErr == nil {
				_ = os.WriteFile(path, before, 0o666)
			} else {
				_ = os.Remove(path)
			}
		})
	}
	return err
}
