package replay

import (
	"io"
	"runtime"
	"strings"
	"unicode/utf8"

	"github.com/toolprobe/toolprobe/internal/syntax/jsonvalue"
	"github.com/toolprobe/toolprobe/internal/syntax/source"
	"github.com/toolprobe/toolprobe/internal/syntax/spell"
)

const (
	batchRecords, batchBytes = 256, 1 << 18
	// batchesAhead is how many may wait for their checks.
	batchesAhead = 2
	// largeRecord is the size from which a record has the memory to itself.
	largeRecord = 1 << 20
	// maxEvents bounds the calls, results and messages of one record.
	maxEvents = 500_000
)

// parsed is a record's events, or its damage.
type parsed struct {
	record
	events []event
	// undecodable marks JSON with bytes that are not text. Its events have U+FFFD in their place.
	undecodable bool
}

// parseAll sends a log's records in batches. It returns what splitRecords does.
func parseAll(log io.Reader, batches chan<- []parsed) (lineWithNUL int, err error) {
	var batch []parsed
	size := 0
	lineWithNUL, err = splitRecords(log, func(rec record) {
		length := len(rec.text)
		batch, size = append(batch, parse(rec)), size+length
		if len(batch) == batchRecords || size > batchBytes {
			batches <- batch
			batch, size = nil, 0
		}
		if length >= largeRecord {
			for range batchesAhead + 1 { // The last of these is taken only after the record's checks.
				batches <- nil
			}
		}
		if length >= 8*largeRecord {
			runtime.GC() // Or the next one would be built beside its remains.
		}
	})
	batches <- batch
	return lineWithNUL, err
}

func parse(rec record) parsed {
	if rec.damaged {
		return parsed{record: rec}
	}
	text, undecodable := rec.text, !utf8.ValidString(rec.text)
	if rec.text = ""; undecodable {
		text = strings.ToValidUTF8(text, string(utf8.RuneError))
	}
	var budget source.Budget
	root := budget.Parse(text)
	if root == nil {
		rec.damaged, rec.limit = true, budget.Passed
		return parsed{record: rec}
	}
	x := extractor{inHistory: rec.listed}
	if x.walk(root); len(x.events) > maxEvents {
		rec.damaged = true
		rec.limit = "its calls, results and messages are past the limit of " + spell.Thousands(maxEvents)
		return parsed{record: rec}
	}
	for i := range x.events {
		budget.Passed = ""
		if x.events[i].decode(&budget); budget.Passed != "" {
			rec.limit = budget.Passed
		}
	}
	return parsed{rec, x.events, undecodable}
}

// decode is done while parsing, since the checks are the busier of the two goroutines.
// It lets go of the record's nodes. A value that is past a limit counts as not recorded.
func (e *event) decode(budget *source.Budget) {
	value := e.value
	e.value, e.isText, e.written = nil, value.Is(source.String), value.Str()
	switch {
	case e.kind == called && (value == nil || (e.isText && e.written == "")):
		value = &source.Node{Kind: source.Mapping}
	case e.isText: // Some formats put JSON in a string.
		value = budget.Parse(e.written)
	}
	e.content, e.isJSON = budget.Take(value), value != nil
	if budget.Passed != "" {
		e.content, e.isJSON, e.unrecorded = nil, false, true
	}
	if e.kind == answered && e.isText {
		e.spelling = e.written
	} else if e.kind == called || e.kind == answered {
		e.spelling = jsonvalue.String(e.content)
	}
}

// logged returns the value as the log has it.
func (e *event) logged() any {
	if e.isText {
		return e.written
	}
	return e.content
}
