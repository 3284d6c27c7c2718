"""The agent SDKs with scripted models, and what only version 2 of the MCP SDK has."""

import asyncio
from typing import Any

import agents
import lists
import mcp
import pydantic_ai
import pytest
import strict
import trains
from agents.testing import ScriptedModel, assistant_message, function_call
from lists import mcp_adapter
from mcp.server.lowlevel import Server
from pydantic_ai.messages import ModelMessage, ModelResponse, TextPart, ToolCallPart
from pydantic_ai.models.function import AgentInfo, FunctionModel
from strict import openai_agents_adapter as strict_adapter
from trains import openai_agents_adapter, pydantic_ai_adapter

agents.set_tracing_disabled(True)

REFUSAL = "invalid arguments for notify:\n- (top level): needs email or phone"


def run_agent(tools: list[agents.Tool], *calls: str) -> list[object]:
    steps = [[function_call("notify", args, call_id=str(i))] for i, args in enumerate(calls)]
    agent = agents.Agent(name="guide", model=ScriptedModel([*steps, [assistant_message("Done.")]]), tools=tools)
    run = asyncio.run(agents.Runner.run(agent, "Tell me.", context="Ada"))
    return [item.output for item in run.new_items if isinstance(item, agents.ToolCallOutputItem)]


def test_openai_agents() -> None:
    class Greeter(trains.Mock):
        def notify(self, _: object) -> str:
            return f"told {openai_agents_adapter.context.get().context}"

    tools = openai_agents_adapter.create_tools(Greeter())
    assert run_agent(tools, "{}", '{"email":"a"}') == [REFUSAL, "told Ada"]


@pytest.mark.parametrize(("package", "adapter"), [(trains, openai_agents_adapter), (strict, strict_adapter)])
def test_openai_agents_offers_the_definitions(package: Any, adapter: Any) -> None:
    offered = [(tool.params_json_schema, tool.strict_json_schema) for tool in adapter.create_tools(package.Mock())]
    assert offered == [(definition["inputSchema"], package is strict) for definition in package.definitions()]


def test_openai_agents_in_strict_mode() -> None:
    mock = strict.Mock()
    run_agent(strict_adapter.create_tools(mock), '{"email":null,"phone":"1","price":null}')
    assert mock.calls == [("notify", {"phone": "1"})]


def test_pydantic_ai() -> None:
    class Greeter(trains.Mock):
        def notify(self, args: trains.NotifyArgs) -> str:
            if "phone" in args:
                raise trains.ToolError("the line is busy")
            if args.get("email") == "bug":
                trains.validate_args("notify", {})
            return f"told {pydantic_ai_adapter.context.get().deps}"

    calls = ["{}", '{"run":1,"self":2,"email":"a"}', "[1]", '{"phone":"1"}', '{"email":"bug"}', '{"email":"a"}']
    heard: list[tuple[str, Any]] = []

    def model(messages: list[ModelMessage], info: AgentInfo) -> ModelResponse:
        assert info.function_tools[0].parameters_json_schema == trains.definitions()[0]["inputSchema"]
        last: Any = messages[-1].parts[-1]
        heard.append((getattr(last, "outcome", ""), last.content))
        return ModelResponse([ToolCallPart("notify", calls.pop(0)) if calls else TextPart("Done.")])

    tools = pydantic_ai_adapter.create_tools(Greeter())
    pydantic_ai.Agent(FunctionModel(model), deps_type=str, tools=tools, retries=3).run_sync("Tell me.", deps="Ada")
    assert heard[1] == ("retried", REFUSAL)
    assert "/run: is unknown" in heard[2][1]
    assert heard[3][0] == "retried"
    assert heard[4:] == [
        ("failed", "the line is busy"),
        ("failed", "notify failed because of an internal error"),
        ("success", "told Ada"),
    ]


def test_the_newest_protocol_carries_any_result() -> None:
    class Teller(lists.Mock):
        def text(self, _: object) -> str:
            return str(mcp_adapter.context.get().method)

        def count(self, _: object) -> None:
            return None

    async def talk() -> None:
        server = Server("trains")
        mcp_adapter.register(server, Teller())
        async with mcp.Client(server) as client:
            assert (await client.call_tool("stations")).structured_content == ["Oslo"]
            assert await mcp_adapter.create_client(client).text({}) == "tools/call"
            assert await mcp_adapter.create_client(client).count({}) is None

    asyncio.run(talk())
