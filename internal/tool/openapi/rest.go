package openapi

import (
	"slices"

	"github.com/toolprobe/toolprobe/internal/syntax/source"
	"github.com/toolprobe/toolprobe/internal/syntax/spell"
	"github.com/toolprobe/toolprobe/internal/tool/facts"
	"github.com/toolprobe/toolprobe/internal/tool/leftover"
	"github.com/toolprobe/toolprobe/internal/tool/model"
)

// The names and reasons of parts that several places may have.
const (
	credentials      = "credentials"
	noArguments      = "are no arguments"
	notCalledByModel = "are not called by a model"
)

// unmapped returns a part that is not worth naming unless it changes.
func unmapped(member *source.Node, holder facts.Path) model.Part {
	part := leftover.Field(member, holder)
	part.Kind = model.Unmapped
	return part
}

// accountForRest records all that stands outside the paths.
func (r *Reader) accountForRest() {
	for _, member := range r.root.Each {
		part := unmapped(member, nil)
		switch {
		case member.Absent() || member.Key == "paths":
			continue
		case member.Key == "components" && member.Kind == source.Mapping:
			r.accountForComponents(member)
			continue
		case member.Key == "webhooks" || member.Key == "x-webhooks":
			part.Plural, part.Why = "webhooks", notCalledByModel
		case member.Key == "security" && member.Len() > 0:
			part.Plural, part.Why = credentials, noArguments
		}
		r.result.Parts = append(r.result.Parts, part)
	}
	r.accountForOtherFiles()
}

func (r *Reader) accountForComponents(components *source.Node) {
	path := facts.Path{}.Key("components")
	for _, section := range components.Each {
		r.isRead[r.movedTo[section]] = true // Each of its components is a part.
		if r.movedTo[section].Kind != source.Mapping {
			r.result.Parts = append(r.result.Parts, unmapped(section, path))
		}
	}
	for section, component := range r.components {
		part := unmapped(component, path.Key(section))
		part.Node = r.movedTo[component]
		part.Name, part.IsRead = "the component "+part.Name, r.isRead[part.Node]
		r.result.Parts = append(r.result.Parts, part)
	}
}

// accountForOtherFiles records what references reach there, also those in the parts that are not read.
func (r *Reader) accountForOtherFiles() {
	parts := slices.Clone(r.result.Parts)
	for _, d := range r.result.Definitions {
		parts = append(parts, d.Parts...)
		parts = append(parts, leftover.InSchemas(d.Schemas())...)
	}
	for _, part := range parts {
		r.followAll(part.Node)
	}
	for i := 0; i < len(r.foreign); i++ { //nolint:intrange // The list grows.
		target := r.foreign[i]
		r.followAll(target.node)
		if _, isComponent := r.componentNames[target.node]; !isComponent {
			r.result.Parts = append(r.result.Parts, model.Part{
				Kind: model.Unmapped, Path: facts.Path{}.Key("files").Name(target.address), Node: target.node,
				Name: spell.Quote(target.address), IsRead: r.isRead[target.node],
			})
		}
	}
}

func (r *Reader) followAll(n *source.Node) {
	if n.Key == "$ref" && n.Kind == source.String {
		r.target(n)
	}
	for _, item := range n.Each {
		r.followAll(item)
	}
}
