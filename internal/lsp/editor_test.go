package lsp

import (
	"context"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
	"unicode/utf16"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/toolprobe/toolprobe/internal/gate"
	"github.com/toolprobe/toolprobe/internal/tool/tokens/o200k"
)

const (
	utf8Units  = protocol.PositionEncodingKindUTF8
	utf16Units = protocol.PositionEncodingKindUTF16
	own        = gate.DefaultFile
	// patience only keeps a failing test from hanging.
	patience = time.Minute
)

// An editor drives a server over pipes. It counts positions by itself, and shares no code with the server for that.
type editor struct {
	protocol.UnimplementedClient
	testing.TB
	server   protocol.Server
	root     string
	encoding protocol.PositionEncodingKind
	// served gets the result of Serve.
	served chan error
	news   chan struct{}

	mutex     sync.Mutex
	texts     map[string]string
	versions  map[string]int32
	published map[string][]*protocol.PublishDiagnosticsParams
	messages  []string
}

func testSettings() Settings {
	clock := func() time.Time { return time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC) }
	return Settings{Gate: gate.Options{Counter: o200k.New()}, Base: DefaultBase, Clock: clock}
}

// project makes a folder with files the current one.
func project(tb testing.TB, files map[string]string) {
	tb.Helper()
	tb.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	root := filepath.Join(tb.TempDir(), "my prøject")
	must(tb, os.Mkdir(root, 0o777))
	tb.Chdir(root)
	save(tb, files)
}

func save(tb testing.TB, files map[string]string) {
	tb.Helper()
	for name, content := range files {
		must(tb, os.MkdirAll(filepath.Dir(name), 0o777))
		must(tb, os.WriteFile(name, []byte(content), 0o666))
	}
}

func git(tb testing.TB, args ...string) {
	tb.Helper()
	identity := []string{"-c", "user.name=test", "-c", "user.email=test@example.invalid"}
	if out, err := exec.Command("git", append(identity, args...)...).CombinedOutput(); err != nil {
		tb.Fatalf("git %v: %v\n%s", args, err, out)
	}
}

func commit(tb testing.TB) {
	tb.Helper()
	git(tb, "init", "-q")
	git(tb, "add", "-A")
	git(tb, "commit", "-qm", "change")
}

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func same(tb testing.TB, got []string, want ...string) {
	tb.Helper()
	if !slices.Equal(got, want) {
		tb.Errorf("got  %q\nwant %q", got, want)
	}
}

func start(tb testing.TB) *editor { return startWith(tb, utf16Units, testSettings()) }

func startWith(tb testing.TB, encoding protocol.PositionEncodingKind, settings Settings) *editor {
	tb.Helper()
	root, err := os.Getwd()
	must(tb, err)
	e := &editor{
		TB: tb, root: root, encoding: encoding, served: make(chan error, 1), news: make(chan struct{}, 1),
		texts: map[string]string{}, versions: map[string]int32{},
		published: map[string][]*protocol.PublishDiagnosticsParams{},
	}
	requests, toServer := io.Pipe()
	answers, toEditor := io.Pipe()
	go func() {
		e.served <- Serve(context.Background(), requests, toEditor, settings)
		close(e.served)
		_ = toEditor.Close()
	}()
	conn := jsonrpc2.NewConn(jsonrpc2.NewHeaderStream(pipes{answers, toServer}), jsonrpc2.WithCodec(codec{}))
	conn.Go(context.Background(), protocol.ClientHandler(e, jsonrpc2.MethodNotFoundHandler))
	e.server = protocol.ServerDispatcher(conn)
	tb.Cleanup(func() {
		_ = toServer.Close()
		must(tb, <-e.served)
		if i := slices.IndexFunc(e.told(), regexp.MustCompile("internal error").MatchString); i >= 0 {
			tb.Error(e.told()[i])
		}
	})
	params := &protocol.InitializeParams{}
	params.WorkspaceFolders = protocol.NewNullable([]protocol.WorkspaceFolder{{URI: uri.File(root)}})
	params.Capabilities.General = &protocol.GeneralClientCapabilities{
		PositionEncodings: []protocol.PositionEncodingKind{encoding},
	}
	result, err := e.server.Initialize(tb.Context(), params)
	must(tb, err)
	if result.Capabilities.PositionEncoding != encoding {
		tb.Fatalf("the server chose %s", result.Capabilities.PositionEncoding)
	}
	return e
}

func (e *editor) note(change func()) error {
	e.mutex.Lock()
	change()
	e.mutex.Unlock()
	select {
	case e.news <- struct{}{}:
	default:
	}
	return nil
}

func (e *editor) PublishDiagnostics(_ context.Context, params *protocol.PublishDiagnosticsParams) error {
	name := e.nameOf(params.URI)
	return e.note(func() { e.published[name] = append(e.published[name], params) })
}

func (e *editor) ShowMessage(_ context.Context, params *protocol.ShowMessageParams) error {
	return e.note(func() { e.messages = append(e.messages, params.Message) })
}

func (e *editor) ApplyEdit(
	_ context.Context, params *protocol.ApplyWorkspaceEditParams,
) (*protocol.ApplyWorkspaceEditResult, error) {
	for name, content := range e.edited(&params.Edit) {
		e.write(name, content)
	}
	return &protocol.ApplyWorkspaceEditResult{Applied: true}, nil
}

func (e *editor) told() []string {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	return slices.Clone(e.messages)
}

func (e *editor) nameOf(u uri.URI) string {
	name, _ := filepath.Rel(e.root, u.FsPath())
	return filepath.ToSlash(name)
}

func (e *editor) id(name string) protocol.TextDocumentIdentifier {
	return protocol.TextDocumentIdentifier{URI: uri.File(filepath.Join(e.root, name))}
}

// write opens or changes a document, and saves nothing.
func (e *editor) write(name, content string) {
	e.mutex.Lock()
	_, isOpen := e.texts[name]
	e.texts[name] = content
	e.versions[name]++
	version := e.versions[name]
	e.mutex.Unlock()
	if !isOpen {
		item := protocol.TextDocumentItem{URI: e.id(name).URI, LanguageID: "yaml", Version: version, Text: content}
		must(e, e.server.DidOpen(e.Context(), &protocol.DidOpenTextDocumentParams{TextDocument: item}))
		return
	}
	must(e, e.server.DidChange(e.Context(), &protocol.DidChangeTextDocumentParams{
		TextDocument:   protocol.VersionedTextDocumentIdentifier{TextDocumentIdentifier: e.id(name), Version: version},
		ContentChanges: []protocol.TextDocumentContentChangeEvent{&protocol.TextDocumentContentChangeWholeDocument{Text: content}},
	}))
}

func (e *editor) open(name string) { e.write(name, e.text(name)) }

func (e *editor) close(name string) {
	_ = e.note(func() { delete(e.texts, name) })
	must(e, e.server.DidClose(e.Context(), &protocol.DidCloseTextDocumentParams{TextDocument: e.id(name)}))
}

func (e *editor) text(name string) string {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	if content, isOpen := e.texts[name]; isOpen {
		return content
	}
	saved, _ := os.ReadFile(name)
	return strings.TrimPrefix(string(saved), "\ufeff")
}

func (e *editor) until(describe func() string, isMet func() bool) {
	e.Helper()
	for deadline := time.After(patience); !isMet(); {
		select {
		case <-e.news:
		case <-deadline:
			e.Fatalf("%s; the server said %q", describe(), e.told())
		}
	}
}

// latest fails while nothing was published for a file's present version.
func (e *editor) latest(name string) ([]protocol.Diagnostic, bool) {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	all := e.published[name]
	if len(all) == 0 {
		return nil, false
	}
	version, _ := all[len(all)-1].Version.Get()
	_, isOpen := e.texts[name]
	return all[len(all)-1].Diagnostics, !isOpen || version == e.versions[name]
}

// await waits for exactly these diagnostics, each written as its code and the text that it marks.
func (e *editor) await(name string, want ...string) (diagnostics []protocol.Diagnostic) {
	e.Helper()
	var got []string
	e.until(func() string { return fmt.Sprintf("%s shows %q, not %q", name, got, want) }, func() (isCurrent bool) {
		diagnostics, isCurrent = e.latest(name)
		got = nil
		for _, d := range diagnostics {
			code, _ := d.Code.(protocol.String)
			got = append(got, string(code)+" "+e.marked(name, d.Range))
		}
		return isCurrent && slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want)))
	})
	return diagnostics
}

// linesOf cuts after each of the protocol's three line endings.
func linesOf(content string) (lines []string) {
	start := 0
	for _, ending := range regexp.MustCompile(`\r\n|\r|\n`).FindAllStringIndex(content, -1) {
		lines, start = append(lines, content[start:ending[1]]), ending[1]
	}
	return append(lines, content[start:])
}

func (e *editor) offset(content string, p protocol.Position) int {
	lines := linesOf(content)
	if int(p.Line) >= len(lines) {
		return len(content)
	}
	line := lines[p.Line]
	head := line[:min(int(p.Character), len(line))]
	if e.encoding == utf16Units {
		units := utf16.Encode([]rune(line))
		head = string(utf16.Decode(units[:min(int(p.Character), len(units))]))
	}
	return len(strings.Join(lines[:p.Line], "")) + len(head)
}

func (e *editor) marked(name string, r protocol.Range) string {
	content := e.text(name)
	return content[e.offset(content, r.Start):e.offset(content, r.End)]
}

// at finds a text in a file, and puts the cursor where that has a bar.
func (e *editor) at(name, around string) protocol.TextDocumentPositionParams {
	e.Helper()
	left, right, _ := strings.Cut(around, "|")
	before, _, found := strings.Cut(e.text(name), left+right)
	if !found {
		e.Fatalf("%s lacks %q", name, left+right)
	}
	lines := linesOf(before + left)
	column := len(lines[len(lines)-1])
	if e.encoding == utf16Units {
		column = len(utf16.Encode([]rune(lines[len(lines)-1])))
	}
	position := protocol.Position{Line: uint32(len(lines) - 1), Character: uint32(column)}
	return protocol.TextDocumentPositionParams{TextDocument: e.id(name), Position: position}
}

// edited returns the files that an edit changes, as it leaves them.
func (e *editor) edited(edit *protocol.WorkspaceEdit) map[string]string {
	files := map[string]string{}
	for _, u := range slices.Sorted(maps.Keys(edit.Changes)) {
		content := e.text(e.nameOf(u))
		for _, change := range slices.Backward(edit.Changes[u]) {
			content = content[:e.offset(content, change.Range.Start)] + change.NewText + content[e.offset(content, change.Range.End):]
		}
		files[e.nameOf(u)] = content
	}
	return files
}

func (e *editor) actions(name string, at protocol.Range) (actions []*protocol.CodeAction) {
	found, err := e.server.CodeAction(e.Context(), &protocol.CodeActionParams{TextDocument: e.id(name), Range: at})
	must(e, err)
	for _, action := range found {
		actions = append(actions, action.(*protocol.CodeAction))
	}
	return actions
}
