package client

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"encoding/hex"
	"html"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/toolprobe/toolprobe/internal/base/lazy"
	"github.com/toolprobe/toolprobe/internal/syntax/jsonvalue"
)

const (
	hidden = "[hidden]"
	// longestMessage bounds what is shown of a server's error.
	longestMessage = 4096
	// shortestPiece is how much of a credential is hidden where a server repeats only a part of it.
	shortestPiece = 12
)

// hide replaces each secret in a message, however it was escaped or encoded, and cuts a long one short.
func (s secrets) hide(message string) string {
	// A secret that the cut will split is still found whole, or by its pieces.
	message = message[:min(len(message), 2*longestMessage)]
	isSecret := make([]bool, len(message))
	for _, unescapes := range []bool{false, true} {
		v := viewOf(message, unescapes)
		for secret := range s.labelled {
			v.markAfter(viewOf(secret.label, unescapes).text, viewOf(secret.value, unescapes).text, isSecret)
		}
		for value, isCredential := range s.values {
			for _, form := range formsOf(value) {
				v.mark(viewOf(form, false).text, isCredential, isSecret)
			}
		}
	}
	var shown strings.Builder
	for i, r := range message {
		switch {
		case i >= longestMessage:
			return shown.String() + "…"
		case !isSecret[i]:
			shown.WriteRune(r)
		case i == 0 || !isSecret[i-1]:
			shown.WriteString(hidden)
		}
	}
	return shown.String()
}

// formsOf returns a value, and its encodings that are no escapes.
func formsOf(value string) []string {
	if len(value) < shortestToken {
		return []string{value}
	}
	forms := []string{value, hex.EncodeToString([]byte(value))}
	for _, encoding := range []*base64.Encoding{base64.RawStdEncoding, base64.RawURLEncoding} {
		forms = append(forms, encoding.EncodeToString([]byte(value)))
		for skipped := range 3 { // Inside a longer text it may start anywhere in a group of three bytes.
			groups := value[skipped:]
			groups = groups[:len(groups)/3*3]
			if len(groups) >= 6 {
				forms = append(forms, encoding.EncodeToString([]byte(groups)))
			}
		}
	}
	return forms
}

// A view is a message in the one spelling in which secrets are looked for.
type view struct {
	text string
	// offsets holds the place in the message of each byte of text, and then the message's end.
	offsets []int
}

// escape matches one of a URL, of JSON, Go or Python, or of HTML; the first two also when they were applied twice.
var escape = lazy.Regexp(`^(?:(?:%(?:25)?|\\+x)([[:xdigit:]]{2})|\\+u([[:xdigit:]]{4})|\\+([[:punct:]])|&#?\w+;)`)

func viewOf(message string, unescapes bool) view {
	var text []byte
	var offsets []int
	for i := 0; i < len(message); {
		plain, size := message[i:i+1], 1
		if unescapes && strings.ContainsAny(plain, `%\&`) {
			plain, size = unescape(message[i:])
		}
		for _, c := range []byte(plain) {
			if c == '+' { // A query has it for a space.
				c = ' '
			} else if c < utf8.RuneSelf {
				c = byte(unicode.ToLower(rune(c)))
			}
			text, offsets = append(text, c), append(offsets, i)
		}
		i += size
	}
	return view{string(text), append(offsets, len(message))}
}

// unescape returns what the start of text stands for, and its length.
func unescape(text string) (string, int) {
	match := escape().FindStringSubmatch(text)
	if match == nil {
		return text[:1], 1
	}
	code, _ := strconv.ParseUint(match[1]+match[2], 16, 16)
	switch {
	case match[1] != "":
		return string([]byte{byte(code)}), len(match[0])
	case match[2] != "":
		return string(rune(code)), len(match[0])
	}
	return cmp.Or(match[3], html.UnescapeString(match[0])), len(match[0])
}

// mark sets isSecret for the bytes of the message that spell a secret. A short one counts only as a whole word.
func (v view) mark(secret string, alsoPieces bool, isSecret []bool) {
	size := len(secret)
	if alsoPieces {
		size = min(size, shortestPiece)
	}
	pieces := map[string]bool{}
	for i := range len(secret) - size + 1 {
		piece := secret[i : i+size]
		pieces[piece] = size == len(secret) || strings.TrimSpace(piece) == piece // A space around it is the message's.
	}
	for i := range len(v.text) - size + 1 {
		if pieces[v.text[i:i+size]] && (size >= shortestToken || (!v.isInWord(i-1) && !v.isInWord(i+size))) {
			for at := v.offsets[i]; at < v.offsets[i+size]; at++ {
				isSecret[at] = true
			}
		}
	}
}

// markAfter is mark for a value that follows its label, where the two split no word.
func (v view) markAfter(label, value string, isSecret []bool) {
	splitsWord := func(i int) bool { return v.isInWord(i-1) && v.isInWord(i) }
	whole := label + value
	for i := range len(v.text) - len(whole) + 1 {
		if end := i + len(whole); v.text[i:end] == whole && !splitsWord(i) && !splitsWord(end) {
			for at := v.offsets[i+len(label)]; at < v.offsets[end]; at++ {
				isSecret[at] = true
			}
		}
	}
}

func (v view) isInWord(i int) bool {
	return i >= 0 && i < len(v.text) && (unicode.IsLetter(rune(v.text[i])) || unicode.IsDigit(rune(v.text[i])))
}

// hideInList replaces credentials in a tool list, which goes into reports and contracts. A wrong guess there
// would change a verdict, so it takes only whole ones that mix letters and digits, or are long.
func (s secrets) hideInList(list []byte) (_ []byte, isChanged bool) {
	var forms []string
	for value, isCredential := range s.values {
		isMixed := len(value) >= shortestToken && strings.ContainsFunc(value, unicode.IsDigit)
		if isCredential && strings.ContainsFunc(value, unicode.IsLetter) && (isMixed || len(value) >= 3*shortestToken) {
			quoted := jsonvalue.String(value)
			inJSON := quoted[1 : len(quoted)-1]
			forms = append(forms, inJSON, strings.ReplaceAll(inJSON, "/", `\/`), url.QueryEscape(value))
		}
	}
	slices.SortFunc(forms, func(a, b string) int { return len(b) - len(a) })
	for _, form := range forms {
		if bytes.Contains(list, []byte(form)) {
			list, isChanged = bytes.ReplaceAll(list, []byte(form), []byte(hidden)), true
		}
	}
	return list, isChanged
}

// excerpt returns the start of what a server sent, on one line and without secrets.
func (s secrets) excerpt(text []byte) string {
	const longest = 500
	start := strings.ToValidUTF8(string(text[:min(len(text), 2*longestMessage)]), "?")
	shown := []rune(strings.Join(strings.Fields(s.hide(start)), " "))
	if len(shown) > longest {
		return string(shown[:longest]) + "…"
	}
	return string(shown)
}

// A Screen hides the credentials of an address and its headers in what another kind of server says.
type Screen struct{ secrets secrets }

// ScreenFor returns the screen for what is sent to server.
func ScreenFor(server Server) Screen { return Screen{secretsOf(server)} }

// Excerpt returns the start of a message, on one line and without secrets.
func (s Screen) Excerpt(text string) string { return s.secrets.excerpt([]byte(text)) }

// JSON returns a document that is to be judged or stored, without the credentials that it repeats whole.
func (s Screen) JSON(document []byte) []byte {
	document, _ = s.secrets.hideInList(document)
	return document
}
