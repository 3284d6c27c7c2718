package mcpconfig

import (
	"errors"
	"os"
	"slices"
	"strings"

	"github.com/joho/godotenv"

	"github.com/toolprobe/toolprobe/internal/base/weburl"
	"github.com/toolprobe/toolprobe/internal/live/client"
	"github.com/toolprobe/toolprobe/internal/syntax/source"
	"github.com/toolprobe/toolprobe/internal/syntax/spell"
	"github.com/toolprobe/toolprobe/schema/diag"
)

type reader struct {
	faults    source.Faults
	inputs    *source.Node
	workspace string
	// isLiteral is set for a client that has no variables.
	isLiteral bool
	isCursors bool
	server    client.Server
	warnings  []string
}

// clientSettings say how a client shows a server or approves its calls, and nothing of how to reach it.
var clientSettings = []string{
	"alwaysAllow", "autoApprove", "description", "dev", "disabled", "gallery", "timeout", "version",
}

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
			r.faults.Addf(field.Pos,
				"the older SSE transport is not supported; name the server's Streamable HTTP endpoint, with the type 'http'")
		case key == "type" && !slices.Contains(types, field.Str()):
			r.faults.Addf(field.Pos, "this type is not supported; with a '%s' it must be '%s'", used[0], types[0])
		case key == "sandboxEnabled" && isOn:
			r.faults.Addf(field.KeyPos, "the server is to run in a sandbox, and toolprobe has none")
		case key != "type" && key != "sandboxEnabled":
			unused := source.Errorf(r.faults.File, field.KeyPos, "%s is not used", spell.Quote(key))
			r.warnings = append(r.warnings, unused.Error())
		}
	}
}

func (r *reader) readCommand(entry *source.Node) {
	r.server.Command = r.words(entry.Get("command"))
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

// words splits a command that holds its arguments, as Cursor's install links write it. A variable is never split.
func (r *reader) words(command *source.Node) (words []string) {
	whole, written := r.text(command), strings.Fields(command.Str())
	if !r.isCursors || len(written) < 2 || r.faults.Err() != nil || source.Exists(within(r.workspace, whole)) {
		return []string{whole}
	}
	if strings.ContainsAny(command.Text, `"'`) {
		r.faults.Addf(command.Pos, "quotes in 'command' are not read; list the arguments in 'args'")
	}
	for _, text := range written {
		word := *command
		word.Text = text
		words = append(words, r.text(&word))
	}
	return words
}

func (r *reader) readEnvFile(field *source.Node) {
	path := within(r.workspace, r.text(field))
	data, err := source.ReadFile(path)
	if err != nil {
		r.faults.Addf(field.Pos, "'envFile' names no file that can be read")
		return
	}
	text, err := source.Text(path, data)
	if fault, ok := errors.AsType[*diag.Error](err); ok {
		r.faults.Addf(field.Pos, "'envFile' cannot be read: %s", fault.Cause) // The path may hold a variable's value.
		return
	}
	// The library would fill in each $NAME, and so spoil a password. No variable can hold a zero byte.
	variables, syntaxErr := godotenv.Unmarshal(strings.ReplaceAll(text, "$", "\x00"))
	if _, hasNameless := variables[""]; syntaxErr != nil || hasNameless {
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
	if _, isWeb := weburl.Parse(r.server.URL); !isWeb && r.faults.Err() == nil {
		r.faults.Addf(field.Pos, "'url' must start with http:// or https://")
	}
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
