"""An onboarding assistant for ride-share drivers."""

import sys

# Some installers ignore a package's upper bound on Python.
if sys.version_info[:2] != (3, 10):
    raise ImportError(
        f"firsttrip needs Python 3.10, as Rasa 3.6 does, and this is {sys.version.split()[0]}. "
        "Install it with Python 3.10."
    )
