package source

import (
	"bytes"
	"io"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Decode reads UTF-8, or UTF-16 after a byte-order mark, which is what Windows PowerShell's ">" writes.
// It yields UTF-8 without the mark. What does not decode comes out as invalid UTF-8, so that the caller
// can refuse as much or as little as it must.
func Decode(r io.Reader) io.Reader {
	return transform.NewReader(r, keepingDamage{unicode.BOMOverride(transform.Nop)})
}

// Text is [ReadText] on a file's content.
func Text(file string, data []byte) (string, error) { return ReadText(file, bytes.NewReader(data)) }

// ReadText is [Decode] for a whole file, which it refuses unless all of it is text.
func ReadText(file string, r io.Reader) (string, error) {
	var decoded strings.Builder
	decoded.Grow(likelySize(r))
	limited := &io.LimitedReader{R: r, N: MaxBytes + 1}
	buffer := make([]byte, 4<<10) // The decoder gives no more at a time, and a repository may have hundreds of files.
	if _, err := io.CopyBuffer(&decoded, Decode(limited), buffer); err != nil {
		return "", FileError(file, err)
	}
	if limited.N == 0 {
		return "", Errorf(file, Pos{}, "the file is larger than the limit of %d MiB", MaxBytes>>20)
	}
	text := decoded.String()
	if err := RefusePointer(file, text); err != nil {
		return "", err
	}
	end := textLength(text)
	switch rest := text[end:]; {
	case rest == "":
		return text, nil
	case rest[0] == 0:
		return "", Errorf(file, endOf(text[:end]), "the file is not text: it holds a NUL byte, "+
			"as UTF-32 and UTF-16 without a byte-order mark do; save it as UTF-8")
	case strings.HasPrefix(rest, halfCharacter):
		return "", Errorf(file, endOf(text[:end]), "the file holds half of a UTF-16 character; save it as UTF-8")
	}
	return "", Errorf(file, endOf(text[:end]), "byte 0x%02X is not UTF-8; save the file as UTF-8", text[end])
}

// EncodeLike undoes [Text]: it gives text the encoding and the byte-order mark that original has.
func EncodeLike(original []byte, text string) ([]byte, error) {
	for mark, form := range map[string]encoding.Encoding{
		"\xef\xbb\xbf": unicode.UTF8BOM,
		"\xff\xfe":     unicode.UTF16(unicode.LittleEndian, unicode.UseBOM),
		"\xfe\xff":     unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
	} {
		if bytes.HasPrefix(original, []byte(mark)) {
			return form.NewEncoder().Bytes([]byte(text))
		}
	}
	return []byte(text), nil
}

// PointerStart is how the text starts that Git LFS keeps in the place of a file.
const PointerStart = "version https://git-lfs.github.com/spec/"

// RefusePointer fails for text that starts with [PointerStart].
func RefusePointer(file, text string) error {
	if !strings.HasPrefix(text, PointerStart) {
		return nil
	}
	return Errorf(file, Pos{}, "the file is a Git LFS pointer, not its content; run 'git lfs install' and "+
		"'git lfs pull' (in GitHub Actions, set lfs: true)")
}

// textLength counts the bytes before the first NUL or invalid UTF-8.
func textLength(text string) int {
	text, _, _ = strings.Cut(text, "\x00")
	if utf8.ValidString(text) {
		return len(text)
	}
	for valid := 0; ; {
		r, size := utf8.DecodeRuneInString(text[valid:])
		if r == utf8.RuneError && size == 1 {
			return valid
		}
		valid += size
	}
}

const (
	replacement = "\ufffd"
	// halfCharacter is a lone surrogate in the form of UTF-8, which forbids it. It is as long as replacement.
	halfCharacter = "\xed\xa0\x80"
)

// keepingDamage undoes a repair. The library passes invalid UTF-8 on, but writes
// U+FFFD for damaged UTF-16 without an error, and a sound file may hold U+FFFD too.
type keepingDamage struct{ transform.Transformer }

func (k keepingDamage) Transform(dst, src []byte, atEOF bool) (nDst, nSrc int, err error) {
	// Past the mark the decoder has no state, so decoding a part again tells which bytes it came from.
	sourceOf := func(part, from []byte) int {
		_, n, _ := k.Transformer.Transform(part, from, atEOF)
		return n
	}
	mark := sourceOf(nil, src)
	src = src[mark:]
	nDst, nSrc, err = k.Transformer.Transform(dst, src, atEOF)
	for text := dst[:nDst]; ; {
		i := bytes.Index(text, []byte(replacement))
		if i < 0 {
			return nDst, mark + nSrc, err
		}
		src = src[sourceOf(text[:i], src):]
		character := text[i : i+len(replacement)]
		size := sourceOf(character, src)
		switch string(src[:size]) {
		case replacement, "\xfd\xff", "\xff\xfd": // The file itself has U+FFFD.
		default:
			copy(character, halfCharacter)
		}
		text, src = text[i+len(replacement):], src[size:]
	}
}

// endOf returns the position just past text.
func endOf(text string) Pos {
	c := newCursor(text)
	c.passTo("")
	return c.pos
}
