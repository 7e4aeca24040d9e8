"""`/health` and Prometheus's `/metrics`, over HTTP."""

import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager

from aiohttp import web
from prometheus_client import (
    CONTENT_TYPE_LATEST,
    CollectorRegistry,
    Counter,
    Gauge,
    Histogram,
    ProcessCollector,
    generate_latest,
)

log = logging.getLogger(__name__)


class Monitor:
    """The program is healthy while each of its `checks` is true."""

    def __init__(self) -> None:
        self.checks: dict[str, Callable[[], Awaitable[bool]]] = {}
        self._registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        self._requests = Counter(
            "formulabel_requests", "Requests answered", ["platform", "command", "outcome"], registry=registry
        )
        self._seconds = Histogram(
            "formulabel_request_seconds", "Time to answer", ["platform", "command"], registry=registry
        )
        self.jobs = Gauge("formulabel_jobs", "Jobs that wait or run", ["lane"], registry=registry)
        self.replaced = Gauge(
            "formulabel_workers_replaced",
            "Workers that hung or died since the start",
            ["lane"],
            registry=registry,
        )

    def observe(self, platform: str, command: str, outcome: str, seconds: float) -> None:
        self._requests.labels(platform, command, outcome).inc()
        self._seconds.labels(platform, command).observe(seconds)
        log.info(
            "Request",
            extra={
                "platform": platform,
                "command": command,
                "outcome": outcome,
                "seconds": round(seconds, 3),
            },
        )

    @asynccontextmanager
    async def listening(self, host: str, port: int) -> AsyncIterator[None]:
        """Port 0 switches the endpoints off. A port that is taken is no reason to leave users unanswered."""
        application = web.Application()
        application.add_routes([web.get("/health", self._health), web.get("/metrics", self._metrics)])
        runner = web.AppRunner(application, access_log=None)
        await runner.setup()
        try:
            if port:
                await web.TCPSite(runner, host, port).start()
        except OSError as error:
            log.warning("No /health or /metrics: set FORMULABEL_MONITOR_PORT", extra={"cause": str(error)})
        try:
            yield
        finally:
            await runner.cleanup()

    async def _health(self, _: web.Request) -> web.Response:
        states = {name: await check() for name, check in list(self.checks.items())}
        return web.json_response(states, status=200 if states and all(states.values()) else 503)

    async def _metrics(self, _: web.Request) -> web.Response:
        return web.Response(
            body=generate_latest(self._registry), headers={"Content-Type": CONTENT_TYPE_LATEST}
        )
