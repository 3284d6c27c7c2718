package eval

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/toolprobe/toolprobe/internal/syntax/source"
)

func TestADamagedCassetteNamesTheCause(t *testing.T) {
	const first = `{"cassette":"v1","provider":"openai","model":"m","parts":{}}`
	for want, content := range map[string]string{
		":1: the file's lines end with CR alone":          first + "\r" + first + "\r",
		":1: the line holds a NUL byte":                   "{\x00}\x00\n\x00",
		":2: the line is longer than the limit of 64 MiB": first + "\n" + strings.Repeat(" ", source.MaxBytes+1),
	} {
		path := filepath.Join(t.TempDir(), "answers.jsonl")
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := loadCassette(path); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
