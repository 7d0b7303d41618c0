"""Stands in for a local model's process, without torch. It says that `$STAND_IN` is its server."""

import os
import time

from paircoder.providers.local.messages import Address, News, ServerRequest
from paircoder.runtime.child import Parent


def main():
    parent = Parent()
    order = ServerRequest.model_validate_json(parent.messages.get())
    address = Address(url=os.environ["STAND_IN"], model="served", key=order.key, sees=True)
    parent.tell(News(progress="Ready.", address=address))
    time.sleep(3600)
