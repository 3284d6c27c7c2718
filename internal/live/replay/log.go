// Package replay checks recorded tool calls against a contract. It streams: its
// memory holds one record, a window of recent calls, and the distinct faults.
//
// A log is cut into records (records.go), which package traffic turns into events (parse.go). A reader pairs calls
// with their results and replies, and knows those that a history repeats (pairs.go, recovery.go). It shows each once
// to a [Checker], which finds faults, or to an [Impact], which counts the calls that a change would break.
package replay

import (
	"cmp"
	"errors"
	"hash/maphash"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/toolprobe/toolprobe/internal/live/traffic"
	"github.com/toolprobe/toolprobe/internal/syntax/jsonvalue"
	"github.com/toolprobe/toolprobe/internal/syntax/source"
	"github.com/toolprobe/toolprobe/internal/tool/model"
	"github.com/toolprobe/toolprobe/schema/diag"
)

// A listener judges each distinct thing in a log once.
type listener interface {
	// call takes nil for a tool that the contract lacks.
	call(at diag.Position, tool *model.Tool, e *traffic.Event) verdict
	result(at diag.Position, c *call, e *traffic.Event) (verdict, *expectation)
	unrecovered(at diag.Position, tool *model.Tool, owed *expectation, reply string)
	damage(at diag.Position, kind, message string)
}

// A verdict says how far a call or a result was judged.
type verdict uint8

const (
	absent     verdict = iota // the log has not had it
	unchecked                 // the log lacks its value, or a limit stopped the check
	passedOver                // it is of a provider's own tool
	illegible                 // it has bytes that do not decode
	checked
	refused // a call that was checked, and is invalid
	failed  // a result that is a failure
	vague   // a failure whose cause the log may still give
	unbound // a result whose tool promises nothing of it
	verdicts
)

// A reader follows the conversations in logs.
type reader struct {
	listener
	// Progress, when set, is told now and then how many calls were read.
	Progress func(calls int)
	names

	callsBy, resultsBy [verdicts]int
	// made counts all calls, and answered those that have a result.
	made, answered int
	recoveries
	seed maphash.Seed
	// recent and older make the window; when recent is full, older is forgotten.
	recent, older map[uint64]*call
	// context condenses the conversation so far, which tells apart calls that have no id.
	context uint64
	// asked is the latest thing that the assistant was told in this history, or zero.
	asked uint64
	// unanswered are the recent calls without an id. latest are those that a span without an id may be about.
	unanswered, latest []*call
	// running is the call of the latest tool span, whose result comes next.
	running *call
	// mayRestart is set when a list of messages has opened, until its first one tells whether it is a history.
	mayRestart bool
	// undecodable is that of the record being followed.
	undecodable bool
	firstDamage error
}

func newReader(l listener, prefixes []string, contracts ...*model.Contract) reader {
	return reader{
		listener: l, names: namesOf(contracts, prefixes), seed: maphash.MakeSeed(), recent: map[uint64]*call{},
	}
}

// Calls returns how many distinct calls were read.
func (r *reader) Calls() int { return r.callsBy[checked] + r.callsBy[refused] + r.callsBy[unchecked] }

// FirstDamage returns the place and the cause of the first part that could not be read, or nil.
func (r *reader) FirstDamage() error { return r.firstDamage }

// Read follows one log to its end. Parsing runs beside the checks.
func (r *reader) Read(file string, log io.Reader) (err error) {
	batches := make(chan []parsed, batchesAhead)
	var lineWithNUL, undecodableLine int
	callsBefore := r.Calls()
	go func() {
		defer close(batches)
		lineWithNUL, err = parseAll(log, batches)
	}()
	r.restart()
	for batch := range batches {
		for _, p := range batch {
			r.follow(file, p)
			if p.undecodable && undecodableLine == 0 {
				undecodableLine = p.line
			}
		}
		clear(batch)
		if r.Progress != nil {
			r.Progress(r.Calls())
		}
	}
	r.endTurn()
	if errors.Is(err, io.ErrUnexpectedEOF) {
		err = errors.New("the compressed data ends early; the file was cut short, or is still being written")
	}
	if err != nil {
		return source.FileError(file, err)
	}
	// Without a call there may be no report, and so no warning to give the cause.
	if line := cmp.Or(undecodableLine, lineWithNUL); line > 0 && r.Calls() == callsBefore {
		return &diag.Error{
			Position: diag.Position{File: file, Line: line, Column: 1},
			Cause:    "the line is not UTF-8 text, and no call was read; name a gzip file *.gz, or save the log as UTF-8",
		}
	}
	return nil
}

func (r *reader) restart() {
	r.endTurn()
	r.context, r.asked, r.unanswered, r.owed, r.byRemedy = 0, 0, nil, nil, nil
}

// isLegible reports whether all of an event decoded.
// One that did not still pairs calls with results, but is not judged.
func (r *reader) isLegible(e *traffic.Event) bool {
	return !r.undecodable ||
		!strings.ContainsRune(e.Namespace+e.Name+e.Text+e.Written+jsonvalue.String(e.Content), utf8.RuneError)
}

func (r *reader) follow(file string, p parsed) {
	r.undecodable = p.undecodable
	switch start := (diag.Position{File: file, Line: p.line, Column: 1}); {
	case p.damaged && p.limit != "":
		r.damage(start, "limit", "a record was passed over: "+p.limit)
	case p.limit != "":
		r.damage(start, "value limit", "a call's arguments or result were passed over: "+p.limit)
	case p.damaged:
		r.damage(start, "syntax", "a line is not valid JSON, so it was passed over")
	case p.undecodable:
		r.damage(start, "encoding", "a part of a record does not decode, so it was passed over; save the log as UTF-8")
	}
	r.mayRestart = r.mayRestart || p.opensList
	for i := range p.events {
		e := &p.events[i]
		r.followEvent(diag.Position{File: file, Line: e.Line, Column: 1}, e)
	}
}

// damage notes the first, whatever the listener makes of it.
func (r *reader) damage(at diag.Position, kind, message string) {
	if r.firstDamage == nil {
		r.firstDamage = &diag.Error{Position: at, Cause: message}
	}
	r.listener.damage(at, kind, message)
}

func (r *reader) followEvent(at diag.Position, e *traffic.Event) {
	if r.mayRestart && !e.Continues {
		r.restart()
	}
	r.mayRestart = e.Kind == traffic.HistoryStarts
	if e.Kind != traffic.Called {
		r.endTurn()
	}
	switch e.Kind {
	case traffic.HistoryStarts:
	case traffic.Asked:
		r.asked = r.hash(0, e.Text)
		r.context = r.hash(r.context^r.asked, "")
	case traffic.Called:
		r.followCall(at, e)
	case traffic.Answered:
		r.followResult(at, e)
	case traffic.Replied:
		r.followReply(at, e)
	case traffic.Renamed:
		if c := r.recall(r.hash(0, e.ID)); c != nil {
			r.remember(r.hash(0, e.Text), c)
		}
	case traffic.Unread:
		r.damage(at, "body", "messages in a string were passed over: "+e.Text)
	}
}
