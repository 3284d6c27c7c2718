package client

import (
	"encoding/base64"
	"fmt"
	"html"
	"net/http"
	"net/url"
	"strings"
	"testing"
)

func inBase64(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }

func TestASecretIsHiddenInEveryForm(t *testing.T) {
	const secret = "Zq7/k+9<Wü>x-41vB_trm"
	t.Setenv("SERVICE_API_KEY", secret)
	servers := map[string]Server{
		"query":       {URL: "http://host/mcp?v=1&q=" + url.QueryEscape(secret)},
		"packed":      {URL: "http://host/mcp?config=" + url.QueryEscape(inBase64(`{"apiKey":"`+secret+`"}`))},
		"password":    {URL: "http://" + url.UserPassword("me", secret).String() + "@host"},
		"user":        {URL: "http://" + url.User(secret).String() + "@host"},
		"bearer":      {Headers: http.Header{"Authorization": {"Bearer " + secret}}},
		"basic":       {Headers: http.Header{"Authorization": {"Basic " + inBase64("me:"+secret)}}},
		"cookie":      {Headers: http.Header{"Cookie": {`theme=dark; id="` + secret + `"; a=b`}}},
		"variable":    {Headers: http.Header{"X-Who": {"v1." + secret}}, Variables: map[string]string{"WHO": secret}},
		"argument":    {Command: []string{"server", "--api-key", secret}},
		"environment": {Command: []string{"server"}},
	}
	forms := []string{
		secret, strings.ToLower(secret), url.QueryEscape(secret), url.QueryEscape(url.QueryEscape(secret)),
		url.PathEscape(secret), html.EscapeString(secret), inBase64(secret), fmt.Sprintf("%X", secret),
		strings.ReplaceAll(secret, "+", " "), `Zq7\/k+9\u003cW\u00fc\u003ex-41vB_trm`,
	}
	for name, server := range servers {
		private := secretsOf(server)
		for _, form := range forms {
			if got := private.hide("bad '" + form + "' here"); strings.ReplaceAll(got, "=", "") != "bad '[hidden]' here" {
				t.Errorf("%s, as %s: got %s", name, form, got)
			}
		}
	}
}

func TestHide(t *testing.T) {
	private := secretsOf(Server{
		URL: "http://me:abc@host/mcp?format=json&mode=list&debug=true&page=1000&v=2025-11-25&key=test",
		Headers: http.Header{
			"Authorization": {"Bearer sk-0123456789abcdefghij"}, "Accept": {"application/json"}, "Cookie": {"theme=dark"},
		},
	})
	for message, want := range map[string]string{
		"tools/list: debug must be true, json or dark, up to 1000, in 2025-11-25": "",
		"expected application/json and a Bearer token for the latest abc":         "",
		"the key 'test' is unknown":                                       "the key '[hidden]' is unknown",
		"got Basic " + inBase64("me:abc"):                                 "got Basic [hidden]",
		"no /mcp?format=json&mode=list&page=1000 for me:abc@host":         "no /mcp?format=[hidden]&mode=[hidden]&page=[hidden] for me:[hidden]@host",
		"%3Fformat%3Djson {'mode': 'list'} {'theme': 'dark'}":             "%3Fformat%3D[hidden] {'mode': '[hidden]'} {'theme': '[hidden]'}",
		"reformat=json and mode=listen":                                   "",
		"bad key sk-0123456789ab...":                                      "bad key [hidden]...",
		strings.Repeat("x", longestMessage-5) + "sk-0123456789abcdefghij": strings.Repeat("x", longestMessage-5) + "[hidden]…",
	} {
		if got := private.hide(message); got != want && (want != "" || got != message) {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	list, isChanged := private.hideInList([]byte(`["a test of json", "as sk-0123456789abcdefghij"]`))
	if !isChanged || string(list) != `["a test of json", "as [hidden]"]` {
		t.Errorf("got %s", list)
	}
}
