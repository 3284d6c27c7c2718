package pattern_test

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"github.com/toolprobe/toolprobe/internal/jsonschema/pattern"
)

func hasFormat(t *testing.T, name, text string) bool {
	t.Helper()
	matched, err := pattern.OfFormat(name).Match(text)
	if err != nil {
		t.Fatal(err)
	}
	return matched
}

func TestEachFormatTellsGoodTextsFromBad(t *testing.T) {
	cases := map[string][2][]string{
		"date":      {{"2024-02-29", "2000-02-29"}, {"1900-02-29", "2030-04-31", "2030-1-31", "2030-01-31\n"}},
		"time":      {{"09:00:00Z", "23:59:60.5+02:00"}, {"09:00:00", "24:00:00Z", "09:00Z"}},
		"date-time": {{"2030-01-31t09:00:00z"}, {"2030-01-31T09:00:00", "2030-01-31 09:00:00Z"}},
		"duration":  {{"P1Y2D", "PT36H", "P2W", "P1DT1S"}, {"P", "PT", "P1W1D", "P1S", "P1D1Y"}},
		"email":     {{"a.b+c@example.com", "o'x`@a-b.org"}, {"a", "a..b@example.com", "a@localhost", "a@-b.org"}},
		"hostname":  {{"localhost", "a-1.example.com"}, {"", "-a.com", "a_b.com", "a..com"}},
		"ipv4":      {{"192.0.2.1", "0.0.0.0"}, {"192.0.2.256", "192.0.2", "192.0.02.1"}},
		"ipv6":      {{"::", "2001:db8::1", "::ffff:192.0.2.1"}, {"1::2::3", "1:2:3:4:5:6:7", "12345::"}},
		"uri":       {{"https://u@[::1]:80/a%20b?c=/#d", "urn:a:b", "file:///a"}, {"/a", "a", "http://a b", "http://a/%zz"}},
		"uuid":      {{"123E4567-e89b-12d3-a456-426614174000"}, {"123e4567e89b12d3a456426614174000", "T-123"}},
	}
	for _, name := range pattern.Formats() {
		if len(cases[name][0]) == 0 {
			t.Errorf("%s has no case", name)
		}
		for i, texts := range cases[name] {
			for _, text := range texts {
				if hasFormat(t, name, text) != (i == 0) {
					t.Errorf("%s is wrong about %q", name, text)
				}
			}
		}
	}
}

func TestDatesAgreeWithTheCalendar(t *testing.T) {
	for day := time.Date(1599, 1, 1, 0, 0, 0, 0, time.UTC); day.Year() < 2005; day = day.AddDate(0, 1, 0) {
		for _, number := range []string{"00", "28", "29", "30", "31", "32"} {
			text := day.Format("2006-01-") + number
			if _, err := time.Parse(time.DateOnly, text); hasFormat(t, "date", text) != (err == nil) {
				t.Fatalf("wrong about %s", text)
			}
		}
	}
}

func TestAddressesAgreeWithTheValidatorsOwnFormats(t *testing.T) {
	random, valid := rand.New(rand.NewPCG(1, 2)), 0
	pieces := []string{"1", "a:", "a:", "0db8:", ":", "::", "255.", "1.2.3.4", "256", "ffff"}
	for range 50_000 {
		text := ""
		for range 1 + random.IntN(9) {
			text += pieces[random.IntN(len(pieces))]
		}
		for _, name := range []string{"ipv4", "ipv6"} {
			want := jsonschema.Formats[name](text)
			if hasFormat(t, name, text) != want {
				t.Fatalf("%s: %q should give %t", name, text, want)
			}
			if want {
				valid++
			}
		}
	}
	if valid < 1000 {
		t.Errorf("only %d texts were valid", valid)
	}
}
