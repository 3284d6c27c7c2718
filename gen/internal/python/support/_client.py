"""What the generated clients are built on."""

from collections.abc import Awaitable, Callable
from typing import Any

from ._spec import ArgsT, Result, ResultT, Spec

Caller = Callable[[str, dict[str, Any]], Result]
"""Carries a tool's name and arguments to wherever the tools run."""
AsyncCaller = Callable[[str, dict[str, Any]], Awaitable[Result]]
"""A Caller that is awaited."""


def _to_send(spec: Spec[Any, Any], args: object) -> dict[str, Any]:
    return dict(spec.check_args(args))


class BaseClient:
    def __init__(self, call: Caller) -> None:
        self._caller = call

    def _call(self, spec: Spec[ArgsT, ResultT], args: ArgsT) -> ResultT:
        return spec.read_result(self._caller(spec.name, _to_send(spec, args)))


class BaseAsyncClient:
    def __init__(self, call: AsyncCaller) -> None:
        self._caller = call

    async def _call(self, spec: Spec[ArgsT, ResultT], args: ArgsT) -> ResultT:
        return spec.read_result(await self._caller(spec.name, _to_send(spec, args)))
