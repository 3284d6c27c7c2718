"""Serves the handler over stdio, with FastMCP."""

from fastmcp import FastMCP
from handlers import handler
from trains import fastmcp_adapter

server = FastMCP("trains", dereference_schemas=False)
fastmcp_adapter.register(server, handler)
server.run(show_banner=False)
