"""Serves the handler over stdio, with the official SDK."""

import asyncio

from handlers import handler
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server
from trains import mcp_adapter


async def main() -> None:
    server = Server("trains")
    mcp_adapter.register(server, handler)
    async with stdio_server() as (read, write):
        await server.run(read, write, server.create_initialization_options())


asyncio.run(main())
