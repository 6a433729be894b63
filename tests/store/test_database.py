from concurrent.futures import ThreadPoolExecutor

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import text

from firsttrip.clock import now
from firsttrip.errors import InputError
from firsttrip.store import schema, turns
from firsttrip.store.database import Store, database_url
from firsttrip.store.record import Answer


@pytest.fixture
def url(tmp_path):
    return f"sqlite:///{tmp_path / 'test.db'}"


def say_yes(driver):
    driver.answers.append(Answer("license", "yes", now()))
    driver.unclear_answers += 1
    return turns.Outcome([], str(driver.unclear_answers), None, False, False, False, [], None, None)


def take_turn(store, message_id, play):
    with store.transaction() as connection:
        return int(turns.take(connection, "d", message_id, "yes", play).open_question)


def test_the_migrations_build_the_schema(url):
    with Store(url).engine.connect() as connection:
        context = MigrationContext.configure(
            connection, opts={"include_name": lambda name, *_: name != "sqlite_sequence"}
        )
        assert compare_metadata(context, schema.metadata) == []


def test_turns_at_once_are_taken_one_by_one_and_each_once(url):
    store = Store(url)
    with ThreadPoolExecutor(8) as pool:
        outcomes = list(pool.map(lambda number: take_turn(store, str(number % 4), say_yes), range(16)))
    assert sorted(outcomes) == sorted([1, 2, 3, 4] * 4)
    assert len(Store(url).driver("d").answers) == 4


def test_a_turn_that_fails_changes_nothing_and_can_be_replayed(url):
    store = Store(url)
    with pytest.raises(ZeroDivisionError):
        take_turn(store, "1", lambda driver: say_yes(driver) and 1 / 0)
    assert store.driver("d") is None
    assert take_turn(store, "1", say_yes) == 1


def test_a_database_from_a_newer_version_is_refused(url):
    with Store(url).transaction() as connection:
        connection.execute(text("UPDATE alembic_version SET version_num = '9999'"))
    with pytest.raises(InputError, match="newer firsttrip"):
        Store(url)


def test_a_reader_and_a_writer_do_not_wait_for_each_other(url):
    store = Store(url)
    with store.reading() as connection:
        assert connection.scalar(text("SELECT count(*) FROM drivers")) == 0
        assert take_turn(store, "1", say_yes) == 1
    with store.transaction():
        assert len(Store(url).driver("d").answers) == 1


def test_a_relative_path_counts_from_the_project(tmp_path, monkeypatch):
    monkeypatch.setenv("FIRSTTRIP_PROJECT", str(tmp_path))
    monkeypatch.setenv("FIRSTTRIP_DATABASE_URL", "sqlite:///firsttrip.db")
    assert database_url() == f"sqlite:///{tmp_path.resolve() / 'firsttrip.db'}"
