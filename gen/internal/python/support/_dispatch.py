"""From a model's call to a handler, and back."""

import asyncio
import inspect
import logging
from collections.abc import Awaitable
from typing import Any

from ._contract import SPECS
from ._problems import ValidationError
from ._spec import Definition, Result, Spec, ToolError, find
from ._tools import Handler
from ._values import encodable

_logger = logging.getLogger(__name__.rpartition(".")[0])


def definitions() -> list[Definition]:
    """Return the tools as a model is told of them, in a copy that the caller may change."""
    return [spec.definition() for spec in SPECS.values()]


async def dispatch(handler: Handler, name: str, args: object = None) -> Result:
    """Validate a call, run it and validate its result. A failure is a Result too.

    args is JSON text, or the value that it holds. A plain method runs in a worker thread.
    """
    method = getattr(handler, SPECS[name].method, None) if name in SPECS else None
    if method is None or inspect.iscoroutinefunction(method):
        started = _start(handler, name, args)
    else:
        started = await asyncio.to_thread(_start, handler, name, args)
    return started if isinstance(started, Result) else await _finish(SPECS[name], started)


def dispatch_sync(handler: Handler, name: str, args: object = None) -> Result:
    """Dispatch in a program without an event loop. An async method gets a loop of its own."""
    started = _start(handler, name, args)
    if isinstance(started, Result):
        return started
    try:
        return asyncio.run(_finish(SPECS[name], started))
    except RuntimeError as error:  # A loop is running after all.
        return _failure(name, error)


def _start(handler: Handler, name: str, given: object) -> Result | Awaitable[object]:
    try:
        spec = find(SPECS, name)
        args = spec.read_args(given)
    except ValidationError as error:
        return Result(str(error), is_error=True, cause=error)
    except Exception as error:  # noqa: BLE001
        return _failure(name, error)
    try:
        answer: object = getattr(handler, spec.method)(args)
        return answer if inspect.isawaitable(answer) else spec.result_of(answer)
    except Exception as error:  # noqa: BLE001
        return _failure(name, error)


async def _finish(spec: Spec[Any, Any], answer: Awaitable[object]) -> Result:
    try:
        return spec.result_of(await answer)
    except Exception as error:  # noqa: BLE001
        return _failure(spec.name, error)


def _failure(name: str, cause: Exception) -> Result:
    if isinstance(cause, ToolError):
        return Result(encodable(str(cause)), is_error=True, cause=cause)
    _logger.error("%s failed", name, exc_info=cause)
    return Result(f"{name} failed because of an internal error", is_error=True, cause=cause)
