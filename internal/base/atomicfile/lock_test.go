package atomicfile_test

import (
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/toolprobe/toolprobe/internal/base/atomicfile"
)

func TestExclusivelyLosesNoUpdate(t *testing.T) {
	const writers = 40
	dir := t.TempDir()
	path := filepath.Join(dir, "file")
	var group sync.WaitGroup
	for range writers {
		group.Go(func() {
			err := atomicfile.Exclusively(path, func() error {
				content, _ := os.ReadFile(path)
				return atomicfile.Write(path, append(content, 'x'))
			})
			if err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	content, _ := os.ReadFile(path)
	if left, _ := os.ReadDir(dir); len(content) != writers || len(left) != 1 {
		t.Errorf("%d of %d updates, and the files %v", len(content), writers, left)
	}
}
