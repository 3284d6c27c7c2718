package compile

import (
	"github.com/toolprobe/toolprobe/internal/jsonschema/canon"
	"github.com/toolprobe/toolprobe/internal/syntax/source"
	"github.com/toolprobe/toolprobe/internal/tool/model"
	"github.com/toolprobe/toolprobe/schema"
)

func compileTriggers(tool *model.Tool, written *schema.Tool) {
	for i, text := range written.Triggers {
		trigger := model.Trigger{Source: &tool.Source.Get("triggers").Items()[i], Text: text}
		if written.TriggerArgs != nil && !written.TriggerArgs[i].IsZero() {
			trigger.Args = canon.ValueFor(nodeOf(written.TriggerArgs[i]), tool.Args()).(map[string]any)
		}
		tool.Triggers = append(tool.Triggers, trigger)
	}
}

// noCallTriggers finds the items of list that the parser has kept as texts.
func noCallTriggers(list *source.Node, texts []string) (triggers []model.Trigger) {
	for _, item := range list.Each {
		if len(triggers) < len(texts) && item.Str() == texts[len(triggers)] {
			triggers = append(triggers, model.Trigger{Source: item, Text: item.Text})
		}
	}
	return triggers
}
