"""Typed bindings for the tools of a contract.

Implement `Handler` and hand it to `dispatch`, or to one of the adapters beside this file.
`Client` and `AsyncClient` call tools that run elsewhere, and `Mock` stands in for them in tests.
"""

from ._client import AsyncCaller as AsyncCaller
from ._client import Caller as Caller
from ._contract import INSTRUCTIONS as INSTRUCTIONS
from ._dispatch import definitions as definitions
from ._dispatch import dispatch as dispatch
from ._dispatch import dispatch_sync as dispatch_sync
from ._mock import MockCall as MockCall
from ._mock import mock_errors as mock_errors
from ._problems import ValidationError as ValidationError
from ._spec import Definition as Definition
from ._spec import MockError as MockError
from ._spec import Result as Result
from ._spec import ToolError as ToolError
from ._tools import AsyncClient as AsyncClient
from ._tools import Client as Client
from ._tools import Handler as Handler
from ._tools import Mock as Mock
from ._tools import validate_args as validate_args
from ._types import *  # noqa: F403
