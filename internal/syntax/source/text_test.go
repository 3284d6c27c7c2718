package source_test

import (
	"encoding/binary"
	"io"
	"math/rand/v2"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/toolprobe/toolprobe/internal/jsonschema/schematest"
	"github.com/toolprobe/toolprobe/internal/syntax/source"
)

func wide(text string, order binary.AppendByteOrder) string {
	var data []byte
	for _, unit := range utf16.Encode([]rune(text)) {
		data = order.AppendUint16(data, unit)
	}
	return string(data)
}

func TestEncodingsKeepValuesAndPositions(t *testing.T) {
	want := source.Span{Pos: source.Pos{Line: 2, Column: 15}, Width: 3}
	const list = "[true, \"\ufffd\"]"
	for _, clean := range []string{"{\"a\": 1,\n \"é😀\": " + list + "}\n", "a: 1\n\"é😀\":  " + list + "\n"} {
		crlf := strings.ReplaceAll(clean, "\n", "\r\n")
		for _, text := range []string{
			clean, crlf, "\ufeff" + crlf,
			wide("\ufeff"+crlf, binary.LittleEndian), wide("\ufeff"+clean, binary.BigEndian),
		} {
			item := parse(t, text).Get("é😀").Step("1")
			if item.Str() != "\ufffd" || item.ValueSpan() != want {
				t.Errorf("%q: got %+v", text, item)
			}
		}
	}
}

func TestWhatDoesNotDecodeIsRefused(t *testing.T) {
	const nul, half = "the file is not text: it holds a NUL", "the file holds half of a UTF-16 character"
	little := wide("\ufeffa: \ufffd\nb: ", binary.LittleEndian)
	big := wide("\ufeffa: \ufffd\nb: ", binary.BigEndian)
	for name, c := range map[string]struct{ data, want string }{
		"Latin-1":                {"a: \ufffd\nb: caf\xe9", "f:2:7: byte 0xE9 is not UTF-8"},
		"Latin-1 after a mark":   {"\ufeffa: caf\xe9", "f:1:7: byte 0xE9 is not UTF-8"},
		"half a mark":            {"\xff", "f:1:1: byte 0xFF is not UTF-8"},
		"NUL":                    {"a: \x00", "f:1:4: " + nul},
		"NUL in UTF-16":          {little + "\x00\x00", "f:2:4: " + nul},
		"UTF-16LE without mark":  {wide("a: é", binary.LittleEndian), "f:1:2: " + nul},
		"UTF-16BE without mark":  {wide("a: é", binary.BigEndian), "f:1:1: " + nul},
		"UTF-32LE":               {"\xff\xfe\x00\x00a\x00\x00\x00", "f:1:1: " + nul},
		"UTF-32BE":               {"\x00\x00\xfe\xff\x00\x00\x00a", "f:1:1: " + nul},
		"an odd byte":            {little + "\xfd", "f:2:4: " + half},
		"a lone high surrogate":  {little + "\x3d\xd8x\x00", "f:2:4: " + half},
		"two low surrogates":     {big + "\xde\x00\xde\x00", "f:2:4: " + half},
		"a pair that is cut off": {big + "\xd8\x3d", "f:2:4: " + half},
	} {
		_, err := source.Text("f", []byte(c.data))
		if err == nil || !strings.HasPrefix(err.Error(), c.want) || !strings.HasSuffix(err.Error(), " as UTF-8") {
			t.Errorf("%s: got %v, want %s", name, err, c.want)
		}
	}
}

func TestDamageIsFoundWhereverAStreamIsCut(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range schematest.Rounds(100) {
		characters := make([]rune, random.IntN(5000))
		for i := range characters {
			characters[i] = []rune("a\n\ufffd\ufdff\ufeff😀語")[random.IntN(7)]
		}
		order := []binary.AppendByteOrder{binary.LittleEndian, binary.BigEndian}[random.IntN(2)]
		cut := random.IntN(len(characters) + 1)
		before, after := string(characters[:cut]), string(characters[cut:])
		damage := order.AppendUint16(nil, 0xd83d)[:2*random.IntN(2)]
		data := wide("\ufeff"+before, order) + string(damage) + wide(after, order)
		for _, stream := range []io.Reader{strings.NewReader(data), iotest.OneByteReader(strings.NewReader(data))} {
			decoded, err := io.ReadAll(source.Decode(stream))
			if err != nil || utf8.Valid(decoded) != (len(damage) == 0) {
				t.Fatalf("with damage %x after %d characters: valid is %v, %v", damage, cut, utf8.Valid(decoded), err)
			}
			if strings.ToValidUTF8(string(decoded), "") != before+after {
				t.Fatalf("with damage %x after %d characters, the rest was misread", damage, cut)
			}
		}
	}
}
