"""A loopback stand-in for Twilio: its Messages API, its signed webhooks, and its handling of keywords."""

import base64
import io
import json
import threading
import time
import urllib.error
import urllib.request
import uuid
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from email.utils import formatdate
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any
from urllib.parse import parse_qsl, urlencode, urlsplit

from PIL import Image
from twilio.request_validator import RequestValidator

SID, TOKEN, NUMBER = "AC" + "0" * 32, "stand-in-token", "+15125550100"
STOP_WORDS = {"stop", "stopall", "unsubscribe", "cancel", "end", "quit", "revoke", "optout"}

Message = dict[str, Any]

_ROOT = f"/2010-04-01/Accounts/{SID}/Messages"
_PAGE = 50
_DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def request(url: str, body: bytes | None = None, headers: dict[str, str] | None = None) -> tuple[int, bytes]:
    """The status is 0 when nothing answered within Twilio's 15 seconds."""
    try:
        with _DIRECT.open(urllib.request.Request(url, body, headers or {}), timeout=15) as response:
            return response.status, response.read()
    except urllib.error.HTTPError as error:
        return error.code, error.read()
    except OSError:
        return 0, b""


class StandIn(ThreadingHTTPServer):
    """`fault` gives, for a number, None or what befalls a send: a status, `500 after sending`, `slow` or `invalid`."""

    request_queue_size = 256

    def __init__(self, gateway: str, public_url: str) -> None:
        super().__init__(("127.0.0.1", 0), _Api)
        self.gateway, self.public_url = gateway, public_url
        self.messages: list[Message] = []
        self._by_recipient: dict[str, list[Message]] = defaultdict(list)
        self.attempts: list[tuple[float, str]] = []
        self.lists_messages = True
        self.blocked: set[str] = set()
        self.fault: Callable[[str], object] = lambda _: None
        threading.Thread(target=self.serve_forever, daemon=True).start()

    @property
    def environment(self) -> dict[str, str]:
        account = {"TWILIO_ACCOUNT_SID": SID, "TWILIO_AUTH_TOKEN": TOKEN, "TWILIO_NUMBER": NUMBER}
        api = f"http://127.0.0.1:{self.server_port}"
        return account | {"TWILIO_API_URL": api, "FIRSTTRIP_PUBLIC_URL": self.public_url}

    def add(self, direction: str, sender: str, to: str, body: str, **more: Any) -> Message:
        message: Message = {
            "sid": f"SM{uuid.uuid4().hex}",
            "direction": direction,
            "from": sender,
            "to": to,
            "body": body,
        }
        status = "received" if direction == "inbound" else "queued"
        message |= {"status": status, "error_code": None, "time": time.time(), "date_created": formatdate(), **more}
        self.messages.append(message)
        self._by_recipient[to].append(message)
        return message

    def receive(self, phone: str, body: str, media: tuple[str, ...] = ()) -> Message:
        """A text reaches Twilio. `deliver` passes it on."""
        if body.strip().lower() in STOP_WORDS:
            self.blocked.add(phone)
        elif body.strip().lower() in ("start", "yes", "unstop"):
            self.blocked.discard(phone)
        return self.add("inbound", phone, NUMBER, body, num_media=str(len(media)), media=media)

    def deliver(self, message: Message) -> int:
        form = {"MessageSid": message["sid"], "From": message["from"], "To": NUMBER, "Body": message["body"]}
        form |= {"NumMedia": message["num_media"], "FromCity": "", "AccountSid": SID}
        for number, kind in enumerate(message["media"]):
            address = f"http://127.0.0.1:{self.server_port}{_ROOT}/{message['sid']}/Media/ME{number}"
            form |= {f"MediaUrl{number}": address, f"MediaContentType{number}": kind}
        return self.post_signed(f"{self.public_url}/webhooks/twilio/webhook", form)

    def report(self, message: Message, status: str, error: str = "") -> int:
        form = {"MessageSid": message["sid"], "MessageStatus": status} | ({"ErrorCode": error} if error else {})
        return self.post_signed(message["callback"], form)

    def post_signed(self, url: str, form: dict[str, str]) -> int:
        """Sign for the public address, and post to the gateway, as a proxy would."""
        headers = {"X-Twilio-Signature": RequestValidator(TOKEN).compute_signature(url, form)}
        return request(url.replace(self.public_url, self.gateway), urlencode(form).encode(), headers)[0]

    def sent_to(self, phone: str) -> list[Message]:
        return list(self._by_recipient[phone])


class _Api(BaseHTTPRequestHandler):
    server: StandIn

    def do_POST(self) -> None:
        form = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        if self.headers["Authorization"] != f"Basic {base64.b64encode(f'{SID}:{TOKEN}'.encode()).decode()}":
            return self._answer(401, {"code": 20003})
        self.server.attempts.append((time.time(), form["To"]))
        fault = self.server.fault(form["To"])
        if isinstance(fault, int):
            return self._answer(fault, {"code": 20000 + fault})
        refusals = {
            21610: form["To"] in self.server.blocked,
            21211: fault == "invalid",
            21617: len(form["Body"]) > 1600,
        }
        if codes := [code for code, applies in refusals.items() if applies]:
            return self._answer(400, {"code": codes[0]})
        if fault == "slow":
            time.sleep(3)
        sent = self.server.add(
            "outbound-api", form["From"], form["To"], form["Body"], callback=form.get("StatusCallback")
        )
        self._answer(*((500, {"code": 20500}) if fault == "500 after sending" else (201, sent)))

    def do_GET(self) -> None:
        path, query = urlsplit(self.path).path, dict(parse_qsl(urlsplit(self.path).query))
        if path.endswith("/Media.json"):
            kinds = next(message["media"] for message in self.server.messages if message["sid"] in path)
            media = [{"uri": f"{path[:-5]}/ME{n}.json", "content_type": kind} for n, kind in enumerate(kinds)]
            return self._answer(200, {"media_list": media})
        if "/Media/" in path:
            self.send_response(200)
            self.end_headers()
            Image.new("RGB", (64, 48), "teal").save(photo := io.BytesIO(), "PNG")
            self.wfile.write(photo.getvalue())
            return None
        if not self.server.lists_messages:
            return self._answer(503, {"code": 20503})
        since = datetime.fromisoformat(
            query.get("DateSent>", "2000-01-01T00:00:00Z").replace("Z", "+00:00")
        ).timestamp()
        known = self.server.messages[: int(query.setdefault("PageToken", str(len(self.server.messages))))]
        found = [message for message in reversed(known) if message["to"] == query["To"] and message["time"] >= since]
        page = int(query.get("Page", 0))
        following = f"{path}?{urlencode(query | {'Page': page + 1})}" if len(found) > (page + 1) * _PAGE else None
        self._answer(200, {"messages": found[page * _PAGE : (page + 1) * _PAGE], "next_page_uri": following})

    def _answer(self, status: int, body: Message) -> None:
        with suppress(OSError):
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(json.dumps(body).encode())

    def log_message(self, *_: Any) -> None:
        pass
