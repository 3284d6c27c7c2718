"""Connects the tools to FastMCP."""

from typing import Any

from fastmcp import FastMCP
from fastmcp.exceptions import ToolError
from fastmcp.tools import Tool, ToolResult
from mcp.types import TextContent, ToolAnnotations

from ._contract import INSTRUCTIONS
from ._dispatch import definitions, dispatch
from ._tools import Handler


def register(server: FastMCP[Any], handler: Handler) -> None:
    """Add the tools to a server. One without instructions gets the contract's.

    Make the server with dereference_schemas=False, or it rewrites the schemas that have references.
    """
    server.instructions = server.instructions or INSTRUCTIONS or None

    class ContractTool(Tool):
        contract_name: str
        """The name in the contract, which a transform of the server may not keep."""

        async def run(self, arguments: dict[str, Any]) -> ToolResult:
            result = await dispatch(handler, self.contract_name, arguments)
            if result.is_error:
                raise ToolError(result.content)
            structured = result.structured if self.output_schema else None
            return ToolResult([TextContent(type="text", text=result.content)], structured)

    for definition in definitions():
        output, hints = definition.get("outputSchema", {}), definition.get("annotations")
        tool = ContractTool(
            name=definition["name"],
            contract_name=definition["name"],
            title=definition.get("title"),
            description=definition.get("description"),
            parameters=definition["inputSchema"],
            # Only an object can be FastMCP's structured result. Any other is sent as JSON text.
            output_schema=output if output.get("type") == "object" else None,
            annotations=ToolAnnotations.model_validate(hints) if hints else None,
        )
        server.add_tool(tool)
