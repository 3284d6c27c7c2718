package client

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolprobe/toolprobe/internal/syntax/source"
)

// errBadRequest is how a server without a handshake may refuse one.
var errBadRequest = errors.New("HTTP 400 Bad Request")

// An endpoint is a server on Streamable HTTP. It is its own http.RoundTripper.
type endpoint struct {
	address  *url.URL
	headers  http.Header
	secrets  secrets
	version  atomic.Pointer[string]
	received atomic.Int64
	conns    []sdk.Connection
	// closing ends the requests that are left when it is time to go.
	closing context.Context
	close   context.CancelFunc
}

func newEndpoint(server Server, private secrets) (link, error) {
	address, err := url.Parse(server.URL)
	if err != nil || (address.Scheme != "http" && address.Scheme != "https") || address.Host == "" {
		return nil, errors.New("--url must be an address that starts with http:// or https://")
	}
	e := &endpoint{address: address, headers: server.Headers, secrets: private}
	e.closing, e.close = context.WithCancel(context.Background())
	return e, nil
}

// PublicURL leaves out the parts of an address that may hold a secret.
func PublicURL(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return "the server"
	}
	return (&url.URL{Scheme: parsed.Scheme, Host: parsed.Host, Path: parsed.Path}).String()
}

func (e *endpoint) connect(ctx context.Context) (sdk.Connection, error) {
	transport := sdk.StreamableClientTransport{
		Endpoint: e.address.String(), HTTPClient: &http.Client{Transport: e, CheckRedirect: e.checkRedirect}, DisableStandaloneSSE: true, MaxEventSize: source.MaxBytes,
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
		return refusal{fmt.Errorf("the server redirects to %s://%s; if you trust that host, name it in --url", next.URL.Scheme, next.URL.Host)}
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
	isJSON := strings.Contains(response.Header.Get("Content-Type"), "json")
	switch status := response.StatusCode; {
	case request.Method != http.MethodPost || status < 400 || (status == http.StatusBadRequest && isJSON && e.version.Load() != nil):
		return response, nil
	case status == http.StatusBadRequest:
		err = errBadRequest
	case status == http.StatusUnauthorized || status == http.StatusForbidden:
		err = fmt.Errorf("the server answers HTTP %d %s; give credentials with --header 'Authorization: Bearer ${TOKEN}'", status, http.StatusText(status))
	case status == http.StatusNotFound && isJSON: // A server without a handshake does not know the method.
		return response, nil
	default:
		err = fmt.Errorf("the server answers HTTP %d %s; --url must be its Streamable HTTP endpoint", status, http.StatusText(status))
	}
	_ = response.Body.Close()
	return nil, refusal{err}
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

func (e *endpoint) finish(failure error) ([]string, error) {
	defer time.AfterFunc(grace, e.close).Stop()
	for _, conn := range e.conns {
		_ = conn.Close() // It ends the session, which the server would do in time anyway.
	}
	e.close()
	if reason, ok := errors.AsType[refusal](failure); ok && !errors.Is(reason, errBadRequest) {
		failure = reason
	} else if failure != nil && e.received.Load() > source.MaxBytes {
		failure = errTooMuch
	}
	if failure == nil {
		return nil, nil
	}
	return nil, errors.New(PublicURL(e.address.String()) + ": " + e.secrets.hide(failure.Error()))
}
