package atomicfile

import (
	"os"
	"path/filepath"

	"github.com/rogpeppe/go-internal/lockedfile"
)

// Exclusively runs work while no other process does so for the same file, so that each can read,
// change and replace it. The lock is a file of its own, since replacing a file would lose a lock on it.
func Exclusively(path string, work func() error) error {
	target := path
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		target = resolved
	}
	if err := os.MkdirAll(filepath.Dir(target), 0o777); err != nil {
		return describe(path, err)
	}
	name := filepath.Join(filepath.Dir(target), "."+filepath.Base(target)+".lock")
	lock, err := acquire(name)
	if err != nil {
		return describe(path, err)
	}
	defer func() {
		// Removing it first makes those who wait start again. Windows removes no file that is open.
		isRemoved := os.Remove(name) == nil
		_ = lock.Close()
		if !isRemoved {
			_ = os.Remove(name)
		}
	}()
	return work()
}

func acquire(name string) (*lockedfile.File, error) {
	for {
		lock, err := lockedfile.OpenFile(name, os.O_RDWR|os.O_CREATE, 0o666)
		if err != nil {
			return nil, err
		}
		held, err := lock.Stat()
		if err != nil {
			_ = lock.Close()
			return nil, err
		}
		if current, err := os.Stat(name); err == nil && os.SameFile(held, current) {
			return lock, nil
		}
		_ = lock.Close() // Its last holder has removed it.
	}
}
