package atomicfile_test

import (
	"os"
	"testing"

	"github.com/toolprobe/toolprobe/internal/base/atomicfile"
)

func TestALostRecordFailsTheLog(t *testing.T) {
	if _, err := os.Stat("/dev/full"); err != nil {
		t.Skip("this system has no /dev/full")
	}
	log, err := atomicfile.OpenLog("/dev/full")
	if err != nil {
		t.Fatal(err)
	}
	if _, err := log.Write([]byte("{}\n")); err == nil {
		t.Error("the write succeeded")
	}
	if log.Close() == nil {
		t.Error("closing forgot the lost record")
	}
}
