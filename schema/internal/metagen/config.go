package main

import (
	"github.com/invopop/jsonschema"

	"github.com/toolprobe/toolprobe/compile/lint"
	"github.com/toolprobe/toolprobe/internal/gate/config"
	"github.com/toolprobe/toolprobe/internal/gate/rulebook"
	"github.com/toolprobe/toolprobe/internal/syntax/jsonvalue"
)

func configSchema() (*jsonschema.Schema, error) {
	reflector := jsonschema.Reflector{Anonymous: true, ExpandedStruct: true}
	// The library joins these two into the package's import path.
	if err := reflector.AddGoComments(schemaPackage, "../internal/gate/config"); err != nil {
		return nil, err
	}
	meta := reflector.Reflect(&config.Config{})
	meta.Properties.Value("config").Enum = []any{config.Version}
	meta.Properties.Value("targets").Items.Enum = jsonvalue.Strings(append(lint.Targets(), "all"))
	meta.Definitions["Level"] = &jsonschema.Schema{Enum: jsonvalue.Strings(config.Levels())}
	rules := meta.Properties.Value("rules")
	rules.Properties, rules.AdditionalProperties = jsonschema.NewProperties(), jsonschema.FalseSchema
	for _, rule := range rulebook.All() {
		rules.Properties.Set(rule.Code, &jsonschema.Schema{Ref: ref("Level").Ref, Description: rule.Summary})
	}
	entry := meta.Definitions["Entry"]
	entry.Properties.Value("code").Enum = jsonvalue.Strings(rulebook.Codes())
	entry.Properties.Value("expires").Pattern = `^\d{4}-\d\d-\d\d$`
	relax(meta)
	relax(entry)
	return meta, nil
}
