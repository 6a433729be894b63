"""The gateway's process, as `firsttrip serve` starts it: HOST PORT ACTIONS_URL NLG_URL RASA_URL..."""

import logging
import sys

from firsttrip.gateway.app import create_app
from firsttrip.gateway.backends import Addresses
from firsttrip.project.project import Project
from firsttrip.store.database import Store

logging.basicConfig(level=logging.WARNING, format="%(asctime)s %(levelname)s %(message)s")
host, port, actions_url, nlg_url, *rasa_urls = sys.argv[1:]
# The launcher has migrated the store. A gateway that restarts while the database is down must still take texts.
app = create_app(Project.load(), Store(migrate=False), Addresses(actions_url, nlg_url, rasa_urls))
app.run(host, int(port), access_log=False, motd=False, backlog=1024)
