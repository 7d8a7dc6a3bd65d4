"""Calls run one at a time, since they share one connection and the names of its tables.

They run on the main thread: only there can a signal stop a BQL query.
"""

import signal
import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from queue import SimpleQueue
from typing import Any, TypeVar

T = TypeVar("T")
_SECONDS_BETWEEN_INTERRUPTS = 0.05
# The time limit of a BQL query listens for it. Windows has none.
_ALARM: int | None = getattr(signal, "SIGVTALRM", None)


class Worker:
    def __init__(self, interrupt: Callable[[], None], recover: Callable[[], None]) -> None:
        """`interrupt` is called from another thread, and `recover` after a job that it has hit."""
        self._interrupt, self._recover = interrupt, recover
        self._waiting: SimpleQueue[tuple[Future[Any], Callable[[], Any]] | None] = SimpleQueue()
        self._lock = threading.Lock()  # so that an interrupt cannot hit the next job
        self._running: Future[Any] | None = None
        self._interrupted = False

    def submit(self, task: Callable[[], T]) -> Future[T]:
        job: Future[T] = Future()
        self._waiting.put((job, task))
        return job

    def cancel(self, job: Future[Any]) -> None:
        """A job that still waits is dropped, and one that runs is interrupted."""
        if not job.cancel():
            threading.Thread(target=self._stop, args=[job], daemon=True).start()

    def finish(self) -> None:
        self._waiting.put(None)

    def work(self) -> None:
        """Run the jobs in their order, up to `finish`."""
        for job, task in iter(self._waiting.get, None):
            if _ALARM:  # outside a BQL query, it would end the process
                signal.signal(_ALARM, lambda *_: None)
            self._running = job
            if job.set_running_or_notify_cancel():
                try:
                    job.set_result(task())
                except Exception as error:
                    job.set_exception(error)
            with self._lock:
                interrupted, self._interrupted, self._running = self._interrupted, False, None
            if interrupted:
                self._recover()

    def _stop(self, job: Future[Any]) -> None:
        """Again and again, since an interrupt between two statements stops nothing."""
        while not job.done():
            with self._lock:
                if self._running is job:
                    self._interrupted = True
                    self._interrupt()
                    if _ALARM:
                        signal.raise_signal(_ALARM)
            wait([job], _SECONDS_BETWEEN_INTERRUPTS)
