"""Where the engine's CPU work runs."""

from collections.abc import Callable
from typing import Protocol, TypeVar, TypeVarTuple

Result = TypeVar("Result")
Arguments = TypeVarTuple("Arguments")


class Runner(Protocol):
    async def run(self, job: Callable[[*Arguments], Result], *arguments: *Arguments) -> Result:
        """Run a job: a module-level function of `engine` whose arguments and result are plain values.

        An `EngineError` that the job raises reaches the caller as it is.
        """


class InlineRunner:
    """Runs jobs in the caller's own thread, which suits a command that does one thing at a time."""

    async def run(self, job: Callable[[*Arguments], Result], *arguments: *Arguments) -> Result:
        return job(*arguments)
