"""Try everything that `serve` depends on, and say what is wrong and what to do. It sends no text."""

import asyncio
import shutil
from collections.abc import Awaitable, Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import aiohttp
import redis

from firsttrip import paths
from firsttrip.errors import InputError, Unavailable
from firsttrip.files.disk import write_problem
from firsttrip.files.signing_key import signing_key
from firsttrip.project.project import Project
from firsttrip.runtime.locks import redis_settings
from firsttrip.sms import pausing
from firsttrip.sms.account import Account, public_url
from firsttrip.sms.addresses import is_short_code
from firsttrip.sms.twilio import Denied, NotFound, OutcomeUnknown, Twilio
from firsttrip.store import DATABASE_DOWN, subscriptions
from firsttrip.store.database import Store, database_url, with_remedy
from firsttrip.web import visitors
from firsttrip.web.shelves import shelf, uploads_url

_LEAST_FREE = 500  # MB
_WHEN_DOWN = {
    "database": "Start the database, or correct the FIRSTTRIP_DATABASE_URL that `serve` runs with.",
    "rasa": "Rasa takes a minute or two to start. After that, read rasa-1.log in FIRSTTRIP_HOME/logs.",
    "actions": "Read actions.log in FIRSTTRIP_HOME/logs.",
    "disk": "Free some room in the server's FIRSTTRIP_HOME, or let it write there.",
}


@dataclass(frozen=True)
class Finding:
    subject: str
    problem: str | None


def check_settings(project: Project) -> None:
    """A wrong one is refused here, and so kills no server later."""
    for check in (database_url, redis_settings, public_url, visitors.secret, uploads_url, signing_key):
        check()
    for receiver in project.settings.webhooks.values():
        receiver.secrets()


def examine(account: Account | None) -> Iterator[Finding]:
    yield Finding("Disk", _disk())
    yield from _database()
    if settings := redis_settings():
        yield Finding("Redis", _redis(settings))
    if uploads_url():
        yield Finding("Photo store", _bucket())
    if account:
        yield Finding("Twilio credentials", problem := _ask(account, _credentials))
        if not problem:
            yield Finding("Sender", _ask(account, _sender))
    if account or public_url():
        yield Finding("Public address", asyncio.run(_public_address()))


def _disk() -> str | None:
    if problem := write_problem(paths.home()):
        return f"Cannot write in {paths.home()}: {problem}. Free some room, or set FIRSTTRIP_HOME to another folder."
    free = shutil.disk_usage(paths.home()).free // 10**6
    return f"Only {free} MB are free for {paths.home()}. Free some more." if free < _LEAST_FREE else None


def _database() -> Iterator[Finding]:
    try:
        with Store().transaction() as connection:
            subscriptions.require_key(connection)
            fault = pausing.fault(connection)
    except (InputError, *DATABASE_DOWN) as error:
        yield Finding("Database", str(error) if isinstance(error, InputError) else with_remedy(error))
        return
    yield Finding("Database", None)
    if fault:
        yield Finding("Sending", f"Paused since {fault.since} ({fault.error}). {fault.meaning} {fault.remedy}")


def _redis(settings: dict[str, Any]) -> str | None:
    names = {"url": "host", "use_ssl": "ssl"}
    options = {names.get(name, name): value for name, value in settings.items() if name != "type"}
    try:
        with redis.Redis(**options, socket_timeout=5, socket_connect_timeout=5) as client:
            client.ping()
    except redis.RedisError as error:
        return f"FIRSTTRIP_REDIS_URL does not answer: {error} Start Redis, or correct the address."
    return None


def _bucket() -> str | None:
    try:
        shelf().write("doctor", "probe", b"probe")
        shelf().read("doctor", "probe")
        shelf().empty("doctor")
    except Unavailable as error:
        return f"{uploads_url()} cannot be used: {error.__cause__}. Check the bucket's name and the AWS_ variables."
    return None


def _ask(account: Account, check: Callable[[Twilio], Awaitable[str | None]]) -> str | None:
    async def run() -> str | None:
        twilio = Twilio(account)
        try:
            return await check(twilio)
        except OutcomeUnknown as error:
            return f"Twilio could not be asked ({error}). Check the network, and try again."
        finally:
            await twilio.close()

    return asyncio.run(run())


async def _credentials(twilio: Twilio) -> str | None:
    """The auth token is tried beside an API key, since it signs the webhooks."""
    account = twilio.account
    logins = {account.login: "TWILIO_API_KEY and TWILIO_API_SECRET", (account.sid, account.token): "TWILIO_AUTH_TOKEN"}
    for login, names in logins.items():
        as_that = Twilio(replace(account, login=login))
        try:
            query = {"PageSize": "1"} | ({"To": account.numbers[0]} if account.numbers else {})
            await as_that.get(f"{twilio.account_url}/Messages.json", "messages", query)
        except (Denied, NotFound):
            return (
                f"Twilio refuses {names} for the account in TWILIO_ACCOUNT_SID. Copy them again from Twilio's console."
            )
        finally:
            await as_that.close()
    return None


async def _sender(twilio: Twilio) -> str | None:
    """A Messaging Service's webhook overrides its numbers' own, unless it is told to defer to them."""
    account = twilio.account
    if account.service:
        try:
            service = await twilio.get(f"{account.url('messaging')}/v1/Services/{account.service}", "sid")
        except NotFound:
            return (
                "The account has no Messaging Service with the id in TWILIO_MESSAGING_SERVICE_SID. "
                "Copy it again from Twilio's console."
            )
        if not service.get("use_inbound_webhook_on_number"):
            return _wrong_webhook("The Messaging Service", service.get("inbound_request_url"))
    for number in account.numbers:
        ask = partial(_listed, twilio, number)
        if is_short_code(number):
            found = await ask("SMS/ShortCodes", "short_codes", "ShortCode")
        else:
            found = await ask("IncomingPhoneNumbers", "incoming_phone_numbers", "PhoneNumber")
        if not found:
            return f"The account does not own {number}, which TWILIO_NUMBER names. Correct that variable."
        if not (found[0].get("capabilities") or {}).get("sms", True):
            return f"{number} cannot send texts. Get a number that can."
        if problem := _wrong_webhook(number, found[0].get("sms_url")):
            return problem
    return None


async def _listed(twilio: Twilio, number: str, resource: str, key: str, parameter: str) -> list[dict[str, Any]]:
    return (await twilio.get(f"{twilio.account_url}/{resource}.json", key, {parameter: number}))[key]


def _wrong_webhook(whose: str, url: str | None) -> str | None:
    wanted = f"{public_url()}/webhooks/twilio/webhook"
    is_right = (url or "").partition("#")[0].endswith(wanted)
    return None if is_right else f"{whose} passes incoming texts to {url or 'nothing'}. Set its webhook to {wanted}."


async def _public_address() -> str | None:
    if not (url := public_url()):
        return (
            "FIRSTTRIP_PUBLIC_URL is not set, so Twilio sends no delivery reports, and drivers get no web links. "
            "Set it to the address at which they reach you."
        )
    try:
        async with aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(total=10)) as session:
            answer = await session.get(f"{url}/health", allow_redirects=False)
            if 300 <= answer.status < 400:
                return (
                    f"{url} redirects elsewhere, which breaks Twilio's signatures. "
                    "Set FIRSTTRIP_PUBLIC_URL to the address that it leads to."
                )
            down = [part for part, state in (await answer.json()).items() if state == "down"]
    except (aiohttp.ContentTypeError, ValueError, AttributeError):
        return (
            f"Something other than `firsttrip serve` answers at {url}/health. "
            "Point the proxy at its port, or correct FIRSTTRIP_PUBLIC_URL."
        )
    except (aiohttp.ClientError, asyncio.TimeoutError) as error:
        return (
            f"Nothing answers at {url} ({type(error).__name__}). "
            "Start `firsttrip serve` and its proxy, or correct FIRSTTRIP_PUBLIC_URL."
        )
    remedies = "".join(f" {_WHEN_DOWN[part]}" for part in down if part in _WHEN_DOWN)
    return f"{url}/health says that these are down: {', '.join(down)}.{remedies}" if down else None
