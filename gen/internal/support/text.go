package support

import (
	"bytes"
	"fmt"
	"strconv"
	"unicode/utf16"
	"unicode/utf8"
)

// These hold the byte that a backslash and a letter stand for, and the reverse.
var (
	jsonByteOfEscape = [256]byte{'"': '"', '\\': '\\', 'b': '\b', 'f': '\f', 'n': '\n', 'r': '\r', 't': '\t', '/': '/'}
	jsonEscapeOfByte = [256]byte{'"': '"', '\\': '\\', '\b': 'b', '\f': 'f', '\n': 'n', '\r': 'r', '\t': 't'}
)

// isPlainInJSON holds for the ASCII characters that need no escape.
var isPlainInJSON = func() (table [256]bool) {
	for c := ' '; c < utf8.RuneSelf; c++ {
		table[c] = c != '"' && c != '\\'
	}
	return table
}()

// scanJSONString returns the end of the string at start, or -1, and whether its content needs no decoding.
func scanJSONString(data []byte, start int) (end int, isPlain bool) {
	isASCII, hasEscapes := true, false
	for i := start + 1; i < len(data); i++ {
		switch c := data[i]; {
		case isPlainInJSON[c]:
		case c == '"':
			return i + 1, !hasEscapes && (isASCII || utf8.Valid(data[start:i]))
		case c >= utf8.RuneSelf:
			isASCII = false
		case c == '\\' && i+1 < len(data) && jsonByteOfEscape[data[i+1]] != 0:
			hasEscapes = true
			i++
		case jsonCodeUnit(data[i:]) >= 0:
			hasEscapes = true
		default:
			return -1, false
		}
	}
	return -1, false
}

// jsonCodeUnit reads an escape such as \u00e9 at the start of data, or returns -1.
func jsonCodeUnit(data []byte) rune {
	if len(data) < 6 || data[0] != '\\' || data[1] != 'u' {
		return -1
	}
	unit, err := strconv.ParseUint(string(data[2:6]), 16, 16)
	if err != nil {
		return -1
	}
	return rune(unit)
}

// unescapeJSON decodes a string that has been scanned. What is not Unicode becomes U+FFFD, as in encoding/json.
func unescapeJSON(content []byte) []byte {
	if !utf8.Valid(content) {
		content = []byte(string([]rune(string(content))))
	}
	text := make([]byte, 0, len(content))
	for {
		i := bytes.IndexByte(content, '\\')
		if i < 0 {
			return append(text, content...)
		}
		text, content = append(text, content[:i]...), content[i:]
		if content[1] != 'u' {
			text = append(text, jsonByteOfEscape[content[1]])
			content = content[2:]
			continue
		}
		r := jsonCodeUnit(content)
		content = content[6:]
		if utf16.IsSurrogate(r) {
			r = utf16.DecodeRune(r, jsonCodeUnit(content))
		}
		if r > 0xFFFF {
			content = content[6:]
		}
		text = utf8.AppendRune(text, r)
	}
}

// appendJSONString writes text as encoding/json does when it leaves HTML alone.
func appendJSONString(out []byte, text string) []byte {
	out = append(out, '"')
	written := 0
	for i := 0; i < len(text); {
		if isPlainInJSON[text[i]] {
			i++
			continue
		}
		r, size := utf8.DecodeRuneInString(text[i:])
		if size == 1 || r == '\u2028' || r == '\u2029' {
			out, written = append(out, text[written:i]...), i+size
			if letter := jsonEscapeOfByte[text[i]]; letter != 0 {
				out = append(out, '\\', letter)
			} else {
				out = fmt.Appendf(out, `\u%04x`, r)
			}
		}
		i += size
	}
	return append(append(out, text[written:]...), '"')
}
