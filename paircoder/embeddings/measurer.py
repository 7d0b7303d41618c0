"""Keeps the process that holds the models: starts it, replaces it, and ends it when idle."""

import queue
import threading
import time
from concurrent.futures import Future, wait

from paircoder.embeddings.messages import PngPair, Rating
from paircoder.embeddings.record import Metric, Similarity
from paircoder.runtime.child import Child

IDLE_SECONDS = 300.0
RETRY_SECONDS = 3600.0
_POLL_SECONDS = 0.05


class Measurer:
    """One thread sends the requests in turn, so a caller can cancel at any moment."""

    def __init__(self) -> None:
        self._waiting: queue.SimpleQueue[tuple[PngPair, Future[Similarity]]] = queue.SimpleQueue()
        self._lines: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        self._failed: dict[tuple[Metric, str], tuple[float, Similarity]] = {}
        self._child: Child | None = None
        self._started = threading.Lock()

    def measure(self, question: PngPair, cancel: threading.Event) -> Similarity | None:
        """None if cancelled. A download that has begun goes on, for the next caller."""
        if cancel.is_set():
            return None
        if self._started.acquire(blocking=False):
            threading.Thread(target=self._serve, name="learned metrics", daemon=True).start()
        result: Future[Similarity] = Future()
        self._waiting.put((question, result))
        while not wait([result], _POLL_SECONDS).done:
            if cancel.is_set():
                result.cancel()
                return None
        return result.result()

    def _serve(self) -> None:
        while True:
            try:
                question, result = self._waiting.get(timeout=IDLE_SECONDS if self._child else None)
            except queue.Empty:
                self._end_child()
                continue
            if result.set_running_or_notify_cancel():
                result.set_result(self._answer(question))

    def _answer(self, question: PngPair) -> Similarity:
        model = question.metric, question.model
        when, failure = self._failed.get(model, (0, None))
        if failure and time.monotonic() - when < RETRY_SECONDS:
            return failure
        try:
            answer = self._ask(question) or self._ask(question)  # again, in a new process
        except OSError as error:
            return question.unavailable(f"Its process could not be started: {error}")
        if not answer:
            reason = "Its process ended twice without an answer. Is there enough memory?"
            answer = Rating(similarity=question.unavailable(reason), lasting=True)
        if answer.lasting:
            self._failed[model] = time.monotonic(), answer.similarity
        return answer.similarity

    def _ask(self, question: PngPair) -> Rating | None:
        if not self._child:
            self._lines = queue.SimpleQueue()
            self._child = Child("paircoder.embeddings.worker", self._lines.put)
        self._child.tell(question)
        if line := self._lines.get():
            return Rating.model_validate_json(line)
        self._end_child()
        return None

    def _end_child(self) -> None:
        if self._child:
            self._child.end()
        self._child = None
