package golang

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/toolprobe/toolprobe/gen/internal/typemodel"
	"github.com/toolprobe/toolprobe/internal/syntax/jsonvalue"
)

// toolScope is where the methods of Handler, Client and Mock are named.
const toolScope = "Handler"

// reservedNames are the exported identifiers that every package has.
var reservedNames = strings.Fields(`Caller Client Definition Definitions Dispatch Handler Mock MockCall MockError MockErrors
	NewClient Null Nullable Result Some ToolError ValidationError`)

// The ranks of the package's identifiers.
const (
	rankTool = iota
	rankDefinition
	rankNested
	rankConstant = 1 << 20
)

// names holds every identifier of a package.
type names struct {
	tools map[string]*toolNames
	types map[*typemodel.Type]*typeNames
}

type toolNames struct {
	method, constant *claim
	// args and result name aliases, where the tool's type is a definition.
	args, result *claim
}

type typeNames struct {
	*claim
	fields, getters, constants []*claim
	rest                       *claim
}

func assignNames(m *typemodel.Model, remembered memory) names {
	n := names{map[string]*toolNames{}, map[*typemodel.Type]*typeNames{}}
	methods := scope{reserved: []string{"Calls", "FailNext", "Error", "Mock"}}
	for _, tool := range m.Tools {
		n.tools[tool.Name] = &toolNames{method: methods.claim(exported(camel(tool.Name)), tool.Name, 0)}
	}
	methods.settle(remembered[toolScope])

	// Types come first, because a constant is remembered by the name of its type.
	top := scope{reserved: reservedNames}
	for _, tool := range m.Tools {
		named := n.tools[tool.Name]
		named.constant = top.claim("Tool"+named.method.name, constantOwner("<nil>", strconv.Quote(tool.Name)), rankTool)
		named.args = n.claimAlias(&top, tool.ArgsType, typemodel.Origin{Tool: tool.Name, Side: typemodel.Args})
		named.result = n.claimAlias(&top, tool.ResultType.Type, typemodel.Origin{Tool: tool.Name, Side: typemodel.Result})
	}
	for _, t := range m.Declared {
		n.types[t] = &typeNames{claim: n.claimType(&top, t.Origin)}
	}
	top.settle(remembered[""])

	constants := scope{reserved: slices.Clone(reservedNames)}
	for _, c := range top.claims {
		constants.reserved = append(constants.reserved, c.name)
	}
	for _, t := range m.Declared {
		n.types[t].claimMembers(t, &constants, remembered)
	}
	constants.settle(remembered[""])
	return n
}

func (n names) claimAlias(top *scope, t *typemodel.Type, origin typemodel.Origin) *claim {
	if t == nil || t.Origin.Definition == "" {
		return nil
	}
	return n.claimType(top, origin)
}

func (n names) claimType(top *scope, origin typemodel.Origin) *claim {
	wanted, rank := exported(camel(origin.Definition)), rankDefinition
	if slices.Contains(reservedNames, wanted) {
		wanted += "Def"
	}
	if origin.Definition == "" {
		wanted, rank = n.tools[origin.Tool].method.name, rankTool
		if origin.Side == typemodel.Result || origin.Path == nil {
			wanted += camel(string(origin.Side))
		}
	}
	if origin.Path != nil {
		rank = rankNested + len(origin.Path)
	}
	for _, step := range origin.Path {
		wanted += camel(step)
	}
	return top.claim(wanted, introduction(origin), rank)
}

// introduction opens a type's doc comment. It also identifies the type from one run to the next.
func introduction(origin typemodel.Origin) string {
	whole := "the " + map[typemodel.Side]string{typemodel.Args: "arguments", typemodel.Result: "result"}[origin.Side] + " of " + plain(origin.Tool)
	if origin.Definition != "" {
		if whole = "the definition " + plain(origin.Definition); origin.Tool != "" {
			whole += ", as " + plain(origin.Tool) + " has it"
		}
	}
	if origin.Path == nil {
		return "holds " + whole + "."
	}
	steps := make([]string, len(origin.Path))
	for i, step := range origin.Path {
		steps[i] = plain(step)
	}
	return "holds " + strings.Join(steps, ".") + " in " + whole + "."
}

// plain quotes a name unless it is one simple word, so that it stays on its line and gofmt leaves it alone.
func plain(name string) string {
	if name != "" && strings.IndexFunc(name, func(r rune) bool { return !isWordRune(r) && r != '_' && r != '-' }) < 0 {
		return name
	}
	return strings.NewReplacer("`", `\x60`, "'", `\x27`).Replace(strconv.Quote(name))
}

func (n *typeNames) claimMembers(t *typemodel.Type, constants *scope, remembered memory) {
	for _, value := range t.Values {
		text, isText := value.(string)
		if !isText {
			text = string(value.(json.Number))
		}
		n.constants = append(n.constants, constants.claim(n.name+camel(text), constantOwner(n.name, literal(value)), rankConstant))
	}
	members := scope{reserved: []string{"MarshalJSON", "UnmarshalJSON"}}
	getters := scope{reserved: slices.Clone(members.reserved)}
	for name, owner := range remembered[n.name] {
		if owner == getterOwner && slices.ContainsFunc(t.Fields, func(f typemodel.Field) bool {
			return f.Default != nil && remembered[n.name][strings.TrimPrefix(name, "Get")] == strconv.Quote(f.Name)
		}) {
			members.reserved = append(members.reserved, name)
		}
	}
	if t.Rest.Type != nil {
		n.rest = members.claim(map[bool]string{true: "Rest", false: "Extra"}[t.Kind == typemodel.Tuple], "", 1)
	}
	for _, field := range t.Fields {
		n.fields = append(n.fields, members.claim(exported(camel(field.Name)), strconv.Quote(field.Name), 0))
	}
	members.settle(remembered[n.name])
	for _, c := range members.claims {
		getters.reserved = append(getters.reserved, c.name)
	}
	for i, field := range t.Fields {
		n.getters = append(n.getters, getters.claim("Get"+n.fields[i].name, field.Name, 0))
	}
	getters.settle(nil)
}

// literal writes a string or a number as Go.
func literal(value any) string {
	if text, ok := value.(string); ok {
		return strconv.Quote(text)
	}
	return jsonvalue.String(value)
}
