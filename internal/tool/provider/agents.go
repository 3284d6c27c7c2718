package provider

import (
	"cmp"
	"slices"
	"strings"

	"github.com/toolprobe/toolprobe/internal/syntax/source"
	"github.com/toolprobe/toolprobe/internal/syntax/spell"
	"github.com/toolprobe/toolprobe/internal/tool/facts"
	"github.com/toolprobe/toolprobe/internal/tool/leftover"
	"github.com/toolprobe/toolprobe/internal/tool/model"
	"github.com/toolprobe/toolprobe/internal/tool/openapi"
)

// A Bedrock agent has its tools in action groups, each with functions or an OpenAPI description (botocore's
// AgentActionGroup). CloudFormation's AWS::Bedrock::Agent has the same fields, each with a capital letter.

// description reads an OpenAPI description that stands at path. namespace is the name of its action group, or nil.
func (r *listReader) description(root *source.Node, path facts.Path, namespace *source.Node) *openapi.Fault {
	read, fault := r.descriptions.Read(root)
	if fault != nil {
		return fault
	}
	r.Format = openapi.Format // It holds all that an agent's functions do.
	for _, d := range read.Definitions {
		d.Index, d.Namespace = d.Index+r.entries, namespace.Str()
		d.Parts = append(d.Parts, namespaceParts(namespace)...)
		r.Definitions = append(r.Definitions, d)
	}
	for _, skipped := range read.Skipped {
		skipped.Index += r.entries
		r.Skipped = append(r.Skipped, skipped)
	}
	r.entries += len(read.Definitions) + len(read.Skipped)
	for _, part := range read.Parts {
		part.Path = path.Then(part.Path...)
		r.Parts = append(r.Parts, part)
	}
	return nil
}

func isActionGroup(n *source.Node) bool {
	functions, description := either(n, "functionSchema", "FunctionSchema"), either(n, "apiSchema", "ApiSchema")
	return either(functions, "functions", "Functions") != nil || n.Get("Functions").Is(source.List) ||
		either(description, "payload", "Payload", "s3", "S3") != nil ||
		either(n, "parentActionGroupSignature", "parentActionSignature", "ParentActionGroupSignature") != nil
}

func (r *listReader) actionGroup(written *source.Node, path facts.Path) {
	group := uncapitalised(written)
	in := listContext{document: group, format: bedrockAgentFormat}
	if name := group.Get("actionGroupName"); name.Str() != "" {
		in.namespace, path = name, path.Name(name.Text)
	}
	r.Format = cmp.Or(r.Format, bedrockAgentFormat.Format)
	for _, member := range group.Each {
		switch {
		case member.Absent() || member == in.namespace:
		case member.Key == "functions":
			r.list(member, path, in)
		case member.Key == "functionSchema" && uncapitalised(member).Get("functions") != nil:
			schema := uncapitalised(member)
			r.list(schema.Get("functions"), path, in)
			isRead := func(inner *source.Node) bool { return inner.Key == "functions" }
			r.Parts = append(r.Parts, leftover.Members(schema, path, isRead)...)
		case member.Key == "apiSchema":
			r.apiSchema(member, path, in.namespace)
		case strings.HasPrefix(member.Key, "parentAction") && member.Kind == source.String:
			r.skipBuiltIn(member, member.Text)
		case member.Key == "functionSchema":
			r.Parts = append(r.Parts, leftover.Tools(member, path))
		default:
			r.other(member, path)
		}
	}
}

func (r *listReader) apiSchema(written *source.Node, path facts.Path, namespace *source.Node) {
	payload := uncapitalised(written).Get("payload")
	root, problem := payload, "is not written out in this file; name the description itself"
	if payload.Is(source.String) {
		var err error
		if root, err = source.Parse("payload", []byte(payload.Text)); err != nil {
			problem = "cannot be read: " + err.Error()
		} else {
			root.PlaceAt(payload.Pos)
			problem = "is no OpenAPI description"
		}
	}
	if openapi.Is(root) {
		fault := r.description(root, path.Key(written.Key), namespace)
		if fault == nil {
			return
		}
		problem = "cannot be read: " + fault.Reason
	}
	part := leftover.Tools(written, path)
	part.Why = problem
	r.Parts = append(r.Parts, part)
}

func isAgent(resource *source.Node) bool { return resource.Get("Type").Str() == "AWS::Bedrock::Agent" }

func isTemplate(root *source.Node) bool {
	resources := root.Get("Resources")
	return root.Get("ActionGroups") != nil ||
		(resources != nil && slices.ContainsFunc(resources.Items(), func(n source.Node) bool { return isAgent(&n) }))
}

// template reads the agents of a CloudFormation template, or the properties of one. The rest is infrastructure.
func (r *listReader) template(root *source.Node) {
	r.Format = bedrockAgentFormat.Format
	r.actionGroups(root.Get("ActionGroups"), nil)
	for _, resource := range root.Get("Resources").Each {
		path := facts.Path{}.Key("Resources").Name(resource.Key)
		if isAgent(resource) {
			r.actionGroups(resource.Get("Properties").Get("ActionGroups"), path)
		} else if strings.HasPrefix(resource.Get("Type").Str(), "AWS::Bedrock") && leftover.HoldsTools(resource) {
			r.Parts = append(r.Parts, leftover.Tools(resource, path[:1]))
		}
	}
}

func (r *listReader) actionGroups(groups *source.Node, holder facts.Path) {
	path := holder.Key("ActionGroups")
	for _, group := range groups.Each {
		if groups.Kind == source.List && (isActionGroup(group) || group.Get("ActionGroupName") != nil) {
			r.actionGroup(group, path)
			continue
		}
		r.Parts = append(r.Parts, model.Part{
			Kind: model.Unread, Path: path, Node: group, Name: "an entry of " + spell.Quote(groups.Key),
			Why: "is not written out as an action group, so no tool in it is read",
		})
	}
}

// uncapitalised returns a mapping with CloudFormation's keys as the API spells them.
func uncapitalised(n *source.Node) *source.Node {
	keys := map[string]string{}
	for _, key := range n.Keys() {
		if key != "" && key[0] >= 'A' && key[0] <= 'Z' {
			keys[key] = strings.ToLower(key[:1]) + key[1:]
		}
	}
	return respelt(n, keys)
}

func hasCapitalisedParameters(function *source.Node) bool {
	parameters := function.Get("Parameters")
	return parameters.Is(source.Mapping) && parameters.Len() > 0 && parameters.Items()[0].Get("Type") != nil
}

// uncapitalisedFunction leaves the names of the parameters as they are.
func uncapitalisedFunction(written *source.Node) *source.Node {
	if written.Get("Name") == nil || written.Get("name") != nil {
		return written
	}
	function := uncapitalised(written)
	parameters := function.Get("parameters")
	if !parameters.Is(source.Mapping) {
		return function
	}
	parameters.SetItems(slices.Clone(parameters.Items()))
	for _, parameter := range parameters.Each {
		*parameter = *uncapitalised(parameter)
	}
	return function
}
