import asyncio
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest
from lists import mcp_adapter as lists_adapter
from mcp import ClientSession, StdioServerParameters
from mcp.client.stdio import stdio_client
from trains import INSTRUCTIONS, ToolError, definitions, mcp_adapter

SERVERS = ["server.py", *(["fast_server.py"] if find_spec("fastmcp") else [])]


@pytest.mark.parametrize("script", SERVERS)
def test_a_session(script: str) -> None:
    async def talk() -> None:
        program = StdioServerParameters(command=sys.executable, args=[script])
        async with stdio_client(program) as (read, write), ClientSession(read, write) as session:
            assert (await session.initialize()).instructions == INSTRUCTIONS
            listed = (await session.list_tools()).tools[0].model_dump(by_alias=True, exclude_none=True)
            assert {key: listed[key] for key in definitions()[0]} == definitions()[0]

            client = mcp_adapter.create_client(session)
            found = await client.find_train({"to": "Oslo", "seats": 2, "near": (1, 2)})
            assert found == {"train": {"id": "SS", "kind": "local", "platform": None}}
            assert await client.notify({"email": "a"}) == "told email"
            assert await client.list_stations({}) == {"names": ["Oslo", "Ås"]}
            with pytest.raises(ToolError, match=r"^no train goes to Atlantis$"):
                await client.find_train({"to": "Atlantis"})
            with pytest.raises(ToolError, match=r"^find_train failed because of an internal error$"):
                await client.find_train({"to": "Crash"})
            refused = (await session.call_tool("notify", {})).model_dump(by_alias=True)
            assert refused["isError"]
            assert refused["content"][0]["text"] == "invalid arguments for notify:\n- (top level): needs email or phone"

    asyncio.run(talk())


@pytest.mark.parametrize("script", SERVERS)
def test_a_result_that_is_no_object_travels_as_text(script: str) -> None:
    source = Path(script).read_text().replace("from handlers import handler", "import lists; handler = lists.Mock()")

    async def talk() -> None:
        program = StdioServerParameters(command=sys.executable, args=["-c", source.replace("trains", "lists")])
        async with stdio_client(program) as (read, write), ClientSession(read, write) as session:
            await session.initialize()
            assert await lists_adapter.create_client(session).stations({}) == ["Oslo"]

    asyncio.run(talk())
