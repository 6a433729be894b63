"""The action server of `shell` and `serve`: our action, and the project's own. Its argument is the port."""

import asyncio
import importlib
import logging
import runpy
import sys
import threading
import traceback
from concurrent.futures import Future
from pathlib import Path
from typing import Any

from rasa_sdk import ActionExecutionRejection, Tracker
from rasa_sdk.events import FollowupAction, SlotSet
from rasa_sdk.executor import ActionExecutor
from sanic import Request, Sanic, response

from firsttrip import paths
from firsttrip.files.yaml_files import read_yaml

PATIENCE = 10  # seconds for each of the project's own actions

_APOLOGY = "Sorry, something went wrong on our side. Please try that again later."

logger = logging.getLogger("firsttrip.actions")


def create_app(project: Path) -> Sanic:
    app, executor = Sanic("firsttrip_actions", configure_logging=False), ActionExecutor()
    app.ctx.modules = _import_actions(project, executor)  # a class that nothing refers to is forgotten
    executor.register_package("firsttrip.actions.onboard")
    domain = read_yaml(project / "domain.yml")

    @app.get("/health")
    async def health(_: Request) -> response.HTTPResponse:
        return response.json({"status": "ok"})

    @app.post("/webhook")
    async def webhook(request: Request) -> response.HTTPResponse:
        call = {"domain": domain, **request.json}
        if call["next_action"] == "action_onboard":  # if that fails, the gateway tries the turn again
            return response.json(await executor.run(call))
        try:
            return response.json(await asyncio.wait_for(_run_apart(executor, call), PATIENCE))
        except ActionExecutionRejection as rejection:
            return response.json({"error": rejection.message, "action_name": rejection.action_name}, 400)
        except Exception as error:  # its message could hold what a driver wrote
            frames = "".join(traceback.format_tb(error.__traceback__, -3))
            logger.error(
                "The action %s failed with %s. Mend it where these lines show, and restart.\n%s",
                call["next_action"],
                type(error).__name__,
                frames,
            )
            return response.json(_apology(call))

    return app


def _import_actions(project: Path, executor: ActionExecutor) -> object:
    """Python would let `actions/` and `actions.py` hide each other, and a project may have both."""
    folder, file = project / "actions", project / "actions.py"
    if project == paths.PROJECT or not (folder.is_dir() or file.is_file()):
        return None
    package = importlib.import_module("actions")
    package.__path__ = [str(folder)]
    executor.register_package(package)
    return runpy.run_path(str(file)) if file.is_file() and package.__file__ != str(file) else None


def _run_apart(executor: ActionExecutor, call: dict[str, Any]) -> "asyncio.Future[Any]":
    """In a thread of its own, so that an action that blocks holds up no other driver."""
    result: Future[Any] = Future()
    result.set_running_or_notify_cancel()

    def run() -> None:
        try:
            result.set_result(asyncio.run(executor.run(call)))
        except Exception as error:
            result.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return asyncio.wrap_future(result)


def _apology(call: dict[str, Any]) -> dict[str, Any]:
    """The rule ends here, since what follows would claim success. Slots that were not validated are emptied."""
    is_worded = "utter_action_failed" in call["domain"].get("responses", {})
    is_validation = call["next_action"].startswith("validate_")
    unchecked = Tracker.from_dict(call["tracker"]).slots_to_validate() if is_validation else {}
    return {
        "responses": [{"response": "utter_action_failed"} if is_worded else {"text": _APOLOGY}],
        "events": [*(SlotSet(name, None) for name in unchecked), FollowupAction("action_listen")],
    }


if __name__ == "__main__":
    logging.basicConfig(level=logging.WARNING, format="%(asctime)s %(levelname)s %(message)s")
    create_app(paths.project()).run("127.0.0.1", int(sys.argv[1]), access_log=False, motd=False)
