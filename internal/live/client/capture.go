// Package client asks a live MCP server for its tools, over standard streams or HTTP.
//
// The official SDK carries the messages. Tool lists are read raw, because its
// client loses key order, large integers and fields that it does not know.
package client

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolprobe/toolprobe/internal/syntax/source"
)

const (
	// lastWithHandshake is the newest protocol version that starts with "initialize".
	lastWithHandshake = "2025-11-25"
	stateless         = "2026-07-28"
)

// A Server says how to reach one: by a command, or at a URL.
type Server struct {
	Command []string
	URL     string
	// Headers go to URL's host alone, and never into a message.
	Headers http.Header
	// Variables are those of the environment that went into Headers, by name.
	Variables map[string]string
	// Guard, when set, is a command that runs [Guard], so that Command does not outlive this process.
	Guard   []string
	Timeout time.Duration
	// ClientVersion is how toolprobe introduces itself.
	ClientVersion string
	// AsPlainClient declares no capabilities.
	AsPlainClient bool
}

// A Capture is what a server offers.
type Capture struct {
	// Tools is {"tools": […], "instructions": "…"}, with every page's entries as they were sent.
	Tools    []byte
	Warnings []string
}

// A link is one way to reach a server.
type link interface {
	// connect may be called again after a handshake was refused.
	connect(ctx context.Context) (sdk.Connection, error)
	// negotiated notes the protocol version.
	negotiated(version string)
	// finish releases everything, and words a failure, which may be nil.
	finish(failure error) (warnings []string, err error)
}

var errTooMuch = fmt.Errorf("the server sent more than the limit of %d MiB", source.MaxBytes>>20)

// ListTools fetches a server's tools. It never calls one.
func ListTools(ctx context.Context, server Server) (Capture, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, server.Timeout, fmt.Errorf("the server did not finish within %v (--timeout)", server.Timeout))
	defer cancel()
	start := startProcess
	if server.URL != "" {
		start = newEndpoint
	}
	private := secretsOf(server)
	to, err := start(server, private)
	if err != nil {
		return Capture{}, err
	}
	c := client{link: to, info: map[string]any{"name": "toolprobe", "version": server.ClientVersion}}
	c.capabilities = capabilities(server.AsPlainClient)
	var capture Capture
	if err = c.open(ctx); err == nil {
		capture.Tools, err = c.listTools(ctx)
	}
	if errors.Is(ctx.Err(), context.Canceled) && err != nil {
		err = errors.New("interrupted")
	} else if ctx.Err() != nil && err != nil {
		err = fmt.Errorf("%w; the last request was %s", context.Cause(ctx), c.lastMethod)
	}
	capture.Warnings, err = to.finish(err)
	if tools, isChanged := private.hideInList(capture.Tools); isChanged {
		capture.Tools = tools
		capture.Warnings = append(capture.Warnings, "the server's tools repeat a credential, which is read as "+hidden)
	}
	return capture, err
}

type client struct {
	link
	info, capabilities map[string]any
	conn               sdk.Connection
	// meta goes with every request to a server that has no handshake.
	meta       map[string]any
	requests   int
	lastMethod string
	// instructions are those of the server's greeting, as JSON.
	instructions json.RawMessage
}

// open tries the handshake first, since some older servers exit on any other first message.
func (c *client) open(ctx context.Context) (err error) {
	if c.conn, err = c.connect(ctx); err != nil {
		return err
	}
	var hello struct {
		ProtocolVersion string
		Instructions    json.RawMessage
	}
	defer func() { c.instructions = hello.Instructions }()
	refusal := c.call(ctx, "initialize", map[string]any{"protocolVersion": lastWithHandshake, "capabilities": c.capabilities, "clientInfo": c.info}, &hello)
	if refusal == nil {
		c.negotiated(hello.ProtocolVersion)
		return c.conn.Write(ctx, &jsonrpc.Request{Method: "notifications/initialized"})
	}
	if _, answered := errors.AsType[*jsonrpc.Error](refusal); !answered && !errors.Is(refusal, errBadRequest) {
		return refusal
	}
	if c.conn, err = c.connect(ctx); err != nil {
		return err
	}
	c.meta = map[string]any{
		"io.modelcontextprotocol/protocolVersion": stateless, "io.modelcontextprotocol/clientCapabilities": c.capabilities, "io.modelcontextprotocol/clientInfo": c.info,
	}
	if err := c.call(ctx, "server/discover", nil, &hello); err != nil {
		return fmt.Errorf("the server refuses both kinds of greeting: %w; %w", refusal, err)
	}
	return nil
}

func (c *client) call(ctx context.Context, method string, params map[string]any, result any) error {
	c.requests++
	c.lastMethod = method
	all := map[string]any{}
	if maps.Copy(all, params); c.meta != nil {
		all["_meta"] = c.meta
	}
	id, _ := jsonrpc.MakeID(float64(c.requests))
	encoded, _ := json.Marshal(all)
	err := c.conn.Write(ctx, &jsonrpc.Request{ID: id, Method: method, Params: encoded})
	for err == nil {
		var message jsonrpc.Message
		message, err = c.conn.Read(ctx)
		switch message := message.(type) {
		case *jsonrpc.Request:
			err = c.answer(ctx, message)
		case *jsonrpc.Response:
			if message.ID != id {
				continue
			}
			if err = message.Error; err == nil {
				if json.Unmarshal(message.Result, result) == nil {
					return nil
				}
				err = errors.New("the reply is not in MCP's form")
			}
		}
	}
	return fmt.Errorf("%s: %w", method, err)
}

// answer keeps a server from waiting on a request of its own. A notification needs nothing.
func (c *client) answer(ctx context.Context, request *jsonrpc.Request) error {
	if !request.IsCall() {
		return nil
	}
	if result, ok := emptyAnswers[request.Method]; ok {
		return c.conn.Write(ctx, &jsonrpc.Response{ID: request.ID, Result: json.RawMessage(result)})
	}
	return c.conn.Write(ctx, &jsonrpc.Response{ID: request.ID, Error: &jsonrpc.Error{Code: jsonrpc.CodeMethodNotFound, Message: "toolprobe only lists tools"}})
}

func (c *client) listTools(ctx context.Context) ([]byte, error) {
	var tools []byte
	var params map[string]any
	seen := map[string]bool{}
	for {
		var page struct {
			Tools      json.RawMessage
			NextCursor *string
		}
		if err := c.call(ctx, "tools/list", params, &page); err != nil {
			return nil, err
		}
		if !bytes.HasPrefix(page.Tools, []byte("[")) {
			return nil, errors.New("tools/list: the reply has no list of tools")
		}
		tools = appendItems(tools, page.Tools)
		// Only without a handshake does an empty cursor mean another page.
		if page.NextCursor == nil || (*page.NextCursor == "" && c.meta == nil) {
			break
		}
		if seen[*page.NextCursor] {
			return nil, errors.New("tools/list: the server repeats a cursor, so its list would never end")
		}
		seen[*page.NextCursor], params = true, map[string]any{"cursor": *page.NextCursor}
	}
	if !bytes.HasPrefix(c.instructions, []byte(`"`)) {
		c.instructions = []byte(`""`)
	}
	return fmt.Appendf(nil, "{\"tools\": [\n%s\n], \"instructions\": %s}\n", tools, c.instructions), nil
}

// appendItems starts a line for each item of a valid list. A slice of them could take thirty times their size.
func appendItems(lines, list []byte) []byte {
	items := json.NewDecoder(bytes.NewReader(list))
	_, _ = items.Token() // The opening bracket.
	for item := new(json.RawMessage); items.More() && items.Decode(item) == nil; {
		if len(lines) > 0 {
			lines = append(lines, ",\n"...)
		}
		lines = append(lines, *item...)
	}
	return lines
}
