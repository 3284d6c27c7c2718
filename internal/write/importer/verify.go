package importer

import (
	"fmt"

	"github.com/toolprobe/toolprobe/compile"
	"github.com/toolprobe/toolprobe/internal/base/opaque"
	"github.com/toolprobe/toolprobe/internal/jsonschema/canon"
	"github.com/toolprobe/toolprobe/internal/jsonschema/subset"
	"github.com/toolprobe/toolprobe/internal/syntax/spell"
	"github.com/toolprobe/toolprobe/internal/tool/model"
)

// verify asks the engine whether each schema came through with its meaning. Only a proof passes in silence.
func (im *importer) verify(compiled *compile.Contract) error {
	now, last := opaque.Open(*compiled).AnnotatingFormats().ByName(), im.list.ByName()
	// Tools that share definitions would each have the engine go through all of them.
	alike := canon.Comparer{IgnoresNotes: true, IsSpare: isOwnKey}
	sharesReadSchemas := im.list.SharesComponents() && model.UnreadSchemas(im.list.Tools) == nil
	for _, tool := range im.written {
		if last[tool.Name] != tool.Tool || (sharesReadSchemas && isWrittenAlike(&alike, tool.Tool, now[tool.Name])) {
			continue
		}
		name := spell.Quote(tool.Name)
		switch result := compareTools(tool.Tool, now[tool.Name]); result.Status {
		case subset.Found:
			return fmt.Errorf("tool %s would change its meaning, so nothing was written; "+
				"if it uses YAML's << or an alias, write it out first", name)
		case subset.Unknown:
			im.warnf("tool %s may not mean what it does in %s, since %s", name, im.list.File, result.Doubt.Reason)
		case subset.Empty:
		}
	}
	return nil
}

// isWrittenAlike is a proof that needs no search.
func isWrittenAlike(alike *canon.Comparer, given, written *model.Tool) bool {
	if written == nil || written.Description != given.Description || !alike.Equal(given.Args(), written.Args()) {
		return false
	}
	output := given.Output()
	if output == nil || !fitsContract(output) {
		return true
	}
	typed := *output
	typed.Types = canon.Object
	return alike.Equal(&typed, written.Output())
}

// differs is a difference that needs no value to show it.
var differs = subset.Result{Status: subset.Found}

// compareTools looks for a difference between a tool and what was written of it.
func compareTools(given, written *model.Tool) subset.Result {
	if written == nil || (written.Description != given.Description && given.Description != "") {
		return differs
	}
	bans := banning(written.Forbidden)
	result := compareSchemas(canon.All(given.Args(), bans), written.Args())
	if result.Status != subset.Empty && written.RejectsUnknown { // The source need not know of that setting.
		result = compareSchemas(canon.All(given.Args(), bans), canon.All(written.Input().Root, bans))
	}
	if output := given.Output(); output != nil && fitsContract(output) {
		result = worse(result, compareSchemas(output, written.Output()))
	}
	return result
}

func compareSchemas(given, written *canon.Schema) subset.Result {
	// The engine finds no counterexample through a part that it cannot read.
	if written == nil || (hasUnread(written) && !hasUnread(given)) {
		return differs
	}
	var solver subset.Solver
	objects := &canon.Schema{Types: canon.Object}
	return worse(solver.Find(objects, given, canon.Not(written)), solver.Find(objects, written, canon.Not(given)))
}

func hasUnread(s *canon.Schema) bool {
	for _, part := range s.Reachable() {
		if part.Unread != nil {
			return true
		}
	}
	return false
}

func worse(a, b subset.Result) subset.Result {
	if a.Status == subset.Empty || b.Status == subset.Found {
		return b
	}
	return a
}

func banning(names []string) *canon.Schema {
	ban := canon.Anything()
	for _, name := range names {
		ban.Properties = append(ban.Properties, canon.Property{Name: name, Schema: canon.Nothing()})
	}
	return ban
}
