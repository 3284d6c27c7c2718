"""Connects the tools to the official MCP SDK, version 1 or 2."""

from contextvars import ContextVar
from typing import Any, Protocol

from mcp import types
from mcp.server.lowlevel import Server

from ._contract import INSTRUCTIONS
from ._dispatch import definitions, dispatch
from ._spec import Definition, Result
from ._tools import AsyncClient, Handler

context: ContextVar[Any] = ContextVar("context")
"""Inside a handler, context.get() is the SDK's context of the request."""

# Before this version of the protocol, only an object can be a structured result.
_ANY_RESULT_SINCE = "2026-07-28"


def register(server: Server[Any], handler: Handler) -> None:
    """Make these the tools of a low-level server. One without instructions gets the contract's."""
    server.instructions = server.instructions or INSTRUCTIONS or None
    offered = {definition["name"]: definition for definition in definitions()}

    async def list_tools(request: Any, _params: object = None) -> types.ListToolsResult:
        tools = [_for_protocol(definition, request) for definition in offered.values()]
        return types.ListToolsResult.model_validate({"tools": tools})

    async def call_tool(request: Any, params: types.CallToolRequestParams) -> types.CallToolResult:
        token = context.set(request)
        try:
            result = await dispatch(handler, params.name, params.arguments)
        finally:
            context.reset(token)
        reply = {"content": [{"type": "text", "text": result.content}], "isError": result.is_error}
        if not result.is_error and "outputSchema" in _for_protocol(offered[params.name], request):
            reply["structuredContent"] = result.structured
        return types.CallToolResult.model_validate(reply)

    sdk: Any = server  # Each version lacks what the other is called by.
    if hasattr(sdk, "add_request_handler"):
        sdk.add_request_handler("tools/list", types.PaginatedRequestParams, list_tools)
        sdk.add_request_handler("tools/call", types.CallToolRequestParams, call_tool)
        return

    async def list_tools_v1() -> list[types.Tool]:
        return (await list_tools(None)).tools

    async def call_tool_v1(name: str, args: dict[str, Any]) -> types.CallToolResult:
        return await call_tool(sdk.request_context, types.CallToolRequestParams(name=name, arguments=args))

    sdk.list_tools()(list_tools_v1)
    sdk.call_tool(validate_input=False)(call_tool_v1)


def _for_protocol(definition: Definition, request: object) -> dict[str, object]:
    """Leave out an output schema that the request's protocol cannot carry. The result is then only JSON text."""
    takes_any = getattr(request, "protocol_version", "") >= _ANY_RESULT_SINCE
    root_type = definition.get("outputSchema", {}).get("type", "null")
    fits = root_type == "object" or (takes_any and "null" not in root_type)  # The SDK never sends a null result.
    return {key: value for key, value in definition.items() if fits or key != "outputSchema"}


class Session(Protocol):
    """A connected ClientSession, or a Client of version 2."""

    async def call_tool(self, name: str, arguments: dict[str, Any], /) -> types.CallToolResult: ...


def create_client(session: Session) -> AsyncClient:
    """Return a typed client for the tools of a connected server."""

    async def call(name: str, args: dict[str, Any]) -> Result:
        reply = (await session.call_tool(name, args)).model_dump(by_alias=True)
        texts = [block["text"] for block in reply["content"] if block["type"] == "text"]
        return Result("\n".join(texts), reply["structuredContent"], reply["isError"])

    return AsyncClient(call)
