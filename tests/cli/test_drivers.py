import os

import pytest


@pytest.mark.parametrize(
    ("command", "setting", "cause"),
    [
        ("drivers problems", {"FIRSTTRIP_DATABASE_URL": "postgresql+psycopg://127.0.0.1/db"}, "psycopg2"),
        ("drivers problems", {"FIRSTTRIP_DATABASE_URL": "sqlite:///firsttrip.db"}, "relative path"),
        ("drivers problems", {"FIRSTTRIP_DATABASE_URL": f"sqlite:///{__file__}"}, "not a database"),
        ("doctor", {"FIRSTTRIP_REDIS_URL": "redis://127.0.0.1/cache"}, "numbers for port and database"),
        ("drivers pause", {}, "No import is unfinished"),
    ],
)
def test_a_bad_setting_is_refused_with_its_cause(firsttrip, tmp_path, command, setting, cause):
    ended = firsttrip(*command.split(), env=os.environ | setting | {"FIRSTTRIP_HOME": str(tmp_path)}, cwd=tmp_path)
    assert (ended.returncode, cause in ended.stderr, "Traceback" in ended.stderr) == (2, True, False)
