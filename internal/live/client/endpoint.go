package client

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"sync/atomic"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolprobe/toolprobe/internal/base/weburl"
	"github.com/toolprobe/toolprobe/internal/syntax/source"
)

// An endpoint is a server on Streamable HTTP. It is its own http.RoundTripper.
type endpoint struct {
	address *url.URL
	headers http.Header
	*audit
	// shown is the address in messages.
	shown   string
	version atomic.Pointer[string]
	conns   []sdk.Connection
	// closing ends the requests that are left when it is time to go.
	closing context.Context
	close   context.CancelFunc
}

func newEndpoint(server Server, seen *audit) (link, error) {
	address, isWeb := weburl.Parse(server.URL)
	if !isWeb {
		return nil, errors.New("--url must be an address that starts with http:// or https://")
	}
	e := &endpoint{address: address, headers: server.Headers, audit: seen, shown: PublicURL(server.URL)}
	if server.IsConfigured { // A variable may stand in its path.
		e.shown = seen.secrets.hide(e.shown)
	}
	e.closing, e.close = context.WithCancel(context.Background())
	return e, nil
}

func (e *endpoint) connect(ctx context.Context) (sdk.Connection, error) {
	transport := sdk.StreamableClientTransport{
		Endpoint: e.address.String(), HTTPClient: &http.Client{Transport: e, CheckRedirect: e.checkRedirect},
		DisableStandaloneSSE: true, MaxEventSize: source.MaxBytes,
	}
	conn, err := transport.Connect(ctx)
	if err == nil {
		e.conns = append(e.conns, conn)
	}
	return conn, err
}

func (e *endpoint) negotiated(version string) { e.version.Store(&version) }

// A refusal is a reason that needs none of the SDK's words around it.
type refusal struct{ error }

func (r refusal) Unwrap() error { return r.error }

// checkRedirect keeps the headers with the host that the user named.
func (e *endpoint) checkRedirect(next *http.Request, before []*http.Request) error {
	const mostRedirects = 10
	switch {
	case next.URL.Scheme != e.address.Scheme || next.URL.Host != e.address.Host:
		return refusal{
			fmt.Errorf("the server redirects to %s://%s; if you trust that host, name it in --url",
				next.URL.Scheme, next.URL.Host),
		}
	case len(before) >= mostRedirects:
		return refusal{errors.New("the server redirects without end")}
	}
	return nil
}

func (e *endpoint) RoundTrip(request *http.Request) (*http.Response, error) {
	ctx, cancel := context.WithCancel(request.Context())
	context.AfterFunc(e.closing, cancel)
	request = request.Clone(ctx)
	for name, values := range e.headers {
		request.Header[name] = values
	}
	if version := e.version.Load(); version != nil {
		request.Header.Set("MCP-Protocol-Version", *version)
	}
	response, err := http.DefaultTransport.RoundTrip(request)
	if err != nil {
		return nil, refusal{fmt.Errorf("cannot reach the server: %w", err)}
	}
	response.Body = meteredBody{response.Body, &e.received}
	switch status, isPost := response.StatusCode, request.Method == http.MethodPost; {
	case isPost && status >= http.StatusBadRequest:
		defer response.Body.Close()
		return nil, e.statusError(response)
	case status < http.StatusMultipleChoices && awaitsReply(request):
		if err := e.screenBody(response); err != nil {
			return nil, err
		}
	}
	return response, nil
}

// awaitsReply holds for a JSON-RPC request, and for the GET that resumes its stream.
func awaitsReply(request *http.Request) bool {
	if request.GetBody == nil {
		return request.Method == http.MethodGet
	}
	body, err := request.GetBody()
	if err != nil {
		return false
	}
	text, _ := io.ReadAll(body) // It is in memory.
	message, _ := openEnvelope(text)
	return message.ID != nil && message.Method != nil
}

type meteredBody struct {
	io.ReadCloser
	received *atomic.Int64
}

func (b meteredBody) Read(buffer []byte) (int, error) {
	n, err := b.ReadCloser.Read(buffer)
	if b.received.Add(int64(n)) > source.MaxBytes {
		return n, errTooMuch
	}
	return n, err
}

func (e *endpoint) finish(failure error) error {
	defer time.AfterFunc(grace, e.close).Stop()
	for _, conn := range e.conns {
		_ = conn.Close() // It ends the session, which the server would do in time anyway.
	}
	e.close()
	if failure == nil {
		return nil
	}
	if e.isPastLimit() {
		failure = errTooMuch
	}
	worded := errors.New(e.shown + ": " + e.secrets.hide(failure.Error()))
	answer, isAnswer := errors.AsType[*statusError](failure)
	if isAnswer && (answer.status == http.StatusUnauthorized || answer.status == http.StatusForbidden) {
		return denial{worded, answer}
	}
	return worded
}
