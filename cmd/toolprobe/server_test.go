package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"
)

func TestConfiguredAddressAndHeaders(t *testing.T) {
	var got string
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		got = fmt.Sprint(r.URL.Path, " ", r.Header["Authorization"], r.Header["X-Team"], r.Header["X-Plan"])
		http.Error(w, got, http.StatusInternalServerError)
	}))
	defer server.Close()
	t.Chdir(t.TempDir())
	t.Setenv("ROUTE", "route-31337")
	t.Setenv("TOKEN", "token-42424")
	entry := `{"servers": {"a": {"type": "http", "url": "` + server.URL + `/${ROUTE}",
		"headers": {"Authorization": "Bearer ${env:TOKEN}", "X-Team": "otters", "X-Plan": "old"}}}}`
	if err := os.WriteFile("mcp.json", []byte(entry), 0o666); err != nil {
		t.Fatal(err)
	}
	_, err := transcriptOf("", "import", "--mcp-config", "mcp.json", "--server", "a", "--header", "X-Plan: new")
	if want := "/route-31337 [Bearer token-42424] [otters] [new]"; got != want {
		t.Errorf("the server got %s, want %s", got, want)
	}
	want := server.URL + "/[hidden]: initialize: the server answers HTTP 500 Internal Server Error: /[hidden] [[hidden]] [[hidden]] [new]"
	if !strings.Contains(fmt.Sprint(err), want) {
		t.Errorf("got %v, want %s", err, want)
	}
}
