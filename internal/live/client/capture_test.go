package client_test

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/toolprobe/toolprobe/internal/live/client"
	"github.com/toolprobe/toolprobe/schema/diag"
)

const firstTool = `{"name":"a","vendor":1,"inputSchema":{"properties":{"z":{"maximum":9007199254740993},"b":{}}}}`

// reply plays a server of the given manner, and returns "" to stay silent.
func reply(manner string, request []byte) string {
	var message struct {
		ID     json.RawMessage
		Method string
		Params struct {
			Cursor *string
			Meta   map[string]any `json:"_meta"`
		}
	}
	if json.Unmarshal(request, &message) != nil || message.ID == nil || message.Method == "" || manner == "hangs" {
		return ""
	}
	body := `"error":{"code":-32601,"message":"unknown method"}`
	switch isModern := manner == "2026-07-28"; {
	case isModern != (message.Params.Meta != nil):
	case message.Method == "initialize" || message.Method == "server/discover":
		body = `"result":{"protocolVersion":"` + manner + `"}`
	case message.Method != "tools/list":
		panic("called " + message.Method)
	case isModern && message.Params.Cursor == nil:
		body = `"result":{"tools":[` + firstTool + `],"nextCursor":""}`
	case message.Params.Cursor == nil || manner == "repeats":
		body = `"result":{"tools":[` + firstTool + `],"nextCursor":"2"}`
	default:
		body = `"result":{"tools":[{"name":"last"}]}`
	}
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%s,%s}`, message.ID, body)
}

// TestMain doubles as the server on standard input and output.
func TestMain(m *testing.M) {
	if len(os.Args) < 3 || os.Args[1] != "serve" {
		os.Exit(m.Run())
	}
	manner := os.Args[2]
	fmt.Fprintln(os.Stderr, "starting up")
	switch manner {
	case "dies":
		os.Exit(3)
	case "chatty":
		fmt.Println("Listening!\n" + `{"jsonrpc":"2.0","method":"notifications/message"}` + "\n" + `{"jsonrpc":"2.0","id":1,"method":"ping"}`)
	case "floods":
		for {
			fmt.Print(strings.Repeat("x", 1<<16))
		}
	}
	for requests := bufio.NewScanner(os.Stdin); requests.Scan(); {
		fmt.Println(reply(manner, requests.Bytes()))
	}
	if manner == "hangs" {
		time.Sleep(time.Hour)
	}
}

func checkCapture(t *testing.T, server client.Server, wantError string) (client.Capture, error) {
	t.Helper()
	if server.Timeout = time.Minute; strings.Contains(wantError, "--timeout") {
		server.Timeout = 300 * time.Millisecond
	}
	capture, err := client.ListTools(t.Context(), server)
	if wantError == "" && (err != nil || !strings.Contains(string(capture.Tools), firstTool+",\n"+`{"name":"last"}`)) {
		t.Errorf("%v: got %s, %v", server, capture.Tools, err)
	} else if wantError != "" && (err == nil || !strings.Contains(err.Error(), wantError)) {
		t.Errorf("%v: got %v, want %s", server, err, wantError)
	}
	return capture, err
}

func TestStdio(t *testing.T) {
	for manner, want := range map[string]string{
		"2024-11-05": "", "2025-03-26": "", "2025-06-18": "", "2025-11-25": "", "2026-07-28": "", "chatty": "",
		"dies": "ended before it answered (exit status 3)", "hangs": "--timeout", "repeats": "repeats a cursor", "floods": "more than the limit",
	} {
		capture, err := checkCapture(t, client.Server{Command: []string{os.Args[0], "serve", manner}}, want)
		if failure, ok := errors.AsType[*client.ServerError](err); manner == "dies" && (!ok || failure.Stderr[0] != "starting up") {
			t.Errorf("no standard error in %v", err)
		}
		isStray := func(f diag.Finding) bool {
			return f.Code == "stray-output" && strings.Contains(f.Message, "Listening!")
		}
		if (manner == "chatty") != (slices.ContainsFunc(capture.Refusals, isStray)) {
			t.Errorf("%s: the findings are %v", manner, capture.Refusals)
		}
	}
}

func TestHTTP(t *testing.T) {
	const secret = "Bearer s3cret"
	elsewhere := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("followed a redirect to another server") }))
	defer elsewhere.Close()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		request, _ := io.ReadAll(r.Body)
		manner := r.URL.Path[1:]
		answer := reply(manner, request)
		w.Header().Set("Content-Type", "application/json")
		switch isList := strings.Contains(string(request), "tools/list"); {
		case manner == "moved":
			http.Redirect(w, r, elsewhere.URL, http.StatusTemporaryRedirect)
		case manner == "hangs":
			<-r.Context().Done()
		case manner == "echoes":
			fmt.Fprintf(w, `{"jsonrpc":"2.0","id":%c,"error":{"code":1,"message":"bad token s3cret"}}`, request[strings.Index(string(request), `"id":`)+5])
		case manner == "locked" || r.Header.Get("Authorization") != secret:
			w.WriteHeader(http.StatusUnauthorized)
		case strings.Contains(answer, `"error"`), isList && manner[0] == '2' && r.Header.Get("MCP-Protocol-Version") != manner:
			w.WriteHeader(http.StatusBadRequest)
		case answer == "":
			w.WriteHeader(http.StatusAccepted)
		case manner == "2025-06-18":
			w.Header().Set("Content-Type", "text/event-stream")
			fmt.Fprintf(w, "data: {\"jsonrpc\":\"2.0\",\"method\":\"notifications/message\"}\n\ndata: %s\n\n", answer)
		default:
			fmt.Fprint(w, answer)
		}
	}))
	defer server.Close()
	for manner, want := range map[string]string{
		"2025-03-26": "", "2025-06-18": "", "2026-07-28": "",
		"locked": "HTTP 401", "moved": "redirects to", "hangs": "--timeout", "repeats": "repeats a cursor", "echoes": "bad token [hidden]",
	} {
		_, err := checkCapture(t, client.Server{URL: server.URL + "/" + manner + "?key=s3cret", Headers: http.Header{"Authorization": {secret}}}, want)
		if err != nil && strings.Contains(err.Error(), "s3cret") {
			t.Errorf("%s shows the secret: %v", manner, err)
		}
	}
}
