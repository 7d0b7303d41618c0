"""Plays a batch's jobs on Dask workers. `docs/benchmarks/cluster.md` says how to start them."""

from contextlib import AbstractAsyncContextManager
from importlib.metadata import PackageNotFoundError

from paircoder.benchmarks.attempts import Attempt
from toolchains import SetupError
from toolchains.installing import Software, install_command

SOFTWARE = Software(modules=("distributed",), extras=("dask",))


def connect(address: str) -> AbstractAsyncContextManager[Attempt]:
    if not SOFTWARE.present():
        raise SetupError(f"A scheduler needs Dask. Run: {install_command('dask')}")
    try:
        from sessions.batches.cluster.coordinator import coordinating
    except PackageNotFoundError:  # `python app.py` runs without it, but workers compare versions
        raise SetupError("A scheduler needs PairCoder installed. Run: pip install -e .") from None
    return coordinating(address)
