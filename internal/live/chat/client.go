package chat

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/toolprobe/toolprobe/internal/base/weburl"
	"github.com/toolprobe/toolprobe/internal/live/client"
)

// maxReplyBytes is far past any answer of a model.
const maxReplyBytes = 4 << 20

// Access says where a model is, and how to be let in.
type Access struct {
	// BaseURL is "" for that of the provider's variable, or else the provider's own.
	BaseURL string
	// KeyVariable names the variable that holds the key, in place of the provider's usual ones.
	KeyVariable string
	// Timeout bounds each attempt.
	Timeout time.Duration
	// Notify is told of long waits.
	Notify func(message string)
}

// A Client sends requests to one model, from any number of goroutines.
type Client struct {
	Access
	provider Provider
	address  *url.URL
	headers  http.Header
	key      string
	// withheld names a variable whose key was not meant for this address.
	withheld string
	screen   client.Screen
	pause    pause
}

// NewClient reaches nothing yet. It fails when the provider's own address has no key.
func NewClient(provider Provider, model string, access Access) (*Client, error) {
	usual := cmp.Or(os.Getenv(provider.baseURLVariable), provider.baseURL)
	base, isWeb := weburl.Parse(cmp.Or(access.BaseURL, usual))
	if !isWeb {
		// It is not quoted, since it may hold a key.
		return nil, errors.New("the base URL must be an http or https address, such as http://localhost:11434/v1")
	}
	c := &Client{Access: access, provider: provider, address: provider.endpoint(base, model)}
	variable, err := c.chooseKey(usual)
	if err != nil {
		return nil, err
	}
	if variable != "" {
		c.key = strings.TrimSpace(os.Getenv(variable))
	}
	c.headers = provider.headers(c.key, variable)
	c.headers.Set("Content-Type", "application/json")
	c.screen = client.ScreenFor(client.Server{URL: base.String(), Variables: map[string]string{"key": c.key}})
	return c, nil
}

// chooseKey returns the variable whose key may be sent, or "". A provider's usual one goes where its SDK
// would send it, and to this machine. Any other host would get a key that the user never meant it to have.
func (c *Client) chooseKey(usualURL string) (variable string, _ error) {
	isSet := func(name string) bool { return strings.TrimSpace(os.Getenv(name)) != "" }
	if c.KeyVariable != "" {
		if !isSet(c.KeyVariable) { // It is not quoted, since it may be the key itself.
			return "", errors.New("--api-key-env takes the name of a variable that is set")
		}
		return c.KeyVariable, nil
	}
	usual := c.provider.keyVariables
	i := slices.IndexFunc(usual, isSet)
	switch {
	case i < 0 && c.isAt(c.provider.baseURL):
		return "", fmt.Errorf("set %s, or give --base-url for a server that needs no key", strings.Join(usual, " or "))
	case i < 0:
		return "", nil
	case c.isAt(c.provider.baseURL) || c.isAt(usualURL) || weburl.IsLoopback(c.address):
		return usual[i], nil
	}
	c.withheld = usual[i]
	return "", nil
}

func (c *Client) isAt(address string) bool {
	other, err := url.Parse(address)
	return err == nil && weburl.Origin(other) == c.Origin()
}

// Origin is the address without the parts that may hold a secret.
func (c *Client) Origin() string { return weburl.Origin(c.address) }

// Ask returns a reply that [Provider.Read] takes, and that has no key in it. It tries again where that may help.
func (c *Client) Ask(ctx context.Context, request []byte) ([]byte, error) {
	for attempt := 1; ; attempt++ {
		if err := c.pause.wait(ctx); err != nil {
			return nil, err
		}
		body, failed := c.try(ctx, request)
		switch {
		case failed == nil:
			return body, nil
		case ctx.Err() != nil:
			return nil, ctx.Err()
		}
		delay, err := failed.delayAfter(attempt)
		if err != nil {
			return nil, fmt.Errorf("%s %w", c.Origin(), err)
		}
		if c.pause.extend(delay) >= longWait && c.Notify != nil {
			c.Notify(fmt.Sprintf("%s %s; trying again in %s", c.Origin(), failed.what, delay.Round(time.Second)))
		}
	}
}

func (c *Client) try(ctx context.Context, request []byte) ([]byte, *failure) {
	response, err := c.post(ctx, request)
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return nil, &failure{
			what:     fmt.Sprintf("did not answer within %s; raise --call-timeout", c.Timeout),
			attempts: attemptsUnanswered,
		}
	case err != nil:
		if withAddress, ok := errors.AsType[*url.Error](err); ok {
			err = withAddress.Err
		}
		return nil, &failure{what: "did not answer: " + c.screen.Excerpt(err.Error()), attempts: attemptsUnanswered}
	case len(response.body) > maxReplyBytes:
		return nil, &failure{what: fmt.Sprintf("sent a reply past the limit of %d MiB", maxReplyBytes>>20)}
	}
	if failed := c.failureIn(response); failed != nil {
		return nil, failed
	}
	body := c.withoutKeys(response.body)
	if _, err := c.provider.Read(body); err != nil {
		return nil, &failure{what: "sent a reply that cannot be judged: " + c.screen.Excerpt(err.Error())}
	}
	return body, nil
}

// withoutKeys leaves a stand-in such as "ollama" or "none", which may well be a word of the answer.
func (c *Client) withoutKeys(body []byte) []byte {
	const shortestKey = 12
	if len(c.key) >= shortestKey {
		body = bytes.ReplaceAll(body, []byte(c.key), []byte("[hidden]"))
	}
	return c.screen.JSON(body)
}

// A received is a response that has been read, up to just past the limit.
type received struct {
	status  int
	headers http.Header
	body    []byte
}

func (c *Client) post(ctx context.Context, body []byte) (received, error) {
	ctx, cancel := context.WithTimeout(ctx, c.Timeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, c.address.String(), bytes.NewReader(body))
	if err != nil {
		return received{}, err
	}
	request.Header = c.headers.Clone()
	response, err := (&http.Client{CheckRedirect: c.checkRedirect}).Do(request)
	if err != nil {
		return received{}, err
	}
	defer response.Body.Close()
	body, err = io.ReadAll(io.LimitReader(response.Body, maxReplyBytes+1))
	return received{response.StatusCode, response.Header, body}, err
}

// checkRedirect keeps the key and the request at the address that the user named.
func (c *Client) checkRedirect(next *http.Request, earlier []*http.Request) error {
	const mostRedirects = 5
	if !c.isAt(next.URL.String()) || next.Method != http.MethodPost || len(earlier) > mostRedirects {
		return http.ErrUseLastResponse
	}
	return nil
}
