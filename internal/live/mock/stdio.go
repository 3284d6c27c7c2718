package mock

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// ServeStdio serves one client, until it hangs up or ctx ends.
func (m *Server) ServeStdio(ctx context.Context) error {
	err := m.server.Run(ctx, &lingering{Transport: &sdk.StdioTransport{}})
	if err == nil || ctx.Err() != nil || errors.Is(err, io.EOF) || strings.HasSuffix(err.Error(), ": "+io.EOF.Error()) {
		return nil //nolint:nilerr // Each of these is how a session ends.
	}
	if strings.Contains(err.Error(), "maximum line length") { // The SDK does not export its error.
		return fmt.Errorf("a message is past the limit of %d MiB", sdk.DefaultMaxLineLength>>20)
	}
	return err
}

// maxLinger ends the wait for a request that is never answered, such as a subscription.
const maxLinger = 3 * time.Second

// lingering holds back the end of input until every request has its answer.
// The SDK would drop them, and `cat requests.jsonl | toolprobe mock` would print nothing.
type lingering struct {
	sdk.Transport
	sdk.Connection
	unanswered atomic.Int64
	answered   chan struct{}
}

func (l *lingering) Connect(ctx context.Context) (_ sdk.Connection, err error) {
	l.answered = make(chan struct{}, 1)
	l.Connection, err = l.Transport.Connect(ctx)
	return l, err
}

func (l *lingering) Read(ctx context.Context) (jsonrpc.Message, error) {
	message, err := l.Connection.Read(ctx)
	if request, ok := message.(*jsonrpc.Request); ok && request.IsCall() {
		l.unanswered.Add(1)
	}
	for err != nil && l.unanswered.Load() > 0 {
		select {
		case <-l.answered:
		case <-time.After(maxLinger):
			return nil, err
		case <-ctx.Done():
			return nil, err
		}
	}
	return message, err
}

func (l *lingering) Write(ctx context.Context, message jsonrpc.Message) error {
	err := l.Connection.Write(ctx, message)
	if _, ok := message.(*jsonrpc.Response); ok {
		l.unanswered.Add(-1)
		select {
		case l.answered <- struct{}{}:
		default:
		}
	}
	return err
}
