"""An MCP server whose tools are written with pydantic. docs/code-first.md shows how to gate it."""

from typing import Annotated

from mcp.server import MCPServer
from pydantic import BaseModel, Field


class Train(BaseModel):
    origin: str
    destination: str
    departs: str
    free: int


class Answer(BaseModel):
    departures: list[str]


TIMETABLE = [
    Train(origin="Oslo", destination="Bergen", departs="08:25", free=4),
    Train(origin="Oslo", destination="Bergen", departs="12:03", free=31),
]

server = MCPServer("trains")


@server.tool()
def find_train(
    origin: Annotated[str, Field(description="The station to leave from.")],
    destination: Annotated[str, Field(description="The station to arrive at.")],
    seats: Annotated[int, Field(ge=1, le=9, description="How many seats must be free.")] = 1,
) -> Answer:
    """Find today's trains between two stations."""
    trains = [t for t in TIMETABLE if t.origin == origin and t.destination == destination and t.free >= seats]
    return Answer(departures=[t.departs for t in trains])


if __name__ == "__main__":
    server.run()
