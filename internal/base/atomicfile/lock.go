package atomicfile

import (
	"fmt"
	"hash/fnv"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/gofrs/flock"
)

// Exclusively runs work while no other process does so for the same file, so that each can read,
// change and replace it. The lock is a file of its own, since replacing a file would lose a lock on it.
func Exclusively(path string, work func() error) error {
	dir, name := filepath.Split(resolve(path))
	if err := os.MkdirAll(filepath.Clean(dir), 0o777); err != nil {
		return describe(path, err)
	}
	id := fnv.New64a()
	_, _ = id.Write([]byte(strings.ToLower(name))) // The file system may ignore case.
	lock, err := acquire(stemIn(dir, id.Sum64()))
	if err != nil {
		return describe(path, err)
	}
	defer release(lock)
	return work()
}

// stemIn is how the names of one lock and its temporary files start.
func stemIn(dir string, id uint64) string {
	return filepath.Join(dir, fmt.Sprintf(".toolprobe-%x", id))
}

// leftover matches the names of locks and temporary files, and captures their stem.
const leftover = `^(\.toolprobe-[0-9a-f]+)(\.lock|(-\d+)?\.tmp)$`

func lockOf(stem string) *flock.Flock {
	// NFS locks only what is open for writing.
	return flock.New(stem+".lock", flock.SetFlag(os.O_RDWR|os.O_CREATE), flock.SetPermissions(0o666))
}

func acquire(stem string) (*flock.Flock, error) {
	for {
		lock := lockOf(stem)
		if err := lock.Lock(); err != nil {
			return nil, err
		}
		if isCurrent(lock) {
			return lock, nil
		}
		_ = lock.Close()
	}
}

// isCurrent is false for a lock that its last holder has removed.
func isCurrent(lock *flock.Flock) bool {
	held, _ := lock.Stat()
	current, err := os.Stat(lock.Path())
	return err == nil && os.SameFile(held, current)
}

func release(lock *flock.Flock) {
	// Removing it first makes those who wait start again. Windows removes no file that is open.
	isRemoved := os.Remove(lock.Path()) == nil
	_ = lock.Close()
	if !isRemoved {
		_ = os.Remove(lock.Path())
	}
}

// A claim marks the temporary files of a live run in one folder.
type claim struct {
	stem  string
	files int
	// lock is nil where the file system has none. No other run can then take it either.
	lock *flock.Flock
}

func newClaim(dir string) *claim {
	c := &claim{stem: stemIn(dir, rand.Uint64())}
	c.lock, _ = acquire(c.stem)
	return c
}

func (c *claim) nextName() string {
	c.files++
	return fmt.Sprintf("%s-%d.tmp", c.stem, c.files)
}

func (c *claim) release() {
	if c.lock == nil {
		_ = os.Remove(c.stem + ".lock")
		return
	}
	release(c.lock)
}

// Sweep removes what killed runs have left beside the files. Writing a file does so too.
func Sweep(paths ...string) {
	var dirs []string
	for _, path := range paths {
		dirs = append(dirs, filepath.Dir(resolve(path)))
	}
	slices.Sort(dirs)
	for _, dir := range slices.Compact(dirs) {
		sweepFolder(dir)
	}
}

// sweepFolder fails in silence, since what it cannot remove harms no result.
func sweepFolder(dir string) {
	entries, _ := os.ReadDir(dir)
	byStem, pattern := map[string][]string{}, regexp.MustCompile(leftover)
	for _, entry := range entries {
		if match := pattern.FindStringSubmatch(entry.Name()); match != nil {
			byStem[match[1]] = append(byStem[match[1]], entry.Name())
		}
	}
	for stem, names := range byStem {
		lock := lockOf(filepath.Join(dir, stem))
		if isFree, _ := lock.TryLock(); !isFree || !isCurrent(lock) {
			_ = lock.Close()
			continue
		}
		for _, name := range names {
			if strings.HasSuffix(name, ".tmp") {
				_ = os.Remove(filepath.Join(dir, name))
			}
		}
		release(lock)
	}
}
