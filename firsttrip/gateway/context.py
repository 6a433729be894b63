"""What the gateway's parts share."""

import asyncio
import logging
import time
from collections import defaultdict
from collections.abc import Awaitable, Callable, Coroutine, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cached_property
from typing import Any, TypeVar
from weakref import WeakValueDictionary

from firsttrip.project.project import Project
from firsttrip.sms.account import public_url
from firsttrip.social import SocialScorer
from firsttrip.store import DATABASE_DOWN
from firsttrip.store.database import Store
from firsttrip.web.tokens import Tokens

Result = TypeVar("Result")

SPOOL, TURNS, SENDS = "spool", "turns", "sends"

logger = logging.getLogger("firsttrip.gateway")


class Context:
    def __init__(self, project: Project, store: Store, name: str = "only") -> None:
        self.project, self.store, self.name = project, store, name
        self.last_outage = 0.0  # of a database that other gateways share
        self._changed: set[str] = set()
        self.public_url = public_url()
        self.tokens, self.stopping = Tokens(), False
        # Threads of its own, so that a database that hangs cannot hold up the writing of the spool.
        self._threads, self._readers = ThreadPoolExecutor(4), ThreadPoolExecutor(4)
        self._converter = ThreadPoolExecutor(1)  # one photo at a time bounds their memory
        self._changes: WeakValueDictionary[str, asyncio.Event] = WeakValueDictionary()
        self._wakers: defaultdict[str, asyncio.Event] = defaultdict(asyncio.Event)
        self._tasks: set[asyncio.Task[None]] = set()

    @cached_property
    def scorer(self) -> SocialScorer:
        return SocialScorer()

    async def transact(self, work: Callable[..., Result], *arguments: Any) -> Result:
        """Call `work(connection, *arguments)` in a transaction, off the event loop."""

        def run() -> Result:
            with self.store.transaction() as connection:
                return work(connection, *arguments)

        return await self._in_thread(self._threads, run)

    async def read(self, work: Callable[..., Result], *arguments: Any) -> Result:
        """As `transact`, for work that only reads, and so waits for no writer."""

        def run() -> Result:
            with self.store.reading() as connection:
                return work(connection, *arguments)

        return await self._in_thread(self._readers, run)

    async def _in_thread(self, threads: ThreadPoolExecutor, run: Callable[[], Result]) -> Result:
        try:
            return await asyncio.get_running_loop().run_in_executor(threads, run)
        except DATABASE_DOWN:
            self.note_outage()
            raise

    def note_outage(self) -> None:
        if self.store.is_shared:
            self.last_outage = time.monotonic()

    async def persist(self, work: Callable[..., Result], *arguments: Any) -> Result:
        """As `transact`, but wait out a database that is down."""
        while True:
            try:
                return await self.transact(work, *arguments)
            except DATABASE_DOWN:
                await asyncio.sleep(0.5)

    async def convert(self, work: Callable[..., Result], *arguments: Any) -> Result:
        return await asyncio.get_running_loop().run_in_executor(self._converter, work, *arguments)

    def wake(self, driver_id: str = "", loops: Iterable[str] = (TURNS, SENDS)) -> None:
        """There may be new work for those loops, and news for a driver's page."""
        for name in loops:
            self._wakers[name].set()
        self.refresh_pages([driver_id])
        if driver_id and self.store.is_shared:
            self._changed.add(driver_id)

    def refresh_pages(self, driver_ids: Iterable[str] | None = None) -> None:
        """Those of the drivers that wait at this gateway, or else all."""
        for driver_id in list(self._changes) if driver_ids is None else driver_ids:
            if change := self._changes.pop(driver_id, None):
                change.set()

    def take_changed(self) -> set[str]:
        """The drivers with news that the other gateways have not been told of."""
        changed, self._changed = self._changed, set()
        return changed

    def next_change(self, driver_id: str) -> asyncio.Event:
        return self._changes.setdefault(driver_id, asyncio.Event())

    def spawn(self, job: Coroutine[Any, Any, None]) -> None:
        task = asyncio.get_running_loop().create_task(job)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    def repeat(self, job: Callable[[], Awaitable[float | None]], seconds: float, woken_as: str = "") -> None:
        """Run `job` every so often until the gateway stops, or as soon as it asks. A failure is logged once."""
        waker = self._wakers[woken_as] if woken_as else asyncio.Event()

        async def loop() -> None:
            failure = None
            while not self.stopping:
                waker.clear()
                try:
                    pause = min(await job() or seconds, seconds)
                    failure = None
                except Exception as error:
                    if type(error) is not failure:  # its message could hold what a driver wrote
                        logger.error(
                            "%s failed with %s, and will be tried again. If it goes on, run `firsttrip doctor`.",
                            job.__name__,
                            type(error).__name__,
                        )
                    failure = type(error)
                    await asyncio.sleep(0.5)
                    continue
                for _ in range(max(round(pause / 0.5), 1)):
                    with suppress(asyncio.TimeoutError):
                        await asyncio.wait_for(waker.wait(), min(pause, 0.5))
                    if waker.is_set() or self.stopping:
                        break

        self.spawn(loop())

    async def drain(self, seconds: float) -> None:
        """Start nothing new, and let the turns and sends that are under way finish."""
        self.stopping = True
        if self._tasks:
            _, unfinished = await asyncio.wait(self._tasks, timeout=seconds)
            for task in unfinished:
                task.cancel()
