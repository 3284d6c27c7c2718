// Package mcpconfig reads one server from the configuration file of an MCP client.
//
// Such a file holds secrets, so an error gives places and keys, and never a value.
// Only the named entry is looked at, and nothing is started.
package mcpconfig

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/toolprobe/toolprobe/internal/live/client"
	"github.com/toolprobe/toolprobe/internal/syntax/source"
	"github.com/toolprobe/toolprobe/internal/syntax/spell"
	"github.com/toolprobe/toolprobe/schema/diag"
)

// maxCommentedBytes bounds a file that is not strict JSON, since its parser has no limit on nesting.
const maxCommentedBytes = 256 << 10

// Read returns the server of that name, with its variables filled in. The warnings name the fields that were not used.
func Read(file, name string) (server client.Server, warnings []string, err error) {
	root, err := parse(file)
	if err != nil {
		return server, nil, err
	}
	here, err := os.Getwd()
	if err != nil {
		return server, nil, err
	}
	entry, err := entryNamed(file, entriesOf(root, here), name)
	if err != nil {
		return server, nil, err
	}
	r := reader{
		faults: source.Faults{File: file}, inputs: holderOf(root).Get("inputs"), workspace: workspaceOf(file, here),
		isLiteral: filepath.Base(file) == "claude_desktop_config.json",
		isCursors: filepath.Base(filepath.Dir(within(here, file))) == ".cursor",
		server: client.Server{
			Env: map[string]string{}, Headers: http.Header{}, Variables: map[string]string{}, IsConfigured: true,
		},
	}
	r.read(entry)
	return r.server, r.warnings, r.faults.Err()
}

// holderOf returns what has "servers" and "inputs". In VS Code's settings.json, that is under "mcp".
func holderOf(root *source.Node) *source.Node {
	if settings := root.Get("mcp"); settings.Get("servers") != nil {
		return settings
	}
	return root
}

func entryNamed(file string, entries map[string]*source.Node, name string) (*source.Node, error) {
	known := slices.Sorted(maps.Keys(entries))
	switch {
	case len(known) == 0:
		return nil, source.Errorf(file, source.Pos{}, "no servers are under 'mcpServers' or 'servers'")
	case name == "":
		return nil, source.Errorf(file, source.Pos{}, "name one of its servers with --server: %s",
			spell.QuoteAll(known))
	case entries[name] == nil:
		return nil, source.Errorf(file, source.Pos{}, "no server is named %s; it has %s",
			spell.Quote(name), spell.QuoteAll(known))
	}
	return entries[name], nil
}

func parse(file string) (*source.Node, error) {
	data, err := source.ReadFile(file)
	if err != nil {
		return nil, err
	}
	text, err := source.Text(file, data)
	if err != nil {
		return nil, err
	}
	root, err := source.ParseJSON(file, text)
	if err == nil {
		return root, nil
	}
	switch start := strings.TrimSpace(text); {
	case start == "":
		return nil, source.Errorf(file, source.Pos{}, "the file is empty")
	case strings.HasPrefix(start, "```"):
		return nil, source.Errorf(file, source.Pos{}, "the file starts with a Markdown code fence; remove the lines with ```")
	}
	// Both parsers quote what they cannot read, so only the place is kept.
	if fault, ok := errors.AsType[*diag.Error](err); ok && len(text) > maxCommentedBytes {
		cause := fmt.Sprintf("not strict JSON within the limits, which a file of more than %d KiB must be",
			maxCommentedBytes>>10)
		return nil, &diag.Error{Position: fault.Position, Cause: cause}
	}
	// Comments turn into spaces, so lines stay. The library wants a line break after the last one.
	strict, err := hujson.Standardize([]byte(text + "\n"))
	if err != nil {
		var at source.Pos
		_, _ = fmt.Sscanf(err.Error(), "hujson: line %d, column %d", &at.Line, &at.Column)
		return nil, source.Errorf(file, at, "invalid JSON; the text is not shown, since it may be a secret")
	}
	return source.ParseJSON(file, string(strict))
}

// entriesOf returns the servers by name. In ~/.claude.json, those of the nearest project hide the user's.
func entriesOf(root *source.Node, here string) map[string]*source.Node {
	var lists []*source.Node
	for folder, last := here, ""; folder != last; folder, last = filepath.Dir(folder), folder {
		projects := root.Get("projects")
		if project := cmp.Or(projects.Get(folder), projects.Get(filepath.ToSlash(folder))); project != nil {
			lists = append(lists, project.Get("mcpServers"))
			break
		}
	}
	entries := map[string]*source.Node{}
	for _, list := range append(lists, root.Get("mcpServers"), holderOf(root).Get("servers")) {
		if !list.Is(source.Mapping) {
			continue
		}
		for _, entry := range list.Each {
			entries[entry.Key] = cmp.Or(entries[entry.Key], entry)
		}
	}
	return entries
}

// workspaceOf returns the project that a file belongs to. A user's own file serves the current folder.
func workspaceOf(file, here string) string {
	folder := filepath.Dir(within(here, file))
	home, _ := os.UserHomeDir()
	switch name := filepath.Base(folder); {
	case filepath.Base(file) == ".mcp.json":
		return folder
	case (name == ".vscode" || name == ".cursor") && filepath.Dir(folder) != filepath.Clean(home):
		return filepath.Dir(folder)
	}
	return here
}

func within(folder, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(folder, path)
}
