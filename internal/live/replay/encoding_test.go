package replay_test

import (
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func utf16LE(t *testing.T, text string) string {
	t.Helper()
	encoded, err := unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewEncoder().String(text)
	if err != nil {
		t.Fatal(err)
	}
	return encoded
}

func callWith(key string) string {
	return `{"type":"tool_use","name":"find_train","input":{"from":"a","to":"b","` + key + `":1}}`
}

func TestOnlyWhatDoesNotDecodeIsPassedOver(t *testing.T) {
	const damaged = "damaged-log-line×1 undeclared-arg×1"
	twoCalls := `{"content":[` + callWith("Troms§") + "," + callWith("x") + "]}\n"
	for name, c := range map[string]struct{ log, want string }{
		"Latin-1":              {strings.ReplaceAll(twoCalls, "§", "\xf8"), damaged},
		"beside an escape":     {strings.ReplaceAll(twoCalls, "§", "\xf8\\n"), damaged},
		"outside any call":     {`{"note":"` + "\xf8" + `","content":[` + callWith("x") + "]}", damaged},
		"a lone surrogate":     {strings.ReplaceAll(utf16LE(t, "\ufeff"+twoCalls), "\xa7\x00", "\x3d\xd8"), damaged},
		"a line of NUL bytes":  {"\x00\x00\n" + callWith("x"), damaged},
		"U+FFFD itself":        {callWith("\ufffd"), "undeclared-arg×1"},
		"U+FFFD itself, wider": {utf16LE(t, "\ufeff"+callWith("\ufffd")), "undeclared-arg×1"},
	} {
		if got := codes(t, c.log, 1); got != c.want {
			t.Errorf("%s: got %s", name, got)
		}
	}
}

func TestResultsAndRepliesThatDoNotDecodeAreNotJudged(t *testing.T) {
	log := strings.NewReplacer("WRONG", "{\"departs\":\"\xf8\"}", "Done.", "Pr\xf8v igjen.").Replace(logs["bedrock"])
	log = filled(log) + "\n" + `{"role":"assistant","content":"A later reply owes nothing."}`
	if got := codes(t, log, 2); got != "damaged-log-line×2 forbidden-arg×1 invalid-call×1 undeclared-arg×1" {
		t.Errorf("got %s", got)
	}
}

func TestALogInAnotherEncodingIsRefused(t *testing.T) {
	for log, place := range map[string]string{
		utf16LE(t, callWith("x")+"\n"):                   "log:1:1: ",
		"\xff\xfe\x00\x00{\x00\x00\x00}\x00\x00\x00":     "log:1:1: ",
		`{"role":"user"}` + "\n" + callWith("Troms\xf8"): "log:2:1: ",
	} {
		err := newChecker(t).Read("log", strings.NewReader(log))
		if err == nil || !strings.HasPrefix(err.Error(), place) || !strings.HasSuffix(err.Error(), "as UTF-8") {
			t.Errorf("%q: got %v", log, err)
		}
	}
}
