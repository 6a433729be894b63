"""The stand-in's REST API."""

import base64
import io
import json
import threading
import time
from contextlib import suppress
from datetime import datetime
from http.server import BaseHTTPRequestHandler
from typing import TYPE_CHECKING, Any
from urllib.parse import parse_qsl, urlencode, urlsplit

from PIL import Image

if TYPE_CHECKING:
    from benchmarks.sms.twilio_stand_in import StandIn

_PAGE = 50
_BY_REPORT = 30_000  # errors from here up come after Twilio has taken the text


class Api(BaseHTTPRequestHandler):
    server: "StandIn"

    def do_POST(self) -> None:
        twilio, form = self.server, dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        if not self._is_logged_in():
            return self._answer(401, {"code": 20003})
        twilio.attempts.append((time.time(), form["To"]))
        fault = twilio.fault(form["To"])
        if isinstance(fault, int) and fault < _BY_REPORT:
            return self._answer(*((fault, {"code": 20000 + fault}) if fault < 1000 else (400, {"code": fault})))
        refusals = {21610: form["To"] in twilio.blocked, 21617: len(form["Body"]) > 1600}
        if codes := [code for code, applies in refusals.items() if applies]:
            return self._answer(400, {"code": codes[0]})
        if fault == "slow":
            time.sleep(3)
        more = {"callback": form.get("StatusCallback"), "messaging_service_sid": form.get("MessagingServiceSid")}
        more["arrives"] = not isinstance(fault, int)  # type: ignore[assignment]
        sent = twilio.add("outbound-api", form.get("From", ""), form["To"], twilio.prefix + form["Body"], **more)
        self._answer(*((500, {"code": 20500}) if fault == "500 after sending" else (201, sent)))
        if isinstance(fault, int):
            threading.Timer(0.1, twilio.report, [sent, "undelivered", str(fault)]).start()

    def do_GET(self) -> None:
        twilio, path, query = self.server, urlsplit(self.path).path, dict(parse_qsl(urlsplit(self.path).query))
        if not self._is_logged_in():
            return self._answer(401, {"code": 20003})
        if path.endswith("/Media.json"):
            kinds = next(message["media"] for message in twilio.messages if message["sid"] in path)
            media = [{"uri": f"{path[:-5]}/ME{n}.json", "content_type": kind} for n, kind in enumerate(kinds)]
            return self._answer(*((200, {"media_list": media}) if kinds else (404, {"code": 20404})))
        if "/Media/" in path:
            self.send_response(200)
            self.end_headers()
            Image.new("RGB", (64, 48), "teal").save(photo := io.BytesIO(), "PNG")
            self.wfile.write(photo.getvalue())
            return None
        if path.endswith("/IncomingPhoneNumbers.json"):
            owned = [{"sms_url": twilio.webhook}] if query["PhoneNumber"] in twilio.numbers else []
            return self._answer(200, {"incoming_phone_numbers": owned})
        if path.startswith("/v1/Services/"):
            service = {"sid": twilio.service, "inbound_request_url": twilio.webhook}
            return self._answer(*((200, service) if path.endswith(twilio.service) else (404, {"code": 20404})))
        return self._list(path, query) if twilio.lists_messages else self._answer(503, {"code": 20503})

    def log_message(self, *_: Any) -> None:
        pass

    def _list(self, path: str, query: dict[str, str]) -> None:
        since = datetime.fromisoformat(query.get("DateSent>", "2000-01-01T00:00:00Z").replace("Z", "+00:00"))
        theirs = self.server.by_recipient[query["To"]] if "To" in query else self.server.messages
        known = theirs[: int(query.setdefault("PageToken", str(len(theirs))))]
        found = [message for message in reversed(known) if message["time"] >= since.timestamp()]
        page, size = int(query.get("Page", 0)), _PAGE if len(found) < 20 * _PAGE else int(query["PageSize"])
        following = f"{path}?{urlencode(query | {'Page': page + 1})}" if len(found) > (page + 1) * size else None
        self._answer(200, {"messages": found[page * size : (page + 1) * size], "next_page_uri": following})

    def _is_logged_in(self) -> bool:
        known = (base64.b64encode(":".join(login).encode()).decode() for login in self.server.logins)
        return self.headers["Authorization"] in (f"Basic {each}" for each in known)

    def _answer(self, status: int, body: dict[str, Any]) -> None:
        with suppress(OSError):
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(json.dumps(body).encode())
