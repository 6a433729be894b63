import pytest

from firsttrip.desk import company
from firsttrip.desk.import_file import ImportFile
from firsttrip.desk.importing import Import
from firsttrip.errors import InputError
from firsttrip.project.project import Project
from firsttrip.store import contacts, imports, inbox, outbox, subscriptions
from firsttrip.store.database import Store
from firsttrip.store.priorities import BULK, EVENT

SETTINGS = Project.load().settings
THREE = "phone\n5125550141\n5125550142\n5125550143\n"


@pytest.fixture
def store(tmp_path):
    return Store(f"sqlite:///{tmp_path / 'test.db'}")


@pytest.fixture
def run(store, write):
    def run(content, dry_run=False, **headings):
        return list(Import(store, ImportFile(write(content), SETTINGS, headings), dry_run).run())

    return run


@pytest.mark.parametrize(
    ("content", "headings"),
    [
        ("Phone Number,Full Name,City\n(512) 555-0141,Sam Lee,Austin TX\n", {}),
        ("Leads\nfirst_name;last_name;phone_number;market\nSam;Lee;5125550141;Austin Texas 78701\n", {}),
        ('{"Mobile": "512.555.0141", "name": "Sam Lee", "city": "austin, tx"}\n', {}),
        ("Handy,Who,Phone,Ort\n5125550141,Sam Lee,,atx\n", {"phone": "handy", "name": "Who", "city": "Ort"}),
    ],
)
def test_other_systems_headings_are_read(run, store, content, headings):
    (result,) = run(content, **headings)
    with store.reading() as connection:
        contact = contacts.find(connection, phone="+15125550141")
    assert (result.driver_id, contact.name, store.driver(result.driver_id).city) == (
        contact.driver_id,
        "Sam Lee",
        "austin",
    )


def test_two_columns_of_numbers_are_not_guessed_between(run):
    with pytest.raises(InputError, match="both cell and phone_number"):
        run("Phone Number,Cell\n5125550141,5125550142\n")


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("000-000-0000,,", "no number that a phone can have"),
        ("123-456-7890,,", "no number that a phone can have"),
        ("+44 20 7946 0958,,", "sms.countries"),
        ("5125550141,Chicago Heights,", "city must be"),
        ("5125550141,,perhaps", "true or false"),
    ],
)
def test_a_bad_row_is_refused_with_its_cause(run, row, cause):
    (result,) = run(f"phone,city,unsubscribed\n{row}\n")
    assert (result.result, cause in result.cause) == ("refused", True)


@pytest.mark.parametrize(
    ("heading", "yes", "no"),
    [
        ("Unsubscribed", "TRUE", ""),
        ("SMS Opt In", "no", "yes"),
        ("Do Not Text?", "x", "no"),
        ("unsubscribed_at", "2026-05-01 10:00", ""),
        ("Status", "Unsubscribed", "new lead"),
    ],
)
def test_an_unsubscribed_row_is_an_opt_out_wherever_it_stands(run, heading, yes, no):
    results = run(f"phone,{heading}\n5125550141,{no}\n5125550142,{no}\n512-555-0141,{yes}\n")
    assert [each.result for each in results] == ["opted out", "enrolled", "opted out"]
    assert [each.result for each in run(THREE)] == ["opted out", "already enrolled", "enrolled"]


def test_a_dry_run_says_the_same_and_changes_nothing(run, store):
    content = "phone,unsubscribed\n5125550141,\n5125550141,\n5125550142,yes\n55,\n"
    dry = [each.result for each in run(content, dry_run=True)]
    with store.reading() as connection:
        assert (inbox.find(connection), subscriptions.is_opted_out(connection, "+15125550142")) == ([], False)
    assert dry == [each.result for each in run(content)] == ["enrolled", "already enrolled", "opted out", "refused"]


def test_an_import_can_be_paused_resumed_cancelled_and_made_again(run, store):
    def after(status):
        with store.transaction() as connection:
            imports.set_status(connection, 1, status)
            return len(inbox.ready(connection, BULK, 9)), len(outbox.due(connection, BULK))

    run(THREE)
    with store.transaction() as connection:
        for row, status in zip(inbox.ready(connection, BULK, 2), ["sent", "queued"], strict=True):
            inbox.mark(connection, row, "done")
            outbox.add(connection, row.driver_id, BULK, inbox_id=row.id, kind="notice", text="Hi.", status=status)
        assert imports.progress(connection, 1) == imports.Progress(waiting=2, sent=1, failed=0, not_sent=0)
    assert [after(status) for status in ("paused", "running", "cancelled")] == [(0, 0), (2, 0), (0, 0)]
    assert [each.result for each in run(THREE)] == ["already enrolled", "enrolled", "enrolled"]


def test_an_event_does_not_wait_behind_the_import_or_its_own_drivers_first_text(run, store):
    last = run(THREE)[-1].driver_id
    with store.transaction() as connection:
        company.report(connection, Project.load(), last, company.Event(id="1", type="background_check_cleared"))
        assert [row.driver_id for row in inbox.ready(connection, EVENT, 9)] == [last]
        assert last not in [row.driver_id for row in inbox.ready(connection, BULK, 9)]
