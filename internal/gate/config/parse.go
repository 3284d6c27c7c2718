package config

import (
	"slices"
	"strings"
	"time"

	"github.com/toolprobe/toolprobe/internal/syntax/source"
	"github.com/toolprobe/toolprobe/internal/syntax/spell"
	"github.com/toolprobe/toolprobe/internal/tool/provider"
)

// A File is a configuration with its place on disk, where it need not exist yet.
type File struct {
	Config
	Path    string
	content []byte
}

// Parse reads a configuration. Anything that it does not know is an error,
// since a slip here would switch a check off or on in silence.
func Parse(path string, content []byte, codes []string) (*File, error) {
	f := &File{Path: path, content: content}
	root, err := source.ParseOptional(path, content)
	if root == nil && err == nil {
		return f, nil
	}
	if err != nil {
		return nil, err
	}
	p := parser{path: path, codes: codes}
	p.keys(root, "$schema", "config", "targets", "rules", "accepted")
	if version := root.Get("config"); version != nil {
		f.Version = p.oneOf(version, "version", Version)
	}
	for _, target := range p.ofKind(root.Get("targets"), source.List).Each {
		f.Targets = append(f.Targets, p.oneOf(target, "target", append(provider.TargetNames(), "all")...))
	}
	f.Rules = map[string]string{}
	for _, rule := range p.ofKind(root.Get("rules"), source.Mapping).Each {
		p.code(rule.Key, rule.KeyPos)
		f.Rules[rule.Key] = p.oneOf(rule, "severity", Levels()...)
	}
	for _, entry := range p.ofKind(root.Get("accepted"), source.List).Each {
		f.Accepted = append(f.Accepted, p.entry(entry))
	}
	return f, p.err
}

type parser struct {
	path  string
	codes []string
	err   error
}

func (p *parser) fail(at source.Pos, format string, args ...any) {
	if p.err == nil {
		p.err = source.Errorf(p.path, at, format, args...)
	}
}

func (p *parser) ofKind(n *source.Node, kind source.Kind) *source.Node {
	if !n.Absent() && n.Kind != kind {
		p.fail(n.Pos, "expected %s, not %s", kind, n.Kind)
		return nil
	}
	return n
}

func (p *parser) keys(n *source.Node, known ...string) {
	for _, member := range p.ofKind(n, source.Mapping).Each {
		if !slices.Contains(known, member.Key) && !strings.HasPrefix(member.Key, "x-") {
			p.fail(member.KeyPos, "unknown key %s%s", spell.Quote(member.Key), hintOrList(member.Key, known))
		}
	}
}

func hintOrList(word string, known []string) string {
	if hint := spell.Hint(word, known); hint != "" {
		return hint
	}
	return "; expected " + strings.Join(known, ", ")
}

func (p *parser) oneOf(n *source.Node, what string, allowed ...string) string {
	if !slices.Contains(allowed, n.Str()) {
		p.fail(n.Pos, "unknown %s %s%s", what, spell.Quote(n.Text), hintOrList(n.Text, allowed))
	}
	return n.Str()
}

func (p *parser) code(code string, at source.Pos) {
	if !slices.Contains(p.codes, code) {
		p.fail(at, "unknown rule %s%s ('toolprobe rules' lists them)", spell.Quote(code), spell.Hint(code, p.codes))
	}
}

func (p *parser) entry(n *source.Node) Entry {
	p.keys(n, "code", "path", "message", "file", "command", "fingerprint", "reason", "expires")
	text := func(key string) string { return p.ofKind(n.Get(key), source.String).Str() }
	for _, key := range []string{"code", "fingerprint", "reason"} {
		if strings.TrimSpace(text(key)) == "" {
			p.fail(n.PlaceOf(key).Pos, "an accepted finding needs a %s; let --accept write the entry", key)
		}
	}
	e := Entry{text("code"), text("path"), text("message"), text("file"), text("command"), text("fingerprint"), text("reason"), text("expires"), int(n.Pos.Line)}
	p.code(e.Code, n.PlaceOf("code").Pos)
	if _, err := time.Parse(time.DateOnly, e.Expires); err != nil && e.Expires != "" {
		p.fail(n.PlaceOf("expires").Pos, "expires must be a date such as 2030-01-31")
	}
	return e
}
