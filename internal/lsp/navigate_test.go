package lsp

import (
	"fmt"
	"maps"
	"strings"
	"testing"

	"go.lsp.dev/protocol"
)

// trips has the word "city" wherever it means the first tool's argument, and "City" for the shared definition.
// The words that end in "_" look the same to a reader, and must not change with them.
const trips = `contract: v1
$defs:
  Stop: {properties: {place: {$ref: "types.yaml#/$defs/City"}, gate: integer}, required: [place], examples: [{place: Oslo}]}
tools:
  - name: plan
    description: Plan a trip to a city_.
    args:
      city: {$ref: './types.yaml#/$defs/City'}
      town: {type: string, deprecated: {replaced_by: city}}
      twin: {$ref: "#/properties/city"}
      stops: {items: {$ref: "#/$defs/Stop"}}
      home: {properties: {city_: string}, required: [city_]}
    required_args: ["city"]
    forbidden_args: [card]
    triggers:
      - "to {city} by {stops.place}, not {home.city_}, paid by {card}"
      - {text: 'it''s {city}', args: {city: Oslo, stops: [{place: Hamar}]}}
      - >-
        a city_ like
        {city} or {city}
    example_calls: [{city: Oslo, home: {city_: Bergen}}]
    output_schema: {properties: {city_: string, first: {$ref: "#/$defs/Stop"}}}
    mock_success: {city_: Oslo, first: {place: Hamar}}
    mock_cases:
      - when:
          city: Bergen
        result: {city_: Bergen, first: {place: Voss}}
  - name: pay
    description: Pay.
    input_schema:
      $defs: {City_: {type: integer}}
      properties: {city_: {$ref: "#/$defs/City_"}, iban: string}
      required: [city_]
      dependentRequired: {iban: [city_]}
      if: {properties: {iban: {const: "x"}}, required: [iban]}
      then: {properties: {city_: {minimum: 1}}}
`

var tripFiles = map[string]string{
	own: trips,
	"types.yaml": `$defs:
  City: {type: string, minLength: 2, description: A place.}
  Unused: {items: {$ref: "#/$defs/City"}, default: [], x-note: {const: {$ref: "#/$defs/City_"}}}
`,
	"other/" + own: `{"contract": "v1", "tools": [{"name": "see", "description": "See.",
  "args": {"at": {"$ref": "..\/types.yaml#\/$defs\/City"}}}]}`,
}

func plain(content string) string { return replaced(content, "ity_", "ity") }

func startOnTrips(t *testing.T) *editor {
	files := maps.Clone(tripFiles)
	for name, content := range files {
		files[name] = plain(content)
	}
	project(t, files)
	commit(t)
	e := start(t)
	e.open(own)
	return e
}

func (e *editor) rename(name, around, to string) (map[string]string, error) {
	edit, err := e.server.Rename(e.Context(), &protocol.RenameParams{TextDocumentPositionParams: e.at(name, around), NewName: to})
	if edit == nil {
		return nil, err
	}
	return e.edited(edit), err
}

func TestRename(t *testing.T) {
	e := startOnTrips(t)
	renames := []struct {
		// Each pair of changes is a text and what becomes of it.
		changes []string
		from    []string
	}{
		{[]string{"city_", "city", "city", "new"}, []string{"  c|ity: {$ref", `["|city"]`, "{city| by", "or {c|ity}", "ci|ty: Bergen\n", "by: c|ity"}},
		{[]string{"City_", "City", "City", "new"}, []string{"ty|pes.yaml#/$defs/City", "'./types.yaml#/$defs/C|ity"}},
		{[]string{"{place", "{new", "[place", "[new", ".place", ".new"}, []string{"{stops.p|lace}", "{pl|ace: Voss"}},
		{[]string{"card", "new"}, []string{"[c|ard]", "{c|ard}"}},
		{[]string{"iban", "new"}, []string{"{i|ban: [city]"}},
		{[]string{"Stop", "new"}, []string{"S|top: {"}},
	}
	for _, c := range renames {
		for _, around := range c.from {
			got, err := e.rename(own, replaced(around, "city| by", "city|} by"), "new")
			must(t, err)
			for name, content := range tripFiles {
				want := plain(replaced(content, c.changes...))
				if edited, ok := got[name]; edited != want && (ok || want != plain(content)) {
					t.Errorf("from %q, %s becomes\n%s", around, name, edited)
				}
			}
		}
	}
}

func TestRenameThroughAliases(t *testing.T) {
	const aliased = `contract: v1
tools:
  - {name: a, description: A., args: &args {&to to: string}, required_args: &needed [to]}
  - {name: b, description: B., args: {<<: *args, n: integer}, triggers: ["{to}"]}
  - {name: c, description: C., args: {"t\x6f": string}, required_args: *needed}
`
	project(t, nil)
	e := start(t)
	e.write(own, aliased)
	got, err := e.rename(own, "{t|o}", "city")
	must(t, err)
	same(t, []string{got[own]}, replaced(aliased, " to:", " city:", "[to]", "[city]", "{to}", "{city}", `t\x6f`, "city"))
}

func TestRenameHidesNoMergedKey(t *testing.T) {
	project(t, nil)
	e := start(t)
	e.write(own, `contract: v1
tools:
  - {name: a, description: A., args: &paging {cursor: string}}
  - {name: b, description: B., args: {<<: *paging, page: integer}}
`)
	for around, to := range map[string]string{"c|ursor": "page", "p|age:": "cursor"} {
		if _, err := e.rename(own, around, to); err == nil || !strings.Contains(err.Error(), "already in use") {
			t.Errorf("%s to %s: %v", around, to, err)
		}
	}
}

func TestRenameReachesUnusedDefinitions(t *testing.T) {
	const types = `$defs:
  Money: {properties: {cents: integer}}
  Fee: {$ref: "#/$defs/Money", required: [cents], default: {cents: 1}}
`
	contract := replaced(booking, "to: string", `to: {$ref: "types.yaml#/$defs/Money"}`)
	project(t, map[string]string{own: contract, "types.yaml": types})
	e := start(t)
	e.open("types.yaml")
	for _, around := range []string{"c|ents: integer", "[c|ents]"} {
		got, err := e.rename("types.yaml", around, "amount")
		must(t, err)
		same(t, []string{got["types.yaml"]}, replaced(types, "cents", "amount"))
	}
}

func TestRenamesThatAreRefused(t *testing.T) {
	e := startOnTrips(t)
	refuse := func(around, to, cause string) {
		t.Helper()
		if _, err := e.rename(own, around, to); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%s to %s: %v", around, to, err)
		}
	}
	if edits, err := e.rename(own, "Plan a t|rip", "x"); edits != nil || err != nil {
		t.Errorf("a word of a description: %v, %v", edits, err)
	}
	refuse("t|own", "city", "already in use")
	refuse("t|win", "card", "already in use")
	refuse("t|own", "a b", "use letters")
	refuse("t|own", "null", "use letters")
	e.write("tools.json", `[{"name": "book", "inputSchema": {"type": "object", "properties": {"to": {}}}}]`)
	if _, err := e.rename("tools.json", `"t|o"`, "city"); err == nil || !strings.Contains(err.Error(), "other than the contract") {
		t.Errorf("in a tool list: %v", err)
	}
	e.write("other/"+own, tripFiles["other/"+own]+"[")
	refuse("$defs/C|ity", "Town", "does not load")
	e.write(own, trips+"[")
	refuse("t|own", "village", "does not load")
}

// shown gives each location as its file, its line and its text.
func (e *editor) shown(locations []protocol.Location) (all []string) {
	for _, at := range locations {
		all = append(all, fmt.Sprintf("%s:%d %s", e.nameOf(at.URI), at.Range.Start.Line+1, e.marked(e.nameOf(at.URI), at.Range)))
	}
	return all
}

func (e *editor) definition(name, around string) []string {
	result, err := e.server.Definition(e.Context(), &protocol.DefinitionParams{TextDocumentPositionParams: e.at(name, around)})
	must(e, err)
	locations, _ := result.(protocol.LocationSlice)
	return e.shown(locations)
}

func (e *editor) references(name, around string) []string {
	locations, err := e.server.References(e.Context(), &protocol.ReferenceParams{TextDocumentPositionParams: e.at(name, around)})
	must(e, err)
	return e.shown(locations)
}

func TestDefinitionAndReferences(t *testing.T) {
	e := startOnTrips(t)
	same(t, e.definition(own, "'./ty|pes"), "types.yaml:2 City")
	same(t, e.definition(own, `"#/$defs/C|ity"`), "toolprobe.yaml:31 City")
	same(t, e.definition(own, "{home.c|ity}"), "toolprobe.yaml:12 city")
	same(t, e.definition(own, "iban: [c|ity]"), "toolprobe.yaml:32 city", "toolprobe.yaml:36 city")
	same(t, e.definition(own, "a c|ity like"))
	e.open("types.yaml")
	same(t, e.references("types.yaml", "C|ity:"),
		"other/toolprobe.yaml:2 City", "toolprobe.yaml:3 City", "toolprobe.yaml:8 City", "types.yaml:3 City")

	e.write(own, "half: [typed\n\n"+plain(trips))
	same(t, e.definition(own, "{home.c|ity}"), "toolprobe.yaml:14 city")
	same(t, e.references(own, " s|tops: {"), "toolprobe.yaml:18 stops", "toolprobe.yaml:19 stops")
}

func (e *editor) complete(name, around string) protocol.CompletionItemSlice {
	result, err := e.server.Completion(e.Context(), &protocol.CompletionParams{TextDocumentPositionParams: e.at(name, around)})
	must(e, err)
	items, _ := result.(protocol.CompletionItemSlice)
	return items
}

func TestCompletion(t *testing.T) {
	const head = `contract: v1
$defs: {Stop: {properties: {place: string}}, Fare: {$ref: "types.yaml#/$defs/City"}}
tools:
  - name: plan
    description: Plan.
    args:
      to: string
      stops: {items: {$ref: "#/$defs/Stop"}}
`
	const tail = "\n  - {name: pay, description: Pay., args: {iban: string}}\n"
	cases := []struct{ typed, labels, first string }{
		{"required_args: [|", "to stops", "required_args: [to"},
		{"required_args: [to, s|]", "stops", "required_args: [to, stops]"},
		{"required_args:\n      - |", "to stops", "required_args:\n      - to"},
		{`forbidden_args: ["t|op"]`, "to stops", `forbidden_args: ["to"]`},
		{`triggers: ["🚆 it's {|`, "to stops", `triggers: ["🚆 it's {to`},
		{`triggers: ["by {stops.|"]`, "place", `triggers: ["by {stops.place"]`},
		{"triggers:\n      - go {|} now", "to stops", "triggers:\n      - go {to} now"},
		{"triggers: [{text: go, args: {|", "to stops", "triggers: [{text: go, args: {to"},
		{"example_calls: [{to: a, stops: [{p|", "place", "example_calls: [{to: a, stops: [{place"},
		{"mock_cases:\n      - when:\n          to: a\n          |", "stops", "mock_cases:\n      - when:\n          to: a\n          stops"},
		{`  via: {$ref: "#/$defs/|`, "Stop Fare", `  via: {$ref: "#/$defs/Stop`},
		{`  via: {$ref: "types.yaml#/$defs/C|"}`, "City Unused", `  via: {$ref: "types.yaml#/$defs/City"}`},
		{`  via: {$ref: "#/|"}`, "#/$defs/Stop #/$defs/Fare", `  via: {$ref: "#/$defs/Stop"}`},
		{"  via: {$ref: |}", "#/$defs/Stop #/$defs/Fare types.yaml#/$defs/City types.yaml#/$defs/Unused", `  via: {$ref: "#/$defs/Stop"}`},
		{"  via: {properties: {a: string}, required: [|", "a", "  via: {properties: {a: string}, required: [a"},
		{"title: |", "", ""},
		{"requ|", "", ""},
	}
	e := startOnTrips(t)
	for _, c := range cases {
		e.write(own, head+"    "+replaced(c.typed, "|", "")+tail)
		items, labels := e.complete(own, c.typed+tail), []string{}
		for _, item := range items {
			labels = append(labels, item.Label)
		}
		if strings.Join(labels, " ") != c.labels {
			t.Errorf("%s: %q", c.typed, labels)
		} else if len(items) > 0 {
			same(t, []string{e.chosen(items[0])}, head+"    "+c.first+tail)
		}
	}
}

func (e *editor) chosen(item protocol.CompletionItem) string {
	content, edit := e.text(own), item.TextEdit.(*protocol.TextEdit)
	return content[:e.offset(content, edit.Range.Start)] + edit.NewText + content[e.offset(content, edit.Range.End):]
}

func TestCompletionPastAnErrorElsewhere(t *testing.T) {
	project(t, nil)
	e := start(t)
	e.write(own, booking)
	e.write(own, "[\n"+booking)
	items := e.complete(own, "[t|o]")
	if len(items) != 2 {
		t.Fatal(items)
	}
	same(t, []string{e.chosen(items[1])}, "[\n"+replaced(booking, "[to]", "[seats]"))
}

func (e *editor) hover(name, around string) string {
	hover, err := e.server.Hover(e.Context(), &protocol.HoverParams{TextDocumentPositionParams: e.at(name, around)})
	must(e, err)
	if hover == nil {
		return ""
	}
	return hover.Contents.(*protocol.MarkupContent).Value
}

func TestHover(t *testing.T) {
	e := startOnTrips(t)
	shows := func(around string, parts ...string) {
		t.Helper()
		for _, part := range parts {
			if got := e.hover(own, around); !strings.Contains(got, part) || strings.Contains(got, "$ref") {
				t.Errorf("%s lacks %q:\n%s", around, part, got)
			}
		}
	}
	shows("name: p|lan", "minLength: 2", "Output:", `{"city":"Oslo","home":{"city":"Bergen"}}`, " for openai")
	shows("name: p|ay", "Example call:\n\n```json\n{\"city\":")
	shows("to {c|ity}", "description: A place.", "Example call:", " for anthropic")
	shows(`"#/$defs/S|top"`, "minLength: 2", `"place":"`)
	same(t, []string{e.hover(own, "requ|ired_args")}, "") // That is for yaml-language-server.

	e.write(own, "contract: v1\n$defs:\n  Tree: {description: \"```\", items: {$ref: '#/$defs/Tree'}}\ntools: []\n")
	if got := e.hover(own, "T|ree:"); !strings.HasPrefix(got, "````yaml\n") || !strings.Contains(got, "$ref") {
		t.Error(got)
	}
}

func (e *editor) outline(name string) (lines []string) {
	result, err := e.server.DocumentSymbol(e.Context(), &protocol.DocumentSymbolParams{TextDocument: e.id(name)})
	must(e, err)
	symbols, _ := result.(protocol.DocumentSymbolSlice)
	for _, symbol := range symbols {
		line := fmt.Sprintf("%d-%d %s", symbol.Range.Start.Line+1, symbol.Range.End.Line+1, e.marked(name, symbol.SelectionRange))
		for _, child := range symbol.Children {
			line += " " + child.Name
		}
		lines = append(lines, line)
	}
	return lines
}

func TestOutline(t *testing.T) {
	e := startOnTrips(t)
	same(t, e.outline(own), "3-3 Stop", "5-27 plan city town twin stops home", "28-36 pay city iban")
	e.write(own, replaced(plain(trips), "    forbidden", "    [\n    forbidden"))
	same(t, e.outline(own), "3-3 Stop", "5-28 plan city town twin stops home", "29-37 pay city iban")
}

// A panic would come back as an error, or as a message that fails the test at its end.
func TestEveryPrefix(t *testing.T) {
	e := startOnTrips(t)
	for name, content := range map[string]string{own: plain(trips), "types.yaml": tripFiles["types.yaml"]} {
		for end := range len(content) {
			typed := content[:end]
			e.write(name, typed)
			e.until(func() string { return "no diagnostics for " + typed }, func() bool {
				_, isCurrent := e.latest(name)
				return isCurrent
			})
			if end%7 == 0 {
				e.complete(name, typed+"|")
				e.hover(name, typed[:end/2]+"|")
				e.definition(name, typed+"|")
				e.outline(name)
			}
		}
		e.write(name, content)
	}
}
