package compile

import (
	"slices"
	"strings"

	"github.com/toolprobe/toolprobe/internal/jsonschema/canon"
	"github.com/toolprobe/toolprobe/internal/syntax/source"
	"github.com/toolprobe/toolprobe/internal/tool/facts"
	"github.com/toolprobe/toolprobe/internal/tool/leftover"
	"github.com/toolprobe/toolprobe/internal/tool/model"
	"github.com/toolprobe/toolprobe/internal/tool/provider"
)

// These account for what the parser of contracts passes over: unknown keys, and some malformed values.

func among(keys string) func(*source.Node) bool {
	known := strings.Fields(keys)
	return func(member *source.Node) bool { return slices.Contains(known, member.Key) }
}

// The parser refuses a malformed value under each of these keys.
var (
	isContractField = among("$schema contract tools")
	isToolField     = among(`name description args required_args forbidden_args
		triggers output_schema mock_success mock_errors`)
	isStrictMockField = among("name response expected_recovery_contains")
	isTriggerField    = among("text args")
)

func isMockField(member *source.Node) bool {
	return isStrictMockField(member) || (member.Key == "expected_recovery_any" && member.Kind == source.Mapping)
}

func isRecoveryField(member *source.Node) bool {
	return (member.Key == "contains" || member.Key == "calls") && isListOfTexts(member)
}

func isListOfTexts(n *source.Node) bool {
	isUnusable := func(item source.Node) bool { return strings.TrimSpace(item.Str()) == "" }
	return n.Kind == source.List && !slices.ContainsFunc(n.Items(), isUnusable)
}

// A malformed value under one of these is a fault of the case.
var isCaseField = among("when times delay_ms result error")

func isSetting(member *source.Node) bool {
	return (member.Key == "formats" || member.Key == "unknown_args") &&
		slices.Contains(model.Choices(member.Key), member.Str())
}

func isNoticeField(member *source.Node) bool {
	return (member.Key == "sunset" || member.Key == "replaced_by") && member.Kind == source.String
}

func contractParts(root *source.Node, shared *canon.Document) []model.Part {
	parts := leftover.Members(root, nil, func(member *source.Node) bool {
		switch member.Key {
		case "instructions":
			return member.Kind == source.String
		case "no_call_triggers":
			return isListOfTexts(member)
		}
		return isContractField(member) || isSetting(member) || (member.Key == "$defs" && member.Kind == source.Mapping)
	})
	if shared != nil && shared.Root.Source.Get("$defs").Is(source.Mapping) {
		parts = append(parts, leftover.InSchema(shared.Root.Source, facts.Path{}.Pointer)...)
	}
	return parts
}

// toolParts takes the argument schema that was read.
func toolParts(tool *model.Tool, input *source.Node) []model.Part {
	written := tool.Source
	parts := leftover.Members(written, nil, func(member *source.Node) bool {
		switch member.Key {
		case "title":
			return member.Kind == source.String
		case "unknown_args":
			return isSetting(member)
		case "annotations":
			return member.Kind == source.Mapping
		case "example_calls":
			return member.Kind == source.List && member.Len() == len(tool.ExampleCalls)
		case "mock_cases":
			return member.Kind == source.List
		case "deprecated":
			return member.Kind == source.Mapping || member.Flag() != nil
		}
		return isToolField(member) || member == input
	})
	parts = append(parts, provider.HintParts(written.Get("annotations"))...)
	parts = append(parts, leftover.Members(written.Get("deprecated"), facts.Path{}.Key("deprecated"), isNoticeField)...)
	for _, mock := range tool.MockErrors {
		const ways = "expected_recovery_any"
		path := facts.Path{}.Key("mock_errors").Name(mock.Name)
		parts = append(parts, leftover.Members(mock.Source, path, isMockField)...)
		parts = append(parts, leftover.Members(mock.Source.Get(ways), path.Key(ways), isRecoveryField)...)
	}
	for i, trigger := range tool.Triggers {
		parts = append(parts,
			leftover.Members(trigger.Source, facts.Path{}.Key("triggers").Index(i), isTriggerField)...)
	}
	for i, c := range tool.MockCases {
		parts = append(parts, leftover.Members(c.Source, facts.Path{}.Key("mock_cases").Index(i), isCaseField)...)
	}
	return append(parts, leftover.InSchemas(input, written.Get("output_schema"))...)
}
