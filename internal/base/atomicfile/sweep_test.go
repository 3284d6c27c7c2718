package atomicfile

import (
	"os"
	"path/filepath"
	"testing"
)

func TestAWriteRemovesOnlyWhatDeadRunsLeft(t *testing.T) {
	dir := t.TempDir()
	begin := func() (staged string, held *claim) {
		run := transaction{claims: map[string]*claim{}}
		staged, err := run.stage(filepath.Join(dir, "file"), []byte("half"))
		if err != nil {
			t.Fatal(err)
		}
		return staged, run.claims[dir]
	}
	inUse, live := begin()
	_, killed := begin()
	_ = killed.lock.Close() // As the system does for a process that ends.
	for _, name := range []string{".toolprobe-1f.tmp", ".toolprobe-notes.tmp"} {
		if err := os.WriteFile(filepath.Join(dir, name), nil, 0o666); err != nil {
			t.Fatal(err)
		}
	}
	if err := Write(filepath.Join(dir, "other"), nil); err != nil {
		t.Fatal(err)
	}
	if _, err := os.Stat(inUse); err != nil {
		t.Errorf("the live run lost its file: %v", err)
	}
	if left, _ := os.ReadDir(dir); len(left) != 4 {
		t.Errorf("want the live run's file and lock, the user's file and the new one; got %v", left)
	}
	_ = live.lock.Close()
	Sweep(filepath.Join(dir, "other"))
	if left, _ := os.ReadDir(dir); len(left) != 2 || left[0].Name() != ".toolprobe-notes.tmp" {
		t.Errorf("got %v", left)
	}
}

func TestAFailureLeavesNoFolder(t *testing.T) {
	dir := t.TempDir()
	files := map[string][]byte{filepath.Join(dir, "a/b/file"): nil, filepath.Join(dir, "a/c/file"): nil}
	err := Apply(files, []string{filepath.Join(dir, "missing")})
	if left, _ := os.ReadDir(dir); err == nil || len(left) != 0 {
		t.Errorf("got %v, and the files %v", err, left)
	}
}
