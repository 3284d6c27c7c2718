package replay

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/toolprobe/toolprobe/internal/syntax/source"
)

// A record is one JSON object of a log: a line, an element of an array, or the whole file.
type record struct {
	text string
	line int
	// damaged marks text that cannot be an object; listed, an element of an array, which is then a history.
	damaged, listed bool
	// opensList is set on the first element of an array.
	opensList bool
	// limit names the limit that a damaged record is past, when that is what ails it, or that a value in a sound one is.
	limit string
}

// A splitter cuts a stream into records by counting brackets, so that JSON and
// JSON Lines need no telling apart, and a large array is never in memory whole.
type splitter struct {
	emit func(record)
	line int

	current          record
	text             []byte
	depth            int
	inString, escape bool
	// skipping is set from damage to the end of its line, and recovering until a line starts a record again.
	skipping, recovering bool
	lists                int
	opened               bool
	// last is the latest byte of the record that is outside a string and no space.
	last byte
	// eager takes every line that opens a bracket for the start of a record.
	eager bool
}

// splitRecords also returns the first line that holds a NUL byte, or zero.
func splitRecords(log io.Reader, emit func(record)) (lineWithNUL int, _ error) {
	s := splitter{emit: emit, line: 1}
	in := bufio.NewReaderSize(source.Decode(log), 1<<16)
	atLineStart, lineLength := true, 0
	for {
		chunk, err := in.ReadSlice('\n')
		if lineLength += len(chunk); s.skipping && lineLength > source.MaxBytes {
			return lineWithNUL, fmt.Errorf("a line or a record is past the limit of %d MiB", source.MaxBytes>>20)
		}
		if lineWithNUL == 0 && bytes.IndexByte(chunk, 0) >= 0 {
			lineWithNUL = s.line
		}
		if len(chunk) > 0 {
			s.feed(chunk, atLineStart)
			if atLineStart = chunk[len(chunk)-1] == '\n'; atLineStart {
				s.line, s.skipping, lineLength = s.line+1, false, 0
			}
		}
		if errors.Is(err, io.EOF) {
			if s.depth > 0 {
				s.abandon()
			}
			return lineWithNUL, nil
		}
		if err != nil && !errors.Is(err, bufio.ErrBufferFull) {
			return lineWithNUL, err
		}
	}
}

func (s *splitter) abandon() {
	lost := record{line: s.current.line, damaged: true}
	if len(s.text) > source.MaxBytes {
		lost.limit = fmt.Sprintf("it is past the limit of %d MiB", source.MaxBytes>>20)
	}
	s.emit(lost)
	if !s.eager && lost.limit == "" {
		s.splitAgain()
	}
	s.recovering = s.line > s.current.line+1 // The rest of a record of many lines is no new damage.
	s.text, s.depth, s.inString, s.escape, s.lists = s.text[:0], 0, false, false, 0
}

// splitAgain saves the whole records that followed a line that was cut short, and were taken for its rest.
func (s *splitter) splitAgain() {
	again := splitter{emit: s.emit, line: s.current.line, eager: true, recovering: true}
	for line := range bytes.Lines(s.text) {
		if again.line > s.current.line {
			again.feed(line, true)
		}
		again.line, again.skipping = again.line+1, false
	}
	if again.depth > 0 {
		again.abandon()
	}
}

func (s *splitter) feed(chunk []byte, atLineStart bool) {
	if atLineStart && (chunk[0] == '{' || chunk[0] == '[') {
		if s.depth > 0 && (s.eager || strings.IndexByte("[:,", s.last) < 0) {
			s.abandon() // No value can stand here, so an earlier line was cut short.
		}
		s.recovering = false
	}
	start := 0
	for i := 0; i < len(chunk) && !s.skipping && !s.recovering; i++ {
		if s.depth == 0 {
			start = i
			s.between(chunk[i])
		} else if s.inside(chunk[i]); s.depth == 0 && !s.skipping {
			s.current.text = string(append(s.text, chunk[start:i+1]...))
			if s.text = s.text[:0]; cap(s.text) > largeRecord {
				s.text = nil
			}
			s.emit(s.current)
		}
	}
	if s.depth > 0 {
		if s.text = append(s.text, chunk[start:]...); len(s.text) > source.MaxBytes {
			s.abandon()
			s.skipping = true
		}
	}
}

func (s *splitter) between(c byte) {
	switch c {
	case '{':
		s.current, s.depth, s.opened, s.last = record{line: s.line, listed: s.lists > 0, opensList: s.opened}, 1, false, c
	case '[':
		s.lists, s.opened = s.lists+1, true
	case ']':
		s.lists = max(s.lists-1, 0)
	case ',', ' ', '\t', '\r', '\n':
	default:
		s.current.line = s.line
		s.abandon()
		s.skipping = true
	}
}

func (s *splitter) inside(c byte) {
	if !s.inString && c > ' ' {
		s.last = c
	}
	switch {
	case s.inString && c == '\n':
		s.abandon()
		s.skipping = true
	case s.escape:
		s.escape = false
	case s.inString:
		s.escape, s.inString = c == '\\', c != '"'
	case c == '"':
		s.inString = true
	case c == '{' || c == '[':
		s.depth++
	case c == '}' || c == ']':
		s.depth--
	}
}
