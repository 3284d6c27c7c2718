"""What the generated mock is built on."""

import copy
import threading
from typing import Any, NamedTuple

from typing_extensions import Self

from ._contract import SPECS
from ._spec import ArgsT, MockError, Result, ResultT, Spec, ToolError, find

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

    # Unlike __init__, this runs for a subclass that does not call it.
    def __new__(cls, *_args: object, **_kwargs: object) -> Self:
        mock = super().__new__(cls)
        mock.calls, mock._failures = [], []
        return mock

    def fail_next(self, tool: str, name: str) -> None:
        """Make the next call of tool play its mock error of that name."""
        errors = {error.name: error for error in find(SPECS, tool).mock_errors}
        if name not in errors:
            raise ValueError(f"tool {tool!r} has no mock error {name!r}; it has {list(errors)}")
        with _lock:
            self._failures.append(errors[name])

    def _play(self, spec: Spec[ArgsT, ResultT], args: ArgsT) -> ResultT:
        with _lock:
            self.calls.append(MockCall(spec.name, copy.deepcopy(args)))
            for failure in self._failures:
                if failure.tool == spec.name:
                    self._failures.remove(failure)
                    raise ToolError(failure.response)
        if spec.mock_success is None and spec.output is not None:
            raise LookupError(f"no value was found that fits the output schema of {spec.name}; give it a mock_success")
        return spec.read_result(Result(spec.mock_success or ""))
