"""A local model's process: it fetches the weights, and then serves them."""

import os
from pathlib import Path

import psutil

from paircoder.providers.local.messages import News, ServerRequest
from paircoder.runtime.child import Parent, gist, leave
from toolchains import SetupError


def main() -> None:
    parent = Parent()
    order = ServerRequest.model_validate_json(parent.messages.get())
    # torch's threads wait for each other, so it crawls if one of them has to share its core.
    cores = psutil.cpu_count(logical=False) or 1
    os.environ.setdefault("OMP_NUM_THREADS", str(max(1, cores - 1)))
    os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")

    def progress(note: str) -> None:
        parent.tell(News(progress=note))

    progress(f"Starting {order.weights} on this machine…")
    try:
        from paircoder.providers.local.downloading import download

        folder = order.weights
        if not Path(folder).is_absolute():
            folder = download(order.weights, progress)
        progress("Loading it…")
        from paircoder.providers.local.serving import (
            serve,  # torch is slow to import, so not before
        )

        serve(folder, order.key, parent.tell)
    except SetupError as error:
        parent.tell(News(failure=str(error)))
    except Exception as error:
        parent.tell(News(failure=f"{order.weights} could not be loaded: {gist(error)}"))
    leave()
