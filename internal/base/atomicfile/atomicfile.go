// Package atomicfile changes a set of files together, or not at all.
package atomicfile

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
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

	var undo []func()
	defer func() {
		for i := len(undo) - 1; i >= 0 && err != nil; i-- {
			undo[i]()
		}
	}()
	staged := map[string]string{}
	for _, path := range slices.Sorted(maps.Keys(files)) {
		target := path
		if resolved, err := filepath.EvalSymlinks(path); err == nil {
			target = resolved
		}
		if staged[target], err = stage(target, files[path], &undo); err != nil {
			return describe(path, err)
		}
	}
	if len(interrupted) > 0 {
		return errors.New("interrupted; nothing was changed")
	}
	for _, path := range slices.Concat(slices.Sorted(maps.Keys(staged)), remove) {
		if err := swap(path, staged[path], &undo); err != nil {
			return describe(path, err)
		}
	}
	return nil
}

func describe(path string, err error) error {
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		err = failed.Err
	}
	return fmt.Errorf("%s: %w", path, err)
}

// stage writes content beside path, with the permissions that path has.
func stage(path string, content []byte, undo *[]func()) (string, error) {
	existing, err := os.Stat(path)
	if err == nil && !existing.Mode().IsRegular() {
		return "", errors.New("it is not a regular file")
	}
	for dir := filepath.Dir(path); ; dir = filepath.Dir(dir) {
		if _, err := os.Stat(dir); !errors.Is(err, fs.ErrNotExist) || dir == filepath.Dir(dir) {
			break
		}
		*undo = slices.Insert(*undo, 0, func() { _ = os.Remove(dir) })
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return "", err
	}
	name := filepath.Join(filepath.Dir(path), fmt.Sprintf(".toolprobe-%x.tmp", rand.Uint64()))
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return "", err
	}
	*undo = append(*undo, func() { _ = os.Remove(name) })
	if _, err = file.Write(content); err == nil && existing != nil {
		err = file.Chmod(existing.Mode().Perm())
	}
	if closeErr := file.Close(); err == nil {
		err = closeErr
	}
	return name, err
}

// swap puts the staged file in the place of path, or removes path when there is none.
func swap(path, staged string, undo *[]func()) error {
	before, readErr := os.ReadFile(path)
	var err error
	if staged == "" {
		err = os.Remove(path)
	} else {
		err = os.Rename(staged, path)
	}
	if err == nil {
		*undo = append(*undo, func() {
			if readErr == nil {
				_ = os.WriteFile(path, before, 0o666)
			} else {
				_ = os.Remove(path)
			}
		})
	}
	return err
}
