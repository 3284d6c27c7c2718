"""Connects the tools to Pydantic AI."""

from contextvars import ContextVar
from typing import Any

from pydantic_ai import ModelRetry, RunContext, Tool
from pydantic_ai.exceptions import ToolFailed
from pydantic_core import SchemaValidator, core_schema

from ._contract import SPECS
from ._dispatch import dispatch
from ._problems import ValidationError
from ._spec import Spec
from ._tools import Handler

context: ContextVar[RunContext[Any]] = ContextVar("context")
"""Inside a handler, context.get() is the SDK's context of the run."""


def create_tools(handler: Handler) -> list[Tool[Any]]:
    """Return the tools for Agent(tools=...). A refused call counts against the agent's retries."""
    return [_tool(handler, spec) for spec in SPECS.values()]


def _tool(handler: Handler, spec: Spec[Any, Any]) -> Tool[Any]:
    async def invoke(run: RunContext[Any], /, **args: object) -> object:
        token = context.set(run)
        try:
            result = await dispatch(handler, spec.name, args)
        finally:
            context.reset(token)
        # An invalid result has such a cause too, but the model is not told of it, and cannot mend it.
        if isinstance(result.cause, ValidationError) and result.content == str(result.cause):
            raise ModelRetry(result.content)
        if result.is_error:
            raise ToolFailed(result.content)
        return result.content

    definition = spec.definition()
    description, schema = definition.get("description"), definition["inputSchema"]
    tool: Tool[Any] = Tool.from_schema(invoke, spec.name, description, schema, takes_ctx=True)
    # The SDK unpacks the arguments, so any but an object would end the run.
    tool.function_schema.validator = SchemaValidator(core_schema.dict_schema())
    tool.strict = spec.is_strict
    return tool
