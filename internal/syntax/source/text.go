package source

import (
	"bytes"
	"encoding/binary"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// Text returns data as UTF-8 without a byte-order mark. It reads UTF-16
// too, which is what Windows PowerShell's ">" writes.
func Text(file string, data []byte) (string, error) {
	var text string
	switch {
	case len(data) > MaxBytes:
		return "", Errorf(file, Pos{}, "the file is larger than the limit of %d MiB", MaxBytes>>20)
	case bytes.HasPrefix(data, []byte{0xff, 0xfe, 0, 0}), bytes.HasPrefix(data, []byte{0, 0, 0xfe, 0xff}):
		return "", Errorf(file, Pos{1, 1}, "the file is UTF-32; save it as UTF-8")
	case bytes.HasPrefix(data, []byte{0xff, 0xfe}), startsWithWideASCII(data, 1):
		return decodeUTF16(file, data, binary.LittleEndian)
	case bytes.HasPrefix(data, []byte{0xfe, 0xff}), startsWithWideASCII(data, 0):
		return decodeUTF16(file, data, binary.BigEndian)
	default:
		text = strings.TrimPrefix(string(data), "\ufeff")
	}
	if i := strings.IndexByte(text, 0); i >= 0 {
		return "", Errorf(file, endOf(text[:i]), "the file is not text: it holds a NUL byte")
	}
	if utf8.ValidString(text) {
		return text, nil
	}
	valid := 0
	for {
		r, size := utf8.DecodeRuneInString(text[valid:])
		if r == utf8.RuneError && size == 1 {
			return "", Errorf(file, endOf(text[:valid]), "byte 0x%02X is not UTF-8; save the file as UTF-8", text[valid])
		}
		valid += size
	}
}

// startsWithWideASCII recognises UTF-16 without a byte-order mark by the zero
// halves of its first two characters.
func startsWithWideASCII(data []byte, zeroAt int) bool {
	return len(data) >= 4 && data[zeroAt] == 0 && data[zeroAt+2] == 0 && data[1-zeroAt] != 0 && data[3-zeroAt] != 0
}

func decodeUTF16(file string, data []byte, order binary.ByteOrder) (string, error) {
	var text strings.Builder
	for len(data) > 0 {
		r, size := utf8.RuneError, 0
		if len(data) >= 2 {
			r, size = rune(order.Uint16(data)), 2
		}
		if utf16.IsSurrogate(r) && len(data) >= 4 {
			r, size = utf16.DecodeRune(r, rune(order.Uint16(data[2:]))), 4
		}
		if r == 0 || utf16.IsSurrogate(r) || (r == utf8.RuneError && size != 2) {
			return "", Errorf(file, endOf(strings.TrimPrefix(text.String(), "\ufeff")), "the file starts as UTF-16 but is damaged here; save it as UTF-8")
		}
		text.WriteRune(r)
		data = data[size:]
	}
	return strings.TrimPrefix(text.String(), "\ufeff"), nil
}

// endOf returns the position just past text.
func endOf(text string) Pos {
	lastLine := text[strings.LastIndexByte(text, '\n')+1:]
	return Pos{int32(strings.Count(text, "\n") + 1), int32(utf8.RuneCountInString(lastLine) + 1)}
}
