package main

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"golang.org/x/tools/txtar"
)

// A project is where the manual's commands are run: the files of testdata/manual.txtar, and servers on loopback.
type project struct {
	dir string
	env []string
	// addresses turns each address that the manual names into that of a server which the test started.
	addresses *strings.Replacer
}

var (
	anyAddress = regexp.MustCompile(`https?://[^\s'"]+`)
	listenFlag = regexp.MustCompile(`--listen \S+`)
)

// editFunction is sed in place, for which systems have different flags.
const editFunction = `edit() { local text; text="$(sed "$(printf '%s\n' "${@:2}")" "$1")"; printf '%s\n' "$text" >"$1"; }`

func newProject(t *testing.T) project {
	t.Helper()
	if _, err := exec.LookPath("bash"); err != nil {
		t.Skip("the manual's commands are written for bash")
	}
	archive, err := txtar.ParseFile(filepath.Join(repoRoot, "testdata/manual.txtar"))
	must(t, err)
	examples, err := fs.Glob(os.DirFS(repoRoot), "examples/*.*")
	must(t, err)
	for _, name := range examples {
		archive.Files = append(archive.Files, txtar.File{Name: name, Data: []byte(repoFile(t, name))})
	}
	files, err := txtar.FS(archive)
	must(t, err)
	p := project{dir: t.TempDir()}
	must(t, os.CopyFS(p.dir, files))

	script, err := os.ReadFile(filepath.Join(p.dir, "model.txt"))
	must(t, err)
	model := httptest.NewServer(scriptedModel(string(script)))
	t.Cleanup(model.Close)
	p.env = []string{
		"PATH=" + filepath.Join(p.dir, "bin") + string(os.PathListSeparator) + os.Getenv("PATH"),
		"HOME=" + t.TempDir(), "GORACE=atexit_sleep_ms=0", "SOURCE_DATE_EPOCH=1893456000", "GIT_CONFIG_NOSYSTEM=1",
		"GIT_AUTHOR_NAME=Test", "GIT_AUTHOR_EMAIL=test@example.com", "GIT_AUTHOR_DATE=2030-01-01T00:00:00Z",
		"GIT_COMMITTER_NAME=Test", "GIT_COMMITTER_EMAIL=test@example.com", "GIT_COMMITTER_DATE=2030-01-01T00:00:00Z",
		"OPENAI_BASE_URL=" + model.URL, "ANTHROPIC_BASE_URL=" + model.URL, "GOOGLE_GEMINI_BASE_URL=" + model.URL,
		"OPENAI_API_KEY=test", "ANTHROPIC_API_KEY=test", "MODEL=scripted", "TOKEN=test", "CI_MERGE_REQUEST_DIFF_BASE_SHA=main",
	}
	p.apply(t, "start")

	served := p.listen(t, "toolprobe mock served.yaml --listen 0")
	guarded := httptest.NewServer(behindOAuth(served))
	t.Cleanup(guarded.Close)
	p.addresses = strings.NewReplacer(
		"http://localhost:3000", served.String(), "http://localhost:11434", model.URL,
		"https://mcp.example.com", guarded.URL, "https://login.example.com", guarded.URL)
	return p
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// given returns a copy of the project, changed by the script of that name, if any.
func (p project) given(t *testing.T, name string) project {
	t.Helper()
	original := os.DirFS(p.dir)
	p.dir = t.TempDir()
	must(t, os.CopyFS(p.dir, original))
	if name != "" {
		p.apply(t, name)
	}
	return p
}

func (p project) apply(t *testing.T, name string) {
	t.Helper()
	if out, err := p.shell(t.Context(), editFunction+"; set -e; . given/"+name).CombinedOutput(); err != nil {
		t.Fatalf("given %s: %v\n%s", name, err, out)
	}
}

func (p project) shell(ctx context.Context, line string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "bash", "--norc", "-o", "pipefail", "-c", line)
	cmd.Dir, cmd.Env, cmd.WaitDelay = p.dir, p.env, time.Minute
	return cmd
}

// run returns what a terminal would show, and the exit status.
func (p project) run(t *testing.T, line string) (output string, status int) {
	t.Helper()
	for _, address := range anyAddress.FindAllString(line, -1) {
		if p.addresses.Replace(address) == address {
			t.Fatalf("%s: the test has no server to stand in for %s", line, address)
		}
	}
	if listenFlag.MatchString(line) {
		p.listen(t, line)
		return "", 0
	}
	cmd := p.shell(t.Context(), p.addresses.Replace(line))
	out, err := cmd.CombinedOutput()
	if cmd.ProcessState == nil {
		t.Fatal(err)
	}
	return string(out), cmd.ProcessState.ExitCode()
}

// mustRun is for a line that names no server, and must succeed.
func (p project) mustRun(t *testing.T, line string) (output string) {
	t.Helper()
	out, err := p.shell(t.Context(), line).CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", line, err, out)
	}
	return string(out)
}

// listen runs a mock, on a free port in place of the one that it is given, until the test ends.
func (p project) listen(t *testing.T, line string) *url.URL {
	t.Helper()
	cmd := p.shell(t.Context(), "exec "+listenFlag.ReplaceAllString(line, "--listen 0"))
	stderr, err := cmd.StderrPipe()
	must(t, err)
	must(t, cmd.Start())
	t.Cleanup(func() { _ = cmd.Wait() }) // It is killed with the context.
	said, _ := bufio.NewReader(stderr).ReadString('\n')
	address, err := url.Parse(strings.TrimSuffix(anyAddress.FindString(said), "/mcp"))
	if err != nil || address.Host == "" {
		t.Fatalf("%s does not serve: %s", line, said)
	}
	return address
}

// behindOAuth lets only a client that has signed in reach the server, and is its own authorisation server.
func behindOAuth(server *url.URL) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") == "Bearer granted" {
			httputil.NewSingleHostReverseProxy(server).ServeHTTP(w, r)
			return
		}
		answers := map[string]string{
			"/.well-known/oauth-protected-resource/mcp": `{"resource": "HOME/mcp", "authorization_servers": ["HOME"]}`,
			"/.well-known/oauth-authorization-server": `{"issuer": "HOME", "authorization_endpoint": "HOME/authorize",
				"token_endpoint": "HOME/token", "code_challenge_methods_supported": ["S256"]}`,
			"/token": `{"access_token": "granted", "token_type": "Bearer"}`,
		}
		answer, isKnown := answers[r.URL.Path]
		if !isKnown {
			w.Header().Set("WWW-Authenticate", "Bearer")
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprint(w, strings.ReplaceAll(answer, "HOME", "http://"+r.Host))
	}
}

// scriptedModel answers by a script like serve-model's, in OpenAI's format and in Anthropic's at once.
func scriptedModel(script string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		request, _ := io.ReadAll(r.Body)
		for line := range strings.Lines(script) {
			text, answer, _ := strings.Cut(strings.TrimSpace(line), " => ")
			if !strings.Contains(string(request), text) {
				continue
			}
			content := object{"type": "text", "text": answer}
			if call, isCall := strings.CutPrefix(answer, "call "); isCall {
				name, args, _ := strings.Cut(call, " ")
				content = object{"type": "tool_use", "id": name, "name": name, "input": json.RawMessage(args)}
			}
			choice := object{"message": scriptedMessage(answer)}
			fmt.Fprint(w, asJSON(object{"choices": []object{choice}, "content": []object{content}}))
			return
		}
		http.Error(w, "model.txt has no answer", http.StatusBadRequest)
	}
}
