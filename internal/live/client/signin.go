package client

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"strconv"

	"github.com/toolprobe/toolprobe/internal/live/oauth"
)

// A denial is a failure that other credentials might mend.
type denial struct {
	error
	answer *statusError
}

// listSignedIn starts over with a new token each time that the server asks for one, so a person's time is not the server's.
func listSignedIn(ctx context.Context, server Server, address *url.URL) (Capture, error) {
	const mostAttempts = 4 // With a stored token, a refreshed one, a new one, and one with more scopes.
	session, err := oauth.NewSession(address, *server.OAuth)
	if err != nil {
		return Capture{}, err
	}
	defer session.Close()
	withToken := func(token string) Server {
		signedIn := server
		signedIn.Headers, signedIn.Variables = http.Header{}, map[string]string{}
		maps.Copy(signedIn.Headers, server.Headers)
		maps.Copy(signedIn.Variables, server.Variables)
		for i, secret := range session.Secrets() {
			signedIn.Variables["secret "+strconv.Itoa(i)] = secret
		}
		if token != "" {
			signedIn.Headers.Set("Authorization", "Bearer "+token)
		}
		return signedIn
	}
	failure := func(start string, err error) error {
		if ctx.Err() != nil {
			return errors.New("interrupted")
		}
		return errors.New(start + secretsOf(withToken("")).hide(err.Error()))
	}
	token, err := session.Stored(ctx)
	if err != nil {
		return Capture{}, failure("", err)
	}
	for attempt := 1; ; attempt++ {
		capture, err := listOnce(ctx, withToken(token))
		denied, isDenied := errors.AsType[denial](err)
		if !isDenied || attempt == mostAttempts {
			return capture, err
		}
		if token, err = session.Renew(ctx, denied.answer.status, denied.answer.header); err != nil {
			return Capture{}, failure(denied.Error()+"; ", err)
		}
		if token == "" && len(session.Secrets()) == 0 {
			return Capture{}, fmt.Errorf("%w; give credentials with --header 'Authorization: Bearer ${TOKEN}'", denied)
		}
		if token == "" {
			return Capture{}, denied
		}
	}
}
