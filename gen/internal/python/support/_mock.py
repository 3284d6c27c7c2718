"""What the generated mock is built on."""

import asyncio
import copy
import threading
from collections import Counter
from collections.abc import Awaitable
from typing import Any, NamedTuple

from typing_extensions import Self

from ._contract import SPECS
from ._spec import ArgsT, MockCase, MockError, Result, ResultT, Spec, find

_lock = threading.Lock()


class MockCall(NamedTuple):
    """A call that a Mock has received."""

    tool: str
    args: Any


def mock_errors() -> list[MockError]:
    """List the contract's mock errors, with the recovery that each expects."""
    return [error for spec in SPECS.values() for error in spec.mock_errors]


class BaseMock:
    calls: list[MockCall]
    """The calls so far, in order."""
    _failures: list[MockError]
    _played: Counter[MockCase]

    # Unlike __init__, this runs for a subclass that does not call it.
    def __new__(cls, *_args: object, **_kwargs: object) -> Self:
        mock = super().__new__(cls)
        mock.calls, mock._failures, mock._played = [], [], Counter()
        return mock

    def fail_next(self, tool: str, name: str) -> None:
        """Make the next call of tool play its mock error of that name."""
        errors = {error.name: error for error in find(SPECS, tool).mock_errors}
        if name not in errors:
            raise ValueError(f"tool {tool!r} has no mock error {name!r}; it has {list(errors)}")
        with _lock:
            self._failures.append(errors[name])

    def _play(self, spec: Spec[ArgsT, ResultT], args: ArgsT) -> ResultT | Awaitable[ResultT]:
        with _lock:
            self.calls.append(MockCall(spec.name, copy.deepcopy(args)))
            case = self._choose(spec, args)
        return _answer_late(spec, case) if case.delay_ms else _answer(spec, case)

    def _choose(self, spec: Spec[Any, Any], args: object) -> MockCase:
        for failure in self._failures:
            if failure.tool == spec.name:
                self._failures.remove(failure)
                return MockCase(answer=failure.response, is_error=True)
        for case in spec.mock_cases:
            if self._played[case] != case.times and case.fits(args):
                self._played[case] += 1
                return case
        return MockCase()


def _answer(spec: Spec[Any, ResultT], case: MockCase) -> ResultT:
    answer = spec.mock_success if case.answer is None else case.answer
    if answer is None and spec.output is not None:
        raise LookupError(f"no value was found that fits the output schema of {spec.name}; give it a mock_success")
    return spec.read_result(Result(answer or "", is_error=case.is_error))


# A caller that gives up can cancel this, but not a thread that sleeps.
async def _answer_late(spec: Spec[Any, ResultT], case: MockCase) -> ResultT:
    await asyncio.sleep(case.delay_ms / 1000)
    return _answer(spec, case)
