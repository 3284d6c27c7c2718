package mock

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// ServeStdio serves one client, until it hangs up or ctx ends.
func (m *Server) ServeStdio(ctx context.Context, in io.Reader, out io.Writer) error {
	lines := newLineFilter(in, out)
	transport := &sdk.IOTransport{Reader: lines, Writer: lines, MaxLineLength: -1} // The filter has the limit.
	conn := &orderly{Transport: transport, lines: lines, stopping: ctx.Done(), changed: make(chan struct{}, 1)}
	m.onChoice, m.stopping = conn.noteChoice, ctx.Done()
	err := m.server.Run(ctx, conn)
	if err == nil || ctx.Err() != nil || errors.Is(err, io.EOF) || strings.HasSuffix(err.Error(), ": "+io.EOF.Error()) {
		return nil //nolint:nilerr // Each of these is how a session ends.
	}
	if strings.Contains(err.Error(), bufio.ErrTooLong.Error()) { // The SDK does not always wrap it.
		return fmt.Errorf("a message is past the limit of %d MiB", sdk.DefaultMaxLineLength>>20)
	}
	return err
}

// maxLinger ends the wait for a request that is never answered, such as a subscription.
const maxLinger = 3 * time.Second

// orderly makes `cat requests.jsonl | toolprobe mock` work. The SDK handles requests at once, so the second
// call might get the first answer of a scene; and it drops those that are open when the input ends.
type orderly struct {
	sdk.Transport
	sdk.Connection
	lines *lineFilter
	// stopping is needed because the context that the SDK passes on never ends.
	stopping <-chan struct{}

	mu         sync.Mutex
	unanswered int
	// choosing is the call, if any, that has yet to be given an answer. Nothing more is read until then.
	choosing jsonrpc.ID
	// lastDue is when the latest of the late answers is due.
	lastDue time.Time
	// cancelled holds the ids of requests that are to get no answer.
	cancelled sync.Map
	changed   chan struct{}
}

func (o *orderly) Connect(ctx context.Context) (_ sdk.Connection, err error) {
	o.Connection, err = o.Transport.Connect(ctx)
	return o, err
}

func (o *orderly) update(change func()) {
	o.mu.Lock()
	defer o.mu.Unlock()
	change()
	select {
	case o.changed <- struct{}{}:
	default:
	}
}

// await returns when isMet holds, or nothing has happened for maxLinger since the last answer was due.
func (o *orderly) await(isMet func() bool) {
	for {
		o.mu.Lock()
		isOver, patience := isMet(), maxLinger+max(0, time.Until(o.lastDue))
		o.mu.Unlock()
		if isOver {
			return
		}
		select {
		case <-o.changed:
		case <-time.After(patience):
			return
		case <-o.stopping:
			return
		}
	}
}

func (o *orderly) noteChoice(delay time.Duration) {
	o.update(func() {
		o.choosing = jsonrpc.ID{}
		if due := time.Now().Add(delay); due.After(o.lastDue) {
			o.lastDue = due
		}
	})
}

func (o *orderly) Read(ctx context.Context) (jsonrpc.Message, error) {
	o.await(func() bool { return !o.choosing.IsValid() })
	message, err := o.Connection.Read(ctx)
	if err != nil {
		o.await(func() bool { return o.unanswered == 0 })
	} else if request, ok := message.(*jsonrpc.Request); ok && request.IsCall() {
		o.update(func() {
			o.unanswered++
			if request.Method == "tools/call" {
				o.choosing = request.ID
			}
		})
	}
	return message, err
}

// DropResponse is how the SDK tells a connection that the client has cancelled an open request.
func (o *orderly) DropResponse(id jsonrpc.ID) {
	if !o.lines.isBatched(id) { // The rest of a batch would wait for it.
		o.cancelled.Store(id, true)
	}
}

func (o *orderly) Write(ctx context.Context, message jsonrpc.Message) error {
	if response, ok := message.(*jsonrpc.Response); ok {
		_, isCancelled := o.cancelled.LoadAndDelete(response.ID)
		o.lines.release(response.ID)
		o.update(func() {
			if o.choosing == response.ID { // It never reached a tool.
				o.choosing = jsonrpc.ID{}
			}
		})
		defer o.update(func() { o.unanswered-- })
		if isCancelled {
			return nil
		}
	}
	return o.Connection.Write(ctx, message)
}
