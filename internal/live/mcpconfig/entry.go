package mcpconfig

import (
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"

	"github.com/joho/godotenv"

	"github.com/toolprobe/toolprobe/internal/syntax/source"
	"github.com/toolprobe/toolprobe/internal/syntax/spell"
)

// A Server is an entry with its variables filled in. It has a Command or a URL.
type Server struct {
	Command []string
	Dir     string
	Env     map[string]string
	URL     string
	Headers http.Header
	// Variables are the values that were filled in from the environment, by name.
	Variables map[string]string
	// Warnings name the fields that were not used.
	Warnings []string
}

type reader struct {
	faults    source.Faults
	inputs    *source.Node
	workspace string
	// isLiteral is set for a client that has no variables.
	isLiteral bool
	server    Server
}

// clientSettings say how a client shows a server or approves its calls, and nothing of how to reach it.
var clientSettings = []string{"alwaysAllow", "autoApprove", "description", "dev", "disabled", "gallery", "timeout", "version"}

func (r *reader) read(entry *source.Node) {
	hasCommand, hasURL := !entry.Get("command").Absent(), !entry.Get("url").Absent()
	if hasCommand == hasURL {
		r.faults.Addf(entry.KeyPos, "%s must have either a 'command' or a 'url'", spell.Quote(entry.Key))
		return
	}
	used, types := []string{"command", "args", "env", "envFile", "cwd"}, []string{"stdio"}
	if hasURL {
		used, types = []string{"url", "headers"}, []string{"http", "streamable-http", "streamableHttp"}
		r.readAddress(entry)
	} else {
		r.readCommand(entry)
	}
	for _, field := range entry.Each {
		isOn, _ := field.Boolean()
		switch key := field.Key; {
		case field.Absent() || slices.Contains(used, key) || slices.Contains(clientSettings, key):
		case key == "type" && field.Str() == "sse":
			r.faults.Addf(field.Pos, "the older SSE transport is not supported; name the server's Streamable HTTP endpoint, with the type 'http'")
		case key == "type" && !slices.Contains(types, field.Str()):
			r.faults.Addf(field.Pos, "this type is not supported; with a '%s' it must be '%s'", used[0], types[0])
		case key == "sandboxEnabled" && isOn:
			r.faults.Addf(field.KeyPos, "the server is to run in a sandbox, and toolprobe has none")
		case key != "type" && key != "sandboxEnabled":
			unused := source.Errorf(r.faults.File, field.KeyPos, "%s is not used", spell.Quote(key))
			r.server.Warnings = append(r.server.Warnings, unused.Error())
		}
	}
}

func (r *reader) readCommand(entry *source.Node) {
	r.server.Command = []string{r.text(entry.Get("command"))}
	for _, arg := range r.collection(entry.Get("args"), source.List).Each {
		r.server.Command = append(r.server.Command, r.text(arg))
	}
	r.server.Dir = r.workspace
	if cwd := entry.Get("cwd"); !cwd.Absent() {
		r.server.Dir = within(r.workspace, r.text(cwd))
		if info, err := os.Stat(r.server.Dir); err != nil || !info.IsDir() {
			r.faults.Addf(cwd.Pos, "'cwd' names no folder")
		}
	}
	if file := entry.Get("envFile"); !file.Absent() {
		r.readEnvFile(file)
	}
	for _, variable := range r.collection(entry.Get("env"), source.Mapping).Each {
		if !variable.Absent() {
			r.server.Env[variable.Key] = r.text(variable)
		}
	}
}

func (r *reader) readEnvFile(field *source.Node) {
	path := within(r.workspace, r.text(field))
	data, err := source.ReadFile(path)
	if err != nil {
		r.faults.Addf(field.Pos, "'envFile' names no file that can be read")
		return
	}
	text, err := source.Text(path, data)
	// The library would fill in each $NAME, and so spoil a password. No variable can hold a zero byte.
	variables, syntaxErr := godotenv.Unmarshal(strings.ReplaceAll(text, "$", "\x00"))
	if _, hasNameless := variables[""]; err != nil || syntaxErr != nil || hasNameless {
		r.faults.Addf(field.Pos, "'envFile' must hold lines of the form NAME=value; its text is not shown")
		return
	}
	for name, value := range variables {
		r.server.Env[name] = strings.ReplaceAll(value, "\x00", "$")
	}
}

func (r *reader) readAddress(entry *source.Node) {
	field := entry.Get("url")
	r.server.URL = r.text(field)
	address, err := url.Parse(r.server.URL)
	isHTTP := err == nil && (address.Scheme == "http" || address.Scheme == "https") && address.Host != ""
	if !isHTTP && r.faults.Err() == nil {
		r.faults.Addf(field.Pos, "'url' must start with http:// or https://")
	}
	r.server.Headers = http.Header{}
	for _, header := range r.collection(entry.Get("headers"), source.Mapping).Each {
		value := strings.TrimSpace(r.text(header))
		if header.Key == "" || strings.ContainsAny(header.Key, " \t:=") || strings.ContainsAny(value, "\r\n") {
			r.faults.Addf(header.KeyPos, "a header must have a name of one word, and a value of one line")
		}
		r.server.Headers.Add(header.Key, value)
	}
}

// collection returns a field if it is of that kind.
func (r *reader) collection(field *source.Node, kind source.Kind) *source.Node {
	if field.Is(kind) {
		return field
	}
	if !field.Absent() {
		r.faults.Addf(field.Pos, "'%s' must be %s, not %s", field.Key, kind, field.Kind)
	}
	return nil
}
