package mcpconfig

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/toolprobe/toolprobe/internal/base/lazy"
	"github.com/toolprobe/toolprobe/internal/syntax/source"
)

// Claude Code has ${VAR} and ${VAR:-default} (code.claude.com/docs/en/mcp). The other forms are those of VS Code
// (code.visualstudio.com/docs/reference/variables-reference), of which Cursor has some.
var (
	reference = lazy.Regexp(`\$\{[^}]*\}`)
	variable  = lazy.Regexp(`^(?:env:)?([A-Za-z_]\w*)(:-(.*))?$`)
	notInName = lazy.Regexp(`\W`)
)

// text returns a scalar with its variables filled in, once: what they hold is not looked into.
func (r *reader) text(field *source.Node) string {
	if field.Absent() || field.Is(source.List) || field.Is(source.Mapping) {
		r.faults.Addf(field.Pos, "a string is needed, not %s", field.Kind)
		return ""
	}
	if r.isLiteral {
		return field.Text
	}
	return reference().ReplaceAllStringFunc(field.Text, func(found string) string {
		return r.resolve(found[len("${"):len(found)-len("}")], field.Pos)
	})
}

func (r *reader) resolve(form string, at source.Pos) string {
	switch form {
	case "workspaceFolder":
		return r.workspace
	case "workspaceFolderBasename":
		return filepath.Base(r.workspace)
	case "pathSeparator", "/":
		return string(filepath.Separator)
	case "userHome":
		home, err := os.UserHomeDir()
		if err != nil {
			r.faults.Addf(at, "${userHome} has no value: %v", err)
		}
		return home
	}
	if id, isInput := strings.CutPrefix(form, "input:"); isInput {
		return r.input(id, at)
	}
	match := variable().FindStringSubmatch(form)
	if match == nil || strings.Contains(form, "${") {
		r.faults.Addf(at, "this form of ${…} is not supported; use ${NAME}, ${NAME:-default}, ${env:NAME} or ${input:ID}")
		return ""
	}
	name, hasDefault, fallback := match[1], match[2] != "", match[3]
	value, isSet := os.LookupEnv(name)
	switch {
	case !isSet && !hasDefault:
		r.faults.Addf(at, "the environment variable %s is not set", name)
	case !isSet:
		return fallback
	}
	r.server.Variables[name] = value
	return value
}

// input stands in for VS Code's prompt. An input of the type "command" is never run.
func (r *reader) input(id string, at source.Pos) string {
	name := "TOOLPROBE_INPUT_" + strings.ToUpper(notInName().ReplaceAllString(id, "_"))
	value, isSet := os.LookupEnv(name)
	for _, declared := range r.inputs.Each {
		if declared.Get("id").Str() != id {
			continue
		}
		if fallback := declared.Get("default"); !isSet && fallback.Is(source.String) {
			value, isSet = fallback.Text, true
		}
		if isPassword, _ := declared.Get("password").Boolean(); isPassword {
			r.server.Variables["password "+id] = value // That name marks a credential.
		}
	}
	if !isSet {
		r.faults.Addf(at, "${input:%s} has no value; set the environment variable %s", id, name)
	}
	r.server.Variables[name] = value
	return value
}
