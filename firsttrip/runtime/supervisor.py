"""Keep the gateway, Rasa and their helpers running."""

import fcntl
import json
import socket
import subprocess
import time
from dataclasses import dataclass
from typing import Any

from firsttrip import paths
from firsttrip.errors import InputError
from firsttrip.experiments.assignment import register
from firsttrip.files.progress import console
from firsttrip.gateway import DRAIN_SECONDS
from firsttrip.project.project import Project
from firsttrip.runtime.launcher import Launcher, free_port, is_healthy
from firsttrip.runtime.locks import redis_settings
from firsttrip.sms.account import Account, public_url
from firsttrip.store import flow_edits, subscriptions
from firsttrip.store.database import Store, database_url
from firsttrip.web import visitors

_LONGEST_PAUSE = 30  # seconds between restarts of a process that keeps dying


@dataclass
class _Child:
    name: str
    arguments: list[object]
    process: "subprocess.Popen[bytes] | None" = None
    started_at: float = 0.0
    pause: float = 0.0


def serve(project: Project, host: str, port: int, replicas: int) -> None:
    stores = _rasa_stores(replicas)
    for check_spelling in (public_url, visitors.secret):  # a wrong one is refused here, and kills no child
        check_spelling()
    if not Account.from_environment():
        console.print("SMS is off: TWILIO_ACCOUNT_SID, TWILIO_AUTH_TOKEN and TWILIO_NUMBER are not set.")
    register(store := Store(), project.settings.experiment)
    with store.transaction() as connection:
        flow_edits.rename(connection, project.settings.steps)
        subscriptions.serve_with_this_key(connection)
    store.drop_erased_pages()
    store.engine.dispose()
    with Launcher(project) as launcher:
        _claim(launcher, host, port)
        actions, rasas, nlgs = free_port(), *([free_port() for _ in range(replicas)] for _ in range(2))
        urls = [f"http://127.0.0.1:{each}" for each in (actions, nlgs[0], *rasas)]
        # The gateway comes first, so that texts are taken while Rasa trains and loads.
        children = [_Child("gateway", ["firsttrip.gateway", host, port, *urls])]
        children.append(_Child("actions", launcher.action_arguments(actions)))
        children += [_Child(f"nlg-{n}", ["firsttrip", "nlg", "--port", each]) for n, each in enumerate(nlgs, 1)]
        _revive(launcher, children)
        launcher.train()
        if process := children[1].process:  # a mistake in the project's own actions is refused here
            launcher.wait_until_healthy("actions", process, f"{urls[0]}/health")
        for number, (rasa, nlg) in enumerate(zip(rasas, nlgs, strict=True), 1):
            endpoints = launcher.write_endpoints(actions, f"http://127.0.0.1:{nlg}/nlg", stores)
            channel = ["--connector", "firsttrip.components.GatewayChannel"]
            children.append(
                _Child(f"rasa-{number}", ["rasa", "run", *channel, *launcher.rasa_arguments(rasa, endpoints)])
            )
        try:
            _supervise(launcher, children, f"http://{'127.0.0.1' if host == '0.0.0.0' else host}:{port}")
        except (SystemExit, KeyboardInterrupt):
            console.print("Finishing the turns and sends that are under way.")
            if gateway := children[0].process:
                launcher.stop(gateway, DRAIN_SECONDS + 5)


def _claim(launcher: Launcher, host: str, port: int) -> None:
    lock = launcher.enter_context((paths.home() / "serve.lock").open("w"))
    try:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError as error:
        raise InputError(f"firsttrip serve is already running on {paths.home()}.") from error
    try:
        socket.create_server((host, port)).close()
    except OSError as error:
        raise InputError(f"Cannot listen on {host}:{port}: {error.strerror}.") from error


def _supervise(launcher: Launcher, children: list[_Child], url: str) -> None:
    ready = False
    while True:
        _revive(launcher, children)
        if not ready and (ready := is_healthy(f"{url}/health")):
            console.print(f"Ready at {url}. Logs are in {paths.home() / 'logs'}.")
        time.sleep(0.5)


def _revive(launcher: Launcher, children: list[_Child]) -> None:
    for child in children:
        lived = time.monotonic() - child.started_at
        if child.process and (child.process.poll() is None or lived < child.pause):
            continue
        if child.process:
            console.print(f"The {child.name} process ended with status {child.process.returncode}. Restarting it.")
            child.pause = 0 if lived > 2 * _LONGEST_PAUSE else min(2 * child.pause + 1, _LONGEST_PAUSE)
        child.process, child.started_at = launcher.start(child.name, *child.arguments), time.monotonic()
        pids = {each.name: each.process.pid for each in children if each.process}
        (paths.home() / "processes.json").write_text(json.dumps(pids))


def _rasa_stores(replicas: int) -> dict[str, Any]:
    stores = {"lock_store": redis} if (redis := redis_settings()) else {}
    if replicas > 1 and (not stores or database_url().startswith("sqlite")):
        raise InputError("Replicas need PostgreSQL in FIRSTTRIP_DATABASE_URL and Redis in FIRSTTRIP_REDIS_URL.")
    return stores
