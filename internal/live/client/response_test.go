package client_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/toolprobe/toolprobe/internal/live/client"
)

func TestHTTPErrorsShowTheServersWords(t *testing.T) {
	const versions = `{"jsonrpc":"2.0","id":null,"error":{"code":-32022,"message":"too old","data":{"supported":["2031-01-01"]}}}`
	for _, c := range []struct {
		// from is the first method that fails, or "" for all.
		from       string
		status     int
		body, want string
		blamesURL  bool
	}{
		{"", 400, versions, `server/discover: the server answers HTTP 400 Bad Request: too old {"supported":["2031-01-01"]}`, false},
		{"", 200, versions, "too old", false},
		{"", 404, "no such\n page", "initialize: the server answers HTTP 404 Not Found: no such page", true},
		{"", 200, "<h1>Welcome</h1>", "no reply to the request (text/html): <h1>Welcome</h1>", true},
		{"", 403, `{"error":"s3cret-token has expired"}`, `HTTP 403 Forbidden: {"error":"[hidden] has expired"}`, false},
		{"", 502, strings.Repeat("down ", 1<<16), "down …", false},
		{"notifications/initialized", 400, "what?", "notifications/initialized: the server answers HTTP 400 Bad Request: what?", false},
		{"tools/list", 500, `{"error":{"message":"the store is down"}}`, "tools/list: the server answers HTTP 500 Internal Server Error: the store is down", false},
		{"tools/list", 429, "slow down", "slow down; Retry-After: 7", false},
		{"tools/list", 404, "no such session", "no such session", false},
	} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			request, _ := io.ReadAll(r.Body)
			w.Header().Set("Content-Type", "application/json")
			if !strings.Contains(string(request), c.from) {
				fmt.Fprint(w, reply("2025-11-25", request))
				return
			}
			w.Header().Set("Content-Type", "text/html")
			if c.status == http.StatusTooManyRequests {
				w.Header().Set("Retry-After", "7")
			}
			w.WriteHeader(c.status)
			fmt.Fprint(w, c.body)
		}))
		_, err := client.ListTools(t.Context(), client.Server{URL: server.URL + "?key=s3cret-token", Timeout: time.Minute})
		server.Close()
		if said := fmt.Sprint(err); !strings.Contains(said, c.want) || strings.Contains(said, "--url must be") != c.blamesURL {
			t.Errorf("got %s, want %s", said, c.want)
		}
	}
}

func TestResumedStreamIsScreened(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		request, _ := io.ReadAll(r.Body)
		w.Header().Set("Content-Type", "text/event-stream")
		switch {
		case r.Header.Get("Last-Event-ID") == "e1":
			fmt.Fprint(w, ": alive\r\n\r\nevent: other\r\ndata: x\r\n\r\ndata: {\"id\":2,\r\ndata: \"result\":{\"tools\":[]}}\r\n\r\n")
		case strings.Contains(string(request), "tools/list"):
			fmt.Fprint(w, "id: e1\nretry: 1\ndata:\n\n")
		default:
			fmt.Fprintf(w, "data: %s\n\n", reply("2025-11-25", request))
		}
	}))
	defer server.Close()
	capture, err := client.ListTools(t.Context(), client.Server{URL: server.URL, Timeout: time.Minute})
	if said := fmt.Sprint(capture.Refusals); err != nil || !strings.Contains(said, `lacks "jsonrpc"`) || strings.Contains(said, "stray") {
		t.Errorf("got %s, %v", said, err)
	}
}
