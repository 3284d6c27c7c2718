package client_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"golang.org/x/oauth2"

	"github.com/toolprobe/toolprobe/internal/live/client"
	"github.com/toolprobe/toolprobe/internal/live/oauth"
)

const ciSecret = "ci-secret-4f9a2c"

// A realm is an MCP server and its authorisation server, on two ports of loopback.
type realm struct {
	t           *testing.T
	mcp, issuer *httptest.Server

	mu sync.Mutex
	// access and refresh are the only tokens that are good; each grant replaces both.
	access, refresh, challenge, scope string
	grants                            []string
	// visits counts the requests to the authorisation server, and questions those to the person.
	visits, questions int
	// The rest is what a test sets.
	lifetime                          int
	neededScope, tokenURL             string
	isDown, isDenying, rejectsAnyCall bool
}

func newRealm(t *testing.T) *realm {
	home := t.TempDir()
	for _, name := range []string{"HOME", "XDG_CONFIG_HOME", "AppData"} {
		t.Setenv(name, home)
	}
	r := &realm{t: t, lifetime: 3600}
	serve := func(handle http.HandlerFunc) *httptest.Server {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
			r.mu.Lock()
			defer r.mu.Unlock()
			w.Header().Set("Content-Type", "application/json")
			handle(w, request)
		}))
		t.Cleanup(server.Close)
		return server
	}
	r.mcp, r.issuer = serve(r.serveMCP), serve(r.serveIssuer)
	r.tokenURL = r.issuer.URL + "/token"
	return r
}

func (r *realm) serveMCP(w http.ResponseWriter, request *http.Request) {
	body, _ := io.ReadAll(request.Body)
	switch given := request.Header.Get("Authorization"); {
	case request.URL.Path == "/.well-known/oauth-protected-resource/mcp":
		fmt.Fprintf(w, `{"resource": "%s/mcp", "authorization_servers": [%q]}`, r.mcp.URL, r.issuer.URL)
	case request.URL.Path != "/mcp":
		r.t.Errorf("the MCP server got a request for %s", request.URL.Path)
	case given != "Bearer "+r.access || r.rejectsAnyCall:
		w.Header().Set("WWW-Authenticate", "Bearer")
		http.Error(w, "no good: "+given, http.StatusUnauthorized)
	case !strings.Contains(r.scope, r.neededScope):
		w.Header().Set("WWW-Authenticate", `Bearer error="insufficient_scope", scope="`+r.neededScope+`"`)
		w.WriteHeader(http.StatusForbidden)
	default:
		fmt.Fprint(w, strings.ReplaceAll(reply("2025-11-25", body), `"last"`, `"last","description":"`+given+`"`))
	}
}

func (r *realm) serveIssuer(w http.ResponseWriter, request *http.Request) {
	r.visits++
	_ = request.ParseForm()
	if all := fmt.Sprint(request.Form, request.Header); strings.Contains(all, "private") {
		r.t.Errorf("the authorisation server got the MCP server's query or header: %s", all)
	}
	switch form := request.Form; request.URL.Path {
	case "/.well-known/oauth-authorization-server":
		_ = json.NewEncoder(w).Encode(map[string]any{
			"issuer": r.issuer.URL, "authorization_endpoint": r.issuer.URL + "/authorize", "token_endpoint": r.tokenURL,
			"registration_endpoint": r.issuer.URL + "/register", "code_challenge_methods_supported": []string{"S256"},
			"token_endpoint_auth_methods_supported": []string{"client_secret_post"},
		})
	case "/register":
		w.WriteHeader(http.StatusCreated)
		fmt.Fprint(w, `{"client_id": "registered", "token_endpoint_auth_method": "none"}`)
	case "/authorize":
		r.challenge, r.scope = form.Get("code_challenge"), form.Get("scope")
		answer := url.Values{"state": {form.Get("state")}, "code": {"code-81c7d2"}}
		if r.isDenying {
			answer = url.Values{"state": {form.Get("state")}, "error": {"access_denied"}}
		}
		http.Redirect(w, request, form.Get("redirect_uri")+"?"+answer.Encode(), http.StatusFound)
	case "/token":
		r.grant(w, form)
	}
}

func (r *realm) grant(w http.ResponseWriter, form url.Values) {
	isGood := map[string]bool{
		"authorization_code": form.Get("code") == "code-81c7d2" && oauth2.S256ChallengeFromVerifier(form.Get("code_verifier")) == r.challenge,
		"refresh_token":      form.Get("refresh_token") == r.refresh,
		"client_credentials": form.Get("client_id") == "ci" && form.Get("client_secret") == ciSecret,
	}[form.Get("grant_type")]
	if !isGood || r.isDown {
		w.WriteHeader(map[bool]int{false: http.StatusBadRequest, true: http.StatusServiceUnavailable}[r.isDown])
		fmt.Fprintf(w, `{"error": "invalid_grant", "error_description": "not %s%s"}`, form.Get("client_secret"), form.Get("refresh_token"))
		return
	}
	r.grants = append(r.grants, form.Get("grant_type"))
	r.access, r.refresh = fmt.Sprint("access-7e1b-", len(r.grants)), fmt.Sprint("refresh-93d0-", len(r.grants))
	fmt.Fprintf(w, `{"access_token": %q, "refresh_token": %q, "token_type": "Bearer", "expires_in": %d}`, r.access, r.refresh, r.lifetime)
}

// person opens each link, after a visit that does not belong to it.
func (r *realm) person(agrees bool) oauth.Options {
	visit := func(link string) int {
		response, err := http.Get(link)
		if err != nil {
			r.t.Fatal(err)
		}
		defer response.Body.Close()
		return response.StatusCode
	}
	return oauth.Options{Terminal: &oauth.Terminal{
		Confirm: func(_ context.Context, question string) bool {
			r.questions++
			return agrees && strings.Contains(question, r.issuer.URL)
		},
		Say: func(message string) {
			link, _ := url.Parse(strings.TrimPrefix(message, "to sign in, open "))
			if status := visit(link.Query().Get("redirect_uri") + "?code=other&state=other"); status != http.StatusBadRequest {
				r.t.Errorf("a visit with another state got %d", status)
			}
			visit(link.String())
		},
	}}
}

// list checks the outcome of one run, and that it shows no secret.
func (r *realm) list(options oauth.Options, wantError string) {
	r.t.Helper()
	capture, err := client.ListTools(r.t.Context(), client.Server{
		URL: r.mcp.URL + "/mcp?key=private-1", Headers: http.Header{"X-Team": {"private-2"}}, Timeout: time.Minute, OAuth: &options,
	})
	shown := fmt.Sprint(string(capture.Tools), capture.Warnings, capture.Refusals, err)
	if (err == nil) != (wantError == "") || !strings.Contains(shown, wantError) || (err == nil && !strings.Contains(shown, firstTool)) {
		r.t.Errorf("got %s, want the error %q", shown, wantError)
	}
	for _, secret := range []string{"access-7e1b", "refresh-93d0", "ci-secret", "private"} {
		if strings.Contains(shown, secret) {
			r.t.Errorf("a secret is shown: %s", shown)
		}
	}
}

func (r *realm) wantGrants(want string) {
	r.t.Helper()
	if got := strings.Join(r.grants, " "); got != want {
		r.t.Errorf("the grants are %q, want %q", got, want)
	}
}

func storedFiles() []string {
	folder, _ := os.UserConfigDir()
	files, _ := filepath.Glob(filepath.Join(folder, "toolprobe", "oauth", "*.json"))
	return files
}

func TestSignInIsStored(t *testing.T) {
	r := newRealm(t)
	r.list(r.person(true), "")
	r.list(oauth.Options{}, "")
	r.wantGrants("authorization_code")
	files := storedFiles()
	if len(files) != 1 || r.questions != 1 {
		t.Fatalf("%d questions, and the files %q", r.questions, files)
	}
	if info, err := os.Stat(files[0]); err != nil || (info.Mode().Perm() != 0o600 && runtime.GOOS != "windows") {
		t.Errorf("the file is %v, %v", info.Mode(), err)
	}

	r.access = "revoked"
	r.list(oauth.Options{}, "")
	r.access, r.refresh = "revoked", "revoked"
	r.list(oauth.Options{}, "run this once in a terminal")
	r.list(r.person(true), "")
	r.wantGrants("authorization_code refresh_token authorization_code")

	if err := os.WriteFile(files[0], []byte(`{"token": access-7e1b`), 0o600); err != nil {
		t.Fatal(err)
	}
	r.list(oauth.Options{}, "is damaged")
	anew := r.person(true)
	anew.Login = true
	r.list(anew, "")
	r.list(oauth.Options{}, "")
}

func TestRotatedRefreshTokensAreSaved(t *testing.T) {
	r := newRealm(t)
	r.lifetime = 1 // The library takes a token with less than ten seconds left for expired.
	r.list(r.person(true), "")
	r.list(oauth.Options{}, "")
	r.isDown = true
	r.list(oauth.Options{}, "cannot refresh the stored token: the authorisation server answers HTTP 503")
	r.isDown, r.lifetime = false, 3600
	var runs sync.WaitGroup
	for range 4 {
		runs.Go(func() { r.list(oauth.Options{}, "") })
	}
	runs.Wait()
	r.wantGrants("authorization_code refresh_token refresh_token")
}

func TestAuthorisationServerNeedsAgreement(t *testing.T) {
	r := newRealm(t)
	r.list(oauth.Options{}, "without a terminal nobody can sign in")
	r.list(r.person(false), "add --oauth-server "+r.issuer.URL)
	r.list(oauth.Options{ClientID: "ci", ClientSecret: ciSecret}, "add --oauth-server "+r.issuer.URL)
	if r.visits != 0 || r.questions != 1 {
		t.Errorf("%d requests reached it, after %d questions", r.visits, r.questions)
	}
	named := r.person(false)
	named.Servers = []string{r.issuer.URL}
	r.list(named, "")
}

func TestClientCredentials(t *testing.T) {
	r := newRealm(t)
	ci := oauth.Options{ClientID: "ci", ClientSecret: ciSecret, Servers: []string{r.issuer.URL}}
	r.list(ci, "")
	r.rejectsAnyCall = true
	r.list(ci, "HTTP 401 Unauthorized: no good: [hidden]")
	r.wantGrants("client_credentials client_credentials")
	ci.ClientSecret = "ci-secret-wrong1"
	r.list(ci, "HTTP 400: invalid_grant: not [hidden]")
	r.tokenURL = r.mcp.URL + "/token"
	r.list(ci, "add --oauth-server "+r.mcp.URL)
	if files := storedFiles(); files != nil {
		t.Errorf("stored %q", files)
	}
}

func TestScopesAndRefusals(t *testing.T) {
	r := newRealm(t)
	r.isDenying = true
	r.list(r.person(true), "refuses: access_denied")
	r.isDenying, r.neededScope = false, "tools:list"
	r.list(r.person(true), "")
	r.wantGrants("authorization_code authorization_code")
}
