"""Keep the gateway, Rasa and their helpers running."""

import json
import socket
import subprocess
import time
import uuid
from dataclasses import dataclass, replace
from typing import Any

from firsttrip import paths
from firsttrip.errors import InputError
from firsttrip.experiments.assignment import register
from firsttrip.files.progress import console
from firsttrip.files.signing_key import key_label
from firsttrip.gateway import DRAIN_SECONDS
from firsttrip.gateway.options import Options
from firsttrip.project.project import Project
from firsttrip.runtime.doctor import check_settings
from firsttrip.runtime.launcher import Launcher, free_port, is_healthy
from firsttrip.runtime.locks import only_user_of_home, redis_settings
from firsttrip.sms.account import Account
from firsttrip.store import Connection, deliveries, flow_edits, gateways, locks, subscriptions
from firsttrip.store.database import Store, database_url
from firsttrip.web.shelves import uploads_url

_LONGEST_PAUSE = 30  # seconds between restarts of a process that keeps dying


@dataclass
class _Child:
    name: str
    arguments: list[object]
    shares_stdout: bool = False
    process: "subprocess.Popen[bytes] | None" = None
    started_at: float = 0.0
    pause: float = 0.0


def serve(project: Project, options: Options, replicas: int) -> None:
    stores, host, port = _rasa_stores(replicas), options.host, options.port
    check_settings(project)
    if not Account.from_environment():
        console.print(
            "SMS is off: TWILIO_ACCOUNT_SID, TWILIO_AUTH_TOKEN and TWILIO_NUMBER are not set. Set them to turn it on."
        )
    with Launcher(project) as launcher:
        launcher.enter_context(only_user_of_home("Stop that one, or give this one a FIRSTTRIP_HOME of its own."))
        _require_free(host, port, "--port")
        if options.metrics_port:
            _require_free(options.metrics_host, options.metrics_port, "--metrics-port")
        if _set_up_store(project).is_shared:
            options = replace(options, name=uuid.uuid4().hex)
        actions, rasas, nlgs = free_port(), *([free_port() for _ in range(replicas)] for _ in range(2))
        urls = [f"http://127.0.0.1:{each}" for each in (actions, nlgs[0], *rasas)]
        options = replace(options, actions_url=urls[0], nlg_url=urls[1], rasa_urls=urls[2:])
        # The gateway comes first, so that texts are taken while Rasa trains and loads.
        children = [_Child("gateway", ["firsttrip.gateway", options.as_argument()], options.log_to_stdout)]
        children.append(_Child("actions", launcher.action_arguments(actions)))
        children += [_Child(f"nlg-{n}", ["firsttrip", "nlg", "--port", each]) for n, each in enumerate(nlgs, 1)]
        _revive(launcher, children)
        launcher.train()
        for number, (rasa, nlg) in enumerate(zip(rasas, nlgs, strict=True), 1):
            endpoints = launcher.write_endpoints(actions, f"http://127.0.0.1:{nlg}/nlg", stores)
            channel = ["--connector", "firsttrip.components.GatewayChannel"]
            children.append(
                _Child(f"rasa-{number}", ["rasa", "run", *channel, *launcher.rasa_arguments(rasa, endpoints)])
            )
        action_server = children[1].process
        _revive(launcher, children)
        if action_server:  # a mistake in the project's own actions is refused here
            launcher.wait_until_healthy("actions", action_server, f"{urls[0]}/health")
        try:
            _supervise(launcher, children, f"http://{'127.0.0.1' if host == '0.0.0.0' else host}:{port}")
        except (SystemExit, KeyboardInterrupt):
            console.print("Finishing the turns and sends that are under way.")
            if gateway := children[0].process:
                launcher.stop(gateway, DRAIN_SECONDS + 5)


def _set_up_store(project: Project) -> Store:
    register(store := Store(), project.settings.experiment)
    with store.transaction() as connection:
        locks.hold(connection, "starting")
        _check_agreement(connection)
        flow_edits.rename(connection, project.settings.steps)
        subscriptions.serve_with_this_key(connection)
        deliveries.register(connection, {name: each.events for name, each in project.settings.webhooks.items()})
    store.drop_erased_pages()
    store.engine.dispose()
    return store


def _check_agreement(connection: Connection) -> None:
    """With another key, this gateway would refuse the others' tokens and miss their opt-outs."""
    others = gateways.labels(connection)
    if set(others) - {key_label()}:
        raise InputError(
            "Another `firsttrip serve` runs on this database with another signing key. Give them all the same "
            "FIRSTTRIP_SIGNING_KEY: the output of `base64 signing.key` in the first one's FIRSTTRIP_HOME."
        )
    if others and not uploads_url():
        console.print("Warning: photos from the chat page stay on this machine. Set FIRSTTRIP_UPLOADS_URL.")


def _require_free(host: str, port: int, flag: str) -> None:
    try:
        socket.create_server((host, port)).close()
    except OSError as error:
        raise InputError(
            f"Cannot listen on {host}:{port}: {error.strerror}. "
            f"Choose another with {flag}, or another address with {flag.replace('port', 'host')}."
        ) from error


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
            console.print(
                f"The {child.name} process ended with status {child.process.returncode}. Restarting it. "
                f"If it ends again, read {child.name}.log in {paths.home() / 'logs'}."
            )
            child.pause = 0 if lived > 2 * _LONGEST_PAUSE else min(2 * child.pause + 1, _LONGEST_PAUSE)
        child.process = launcher.start(child.name, *child.arguments, shares_stdout=child.shares_stdout)
        child.started_at = time.monotonic()
        pids = {each.name: each.process.pid for each in children if each.process}
        (paths.home() / "processes.json").write_text(json.dumps(pids))


def _rasa_stores(replicas: int) -> dict[str, Any]:
    stores = {"lock_store": redis} if (redis := redis_settings()) else {}
    if replicas > 1 and (not stores or database_url().startswith("sqlite")):
        raise InputError("Replicas need PostgreSQL in FIRSTTRIP_DATABASE_URL and Redis in FIRSTTRIP_REDIS_URL.")
    return stores
