package atomicfile

import (
	"cmp"
	"io"
	"os"
)

// A Log is a private file that grows by whole writes only. It is for one goroutine at a time.
type Log struct {
	file *os.File
	lost error
}

// OpenLog creates the file, or adds to it.
func OpenLog(path string) (*Log, error) {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return nil, err
	}
	return &Log{file: file}, nil
}

// Write takes back what it wrote of a record that did not fit.
func (l *Log) Write(record []byte) (int, error) {
	written, err := l.file.Write(record)
	if err == nil {
		return written, nil
	}
	l.lost = err
	if start, cannotSeek := l.file.Seek(-int64(written), io.SeekCurrent); written > 0 && cannotSeek == nil {
		_ = os.Truncate(l.file.Name(), start) // The failed write is the error to tell.
	}
	return 0, err
}

// Close fails if any record was lost.
func (l *Log) Close() error { return cmp.Or(l.lost, l.file.Close()) }
