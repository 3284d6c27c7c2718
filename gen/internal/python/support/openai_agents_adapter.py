"""Connects the tools to the OpenAI Agents SDK."""

from contextvars import ContextVar
from typing import Any

from agents import FunctionTool, Tool
from agents.tool_context import ToolContext

from ._contract import SPECS
from ._dispatch import dispatch
from ._spec import Spec
from ._tools import Handler

context: ContextVar[ToolContext[Any]] = ContextVar("context")
"""Inside a handler, context.get() is the SDK's context of the call."""


def create_tools(handler: Handler) -> list[Tool]:
    """Return the tools for Agent(tools=...)."""
    return [_tool(handler, spec) for spec in SPECS.values()]


def _tool(handler: Handler, spec: Spec[Any, Any]) -> FunctionTool:
    async def invoke(call: ToolContext[Any], args: str) -> str:
        token = context.set(call)
        try:
            return (await dispatch(handler, spec.name, args)).content
        finally:
            context.reset(token)

    definition = spec.definition()
    tool = FunctionTool(
        name=spec.name,
        description=definition.get("description", ""),
        params_json_schema=definition["inputSchema"],
        on_invoke_tool=invoke,
        strict_json_schema=False,
    )
    tool.strict_json_schema = spec.is_strict  # The constructor would rewrite a strict schema once more.
    return tool
