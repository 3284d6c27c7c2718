package python

import (
	"fmt"
	"slices"
	"strings"

	"github.com/toolprobe/toolprobe/gen/internal/naming"
	"github.com/toolprobe/toolprobe/gen/internal/prose"
	"github.com/toolprobe/toolprobe/gen/internal/typemodel"
)

const handlerClass = `class Handler(Protocol):
    """Implements the tools. Each method may be plain or async.

    A tool without an output schema returns text. To tell the model why a call failed, raise a ToolError.
    """
`

const clientClass = `class Client(BaseClient):
    """Calls tools that run elsewhere. A failed call raises a ToolError.

    It validates arguments, and tolerates new fields, enum values and union variants in results.
    """
`

const asyncClientClass = `class AsyncClient(BaseAsyncClient):
    """A Client whose calls are awaited."""
`

const mockClass = `class Mock(BaseMock):
    """A Handler that answers with the contract's mock_cases or mock_success, or with a value that fits.

    It records its calls. Subclass it to write only some of the tools.
    """
`

const validateArgs = `def validate_args(name: str, value: object) -> Mapping[str, object]:
    """Return value if it is a valid call of the named tool, or raise a ValidationError."""
    args: Mapping[str, object] = find(_contract.SPECS, name).check_args(value)
    return args
`

// toolsModule holds the classes that have a method for each tool.
func (e *emitter) toolsModule() string {
	handler, mock := []string{handlerClass}, []string{mockClass}
	client, asyncClient := []string{clientClass}, []string{asyncClientClass}
	var overloads []string
	for _, tool := range e.model.Tools {
		result, call := e.resultType(tool), "(_contract."+e.specName(tool)+", args)\n"
		eventual := result + " | Awaitable[" + result + "]"
		deprecation := e.toolDeprecation(tool)
		description := tool.Description
		if strings.TrimSpace(description) == "" {
			description = "Handle " + naming.Plain(tool.Name) + "."
		}
		calling := docstring(indent, "Call "+naming.Plain(tool.Name)+".", deprecation)
		handling := docstring(indent, description, deprecation)
		handler = append(handler, e.method(tool, "@abstractmethod\ndef", eventual, handling))
		client = append(client, e.method(tool, "def", result, calling+indent+"return self._call"+call))
		awaiting := calling + indent + "return await self._call" + call
		asyncClient = append(asyncClient, e.method(tool, "async def", result, awaiting))
		mock = append(mock, e.method(tool, "def", eventual, indent+"return self._play"+call))
		overloads = append(overloads, overload("Literal["+quote(tool.Name)+"]", e.argsType(tool)))
	}
	if overloads != nil {
		overloads = append(overloads, overload("str", "Mapping[str, object]"))
		// Past some number of overloads, mypy reports that it has not compared them all.
		overloads[0] = strings.Replace(overloads[0], "\n", "  # type: ignore[performance-limit, unused-ignore]\n", 1)
	}
	return sections("\n\n",
		`"""The handler, the clients and the mock, each with a method for each tool."""`+"\n\n"+e.toolsImports(),
		strings.Join(handler, "\n"), strings.Join(client, "\n"),
		strings.Join(asyncClient, "\n"), strings.Join(mock, "\n"),
		strings.Join(overloads, "")+validateArgs,
	)
}

func (e *emitter) toolsImports() string {
	const own = "from ._client import BaseAsyncClient, BaseClient\nfrom ._mock import BaseMock\nfrom ._spec import find\n"
	if len(e.model.Tools) == 0 {
		return "from collections.abc import Mapping\nfrom typing import Protocol\n\nfrom . import _contract\n" + own
	}
	typing := []string{"Literal", "Protocol", "overload"}
	if slices.ContainsFunc(e.model.Tools, func(tool typemodel.Tool) bool { return e.resultType(tool) == "Any" }) {
		typing = slices.Insert(typing, 0, "Any")
	}
	return "from abc import abstractmethod\nfrom collections.abc import Awaitable, Mapping\n" +
		importsFrom("typing", typing...) + "\nfrom . import _contract, _types\n" + own
}

// method takes its argument by position, so that an implementation may call it anything.
func (e *emitter) method(tool typemodel.Tool, opening, result, body string) string {
	name, parameters := e.names.tools[tool.Name].method.Name, "self, args: "+e.argsType(tool)+", /"
	if len(indent+name+parameters+result) > lineWidth-len("async def () -> :") {
		parameters = "\n" + indent + parameters + "\n"
	}
	return indented(indent, fmt.Sprintf("%s %s(%s) -> %s:\n%s", opening, name, parameters, result, body))
}

func overload(name, result string) string {
	return "@overload\ndef validate_args(name: " + name + ", value: object) -> " + result + ": ...\n"
}

func (e *emitter) argsType(tool typemodel.Tool) string {
	return e.rootType(typemodel.Use{Type: tool.ArgsType}, e.names.tools[tool.Name].args)
}

func (e *emitter) resultType(tool typemodel.Tool) string {
	if tool.ResultType.Type == nil {
		return "str"
	}
	return e.rootType(tool.ResultType, e.names.tools[tool.Name].result)
}

// rootType spells the type of a tool's arguments or result, outside the module of the types.
func (e *emitter) rootType(use typemodel.Use, alias *naming.Claim) string {
	claim := e.names.types[use.Type]
	switch {
	case alias != nil:
		return "_types." + alias.Name
	case claim == nil:
		return "Any"
	case use.Nullable:
		return "_types." + claim.Name + " | None"
	}
	return "_types." + claim.Name
}

func (e *emitter) toolDeprecation(tool typemodel.Tool) string {
	if tool.Deprecated == nil {
		return ""
	}
	successor := ""
	if named := e.names.tools[tool.Deprecated.ReplacedBy]; named != nil {
		successor = named.method.Name
	}
	return "Deprecated: " + prose.Removal(tool.Deprecated.Sunset, successor)
}
