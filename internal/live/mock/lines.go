package mock

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// A lineFilter stands between a client and the SDK, which ends the session at the first line that it cannot read.
// It answers such a line itself, and passes the others on.
type lineFilter struct {
	in      *bufio.Scanner
	pending bytes.Buffer

	writing sync.Mutex
	out     io.Writer
	// open holds the id of each request that has no answer yet, and whether it came in a batch.
	open sync.Map
}

func newLineFilter(in io.Reader, out io.Writer) *lineFilter {
	scanner := bufio.NewScanner(in)
	scanner.Buffer(nil, sdk.DefaultMaxLineLength+len("\r\n"))
	return &lineFilter{in: scanner, out: out}
}

func (f *lineFilter) Read(p []byte) (int, error) {
	for f.pending.Len() == 0 {
		if !f.in.Scan() {
			return 0, cmp.Or(f.in.Err(), io.EOF)
		}
		line := bytes.TrimSpace(f.in.Bytes())
		if len(line) == 0 {
			continue
		}
		if fault := f.admit(line); fault == nil {
			f.pending.Write(line)
			f.pending.WriteByte('\n')
		} else if err := f.refuse(line, fault); err != nil {
			return 0, err
		}
	}
	return f.pending.Read(p)
}

func (f *lineFilter) Write(p []byte) (int, error) {
	f.writing.Lock()
	defer f.writing.Unlock()
	return f.out.Write(p)
}

// Close leaves the streams open, since they are the caller's.
func (*lineFilter) Close() error { return nil }

func (f *lineFilter) release(id jsonrpc.ID) { f.open.Delete(id) }

func (f *lineFilter) isBatched(id jsonrpc.ID) bool {
	isBatched, _ := f.open.Load(id)
	return isBatched == true
}

// admit takes a message, or a batch as a whole.
func (f *lineFilter) admit(line []byte) *jsonrpc.Error {
	messages := make([]json.RawMessage, 1)
	var target any = &messages[0]
	isBatch := line[0] == '['
	if isBatch {
		target = &messages
	}
	if err := json.Unmarshal(line, target); err != nil {
		return &jsonrpc.Error{Code: jsonrpc.CodeParseError, Message: "the line is not JSON: " + err.Error()}
	}
	ids, err := f.newRequests(messages)
	if err != nil {
		return &jsonrpc.Error{Code: jsonrpc.CodeInvalidRequest, Message: "invalid request: " + err.Error()}
	}
	for id := range ids {
		f.open.Store(id, isBatch)
	}
	return nil
}

func (f *lineFilter) newRequests(messages []json.RawMessage) (map[jsonrpc.ID]bool, error) {
	if len(messages) == 0 {
		return nil, errors.New("the batch is empty")
	}
	ids := map[jsonrpc.ID]bool{}
	for _, raw := range messages {
		if raw[0] != '{' {
			return nil, errors.New("a message must be an object")
		}
		message, err := jsonrpc.DecodeMessage(raw)
		if err != nil {
			return nil, err
		}
		switch message := message.(type) {
		case *jsonrpc.Response:
			if message.Result == nil && message.Error == nil {
				return nil, errors.New("it has no method")
			}
		case *jsonrpc.Request:
			if _, isOpen := f.open.Load(message.ID); isOpen || ids[message.ID] {
				return nil, fmt.Errorf("the id %v is in use", message.ID.Raw())
			}
			if message.IsCall() {
				ids[message.ID] = true
			}
		}
	}
	return ids, nil
}

// refuse answers under the line's own id, so that its sender does not wait. JSON-RPC 2.0 has null for none.
func (f *lineFilter) refuse(line []byte, fault *jsonrpc.Error) error {
	reply, _ := json.Marshal(struct {
		Version string         `json:"jsonrpc"`
		ID      any            `json:"id"`
		Error   *jsonrpc.Error `json:"error"`
	}{"2.0", f.unusedID(line), fault})
	_, err := f.Write(append(reply, '\n'))
	return err
}

// unusedID returns nil for a line without a valid id, or with that of a request that is still to be answered.
func (f *lineFilter) unusedID(line []byte) any {
	var head struct{ ID any }
	decoder := json.NewDecoder(bytes.NewReader(line))
	decoder.UseNumber()
	if !json.Valid(line) || decoder.Decode(&head) != nil {
		return nil
	}
	id, err := jsonrpc.MakeID(head.ID)
	if _, isOpen := f.open.Load(id); err != nil || isOpen {
		return nil
	}
	return id.Raw()
}
