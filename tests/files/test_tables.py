import csv
import io
import json
import zipfile

import openpyxl
import pandas
import pytest
from hypothesis import given
from hypothesis import strategies as st

from firsttrip.errors import InputError
from firsttrip.files.log import read_log
from firsttrip.files.tables import read_table

CLEAN = [("Sent it?", "yes, monday"), ("Passed?", 'he said "ok"')]


def pairs(path):
    return [(row["question"], row["answer"]) for row in read_table(path, ["question", "answer"])]


@pytest.mark.parametrize(
    "content",
    [
        'question,answer\nSent it?,"yes, monday"\nPassed?,"he said ""ok"""\n',
        '\ufeffQuestion ; ANSWER;note\r\nSent it?;yes, monday;x\r\nPassed?;"he said ""ok""";\r\n',
        'Export of May, page 1\n\nid\tanswer\tquestion\n1\tyes, monday\tSent it?\n\n\t\t\n2\the said "ok"\tPassed?',
        'question, answer\nSent it?, "yes, monday"\nPassed?, "he said ""ok"""\n',
        'question,answer,"Notes\n(ours)"\nSent it?,"yes, monday",\nPassed?,"he said ""ok""",\n',
        'question|answer\rSent it?|yes, monday\rPassed?|he said "ok"\r',
        '{"Question": "Sent it?", "answer": "yes, monday"}\n\n{"question": "Passed?", "answer": "he said \\"ok\\""}',
    ],
)
def test_files_as_people_save_them_read_like_a_clean_one(write, content):
    assert pairs(write(content)) == CLEAN


def test_a_single_column_keeps_its_commas_and_an_empty_text(write):
    rows = read_table(write('text\nyes, i did\n""\n\n"quoted, too"\n'), ["text"])
    assert [row["text"] for row in rows] == ["yes, i did", "", "quoted, too"]


def test_an_unquoted_tsv_may_hold_stray_quotes(write):
    assert pairs(write('question\tanswer\nOk?\t"sure\nOk?\t"no" he said\n')) == [
        ("Ok?", '"sure'),
        ("Ok?", '"no" he said'),
    ]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "no column named question, answer"),
        ("question,reply\na,b", "no column named answer"),
        ("question,answer,Answer\na,b,c", "more than one column named answer"),
        ("question,answer\nSent it?,yes, monday", "line 2: 3 cells under 2 columns"),
        ("question,answer,note\nSent it?,yes, monday,\na,b,", "line 2: 4 cells under 3 columns"),
        ("question,answer,,\nSent it?,yes, monday,", "line 2: 4 cells under 2 columns"),
        ("question,answer\na,b\nSent it?", "line 3: the row ends before its answer"),
        ('question,answer\na,b\nc,"d\ne,f', "line 3: an unclosed quote"),
        ("question,answer\na," + "b" * 200_000, "over 100,000 characters"),
        ("question,answer\né,b".encode("utf-16"), "not UTF-8"),
        ('{"question": "a"}', "line 1: no answer"),
        ('{"question": "a", "answer": ["b"]}', "answer must be text"),
        ('{"question": "a", "answer": "b"}\n{"question"', "line 2: not one JSON object"),
    ],
    ids=lambda value: ascii(value[:30]),
)
def test_a_file_that_cannot_be_read_names_the_cause(write, content, cause):
    with pytest.raises(InputError, match=cause):
        pairs(write(content))


@pytest.mark.parametrize("cell", ["high", "1.5", "nan", ""])
def test_a_number_must_be_in_its_range(write, cell):
    first, second = read_table(write(f"id;level\n1;0,8\n2;{cell}"), ["level"])
    assert first.number("level", 0, 1) == 0.8
    with pytest.raises(InputError, match="line 3: level must be a number from 0 to 1"):
        second.number("level", 0, 1)


CELLS = st.text(st.characters(exclude_categories=["Cs"], exclude_characters="\0\r")).filter(str.strip)


@given(st.lists(st.tuples(CELLS, CELLS), min_size=1), st.sampled_from([",", ";", "\t", "|", "json"]))
def test_what_a_library_writes_is_read_back(tmp_path, rows, separator):
    text = io.StringIO()
    if separator == "json":
        text.writelines(json.dumps({"question": q, "answer": a}, ensure_ascii=False) + "\n" for q, a in rows)
    else:
        csv.writer(text, delimiter=separator).writerows([("question", "answer"), *rows])
    (tmp_path / "rows").write_bytes(text.getvalue().encode())
    assert pairs(tmp_path / "rows") == rows


def test_a_workbook_reads_like_text(tmp_path):
    workbook = openpyxl.Workbook()
    workbook.active.append(["Notes, on a sheet of their own"])
    sheet = workbook.create_sheet("Pairs")
    for row in [
        ["Export of May"],
        [],
        [None, "ANSWER", "Question"],
        *([None, a, q] for q, a in CLEAN),
        [],
        [1, 34.0, "Age?"],
    ]:
        sheet.append(row)
    workbook.save(path := tmp_path / "rows.xlsx")
    assert pairs(path) == [*CLEAN, ("Age?", "34")]
    workbook.copy_worksheet(sheet)
    workbook.save(path)
    with pytest.raises(InputError, match="in both Pairs and"):
        pairs(path)


def test_parquet_reads_like_text(tmp_path):
    pandas.DataFrame(CLEAN, columns=["Question", "answer"]).to_parquet(tmp_path / "rows.parquet")
    assert pairs(tmp_path / "rows.parquet") == CLEAN


@pytest.mark.parametrize(
    ("name", "cause"), [("a.xlsx", "not an xlsx"), ("a.parquet", "not a Parquet"), ("a.xls", "Save it")]
)
def test_a_file_that_is_not_what_its_name_says(write, name, cause):
    with pytest.raises(InputError, match=cause):
        pairs(write("question,answer\na,b\n", name))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("text,label\nfine,yes\nbro\0ken,no\n", "line 3: a NUL"),
        ('[\n  {"text": "fine", "label": "yes"}\n]', "one JSON array"),
        ('# exported today\n{"text": "fine", "label": "yes"}\n', "line 1: a comment"),
        ("text,label\nfine,yes\n# checked up to here\n", "line 3: a comment"),
    ],
)
def test_the_true_cause_is_named(write, content, cause):
    with pytest.raises(InputError, match=cause):
        read_table(write(content), ["text", "label"])


@pytest.mark.parametrize(("padding", "cause"), [(0, "damaged"), (60_000_000, "unpacks to 60 MB")])
def test_a_damaged_or_overblown_workbook_is_refused(tmp_path, padding, cause):
    (workbook := openpyxl.Workbook()).active.append(["text"])
    workbook.save(path := tmp_path / "rows.xlsx")
    with zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings2.xml", "a" * padding)
        sheet = archive.getinfo("xl/worksheets/sheet1.xml").header_offset + 60
    if not padding:
        path.write_bytes(path.read_bytes()[:sheet] + b"\xff" * 40 + path.read_bytes()[sheet + 40 :])
    with pytest.raises(InputError, match=cause):
        read_table(path, ["text"])


def test_a_log_as_twilio_exports_it_is_read(write):
    log = read_log(
        write(
            "From,To,Body,Status,SentDate,Direction\n"
            "+15125550100,+15125550147,Lost.,undelivered,2026-03-04T10:02:00-08:00,outbound-api\n"
            "+15125550147,+15125550100,yes,received,2026-03-04T10:01:00-08:00,inbound\n"
            "+15125550100,+15125550147,Done?,delivered,2026-03-04T10:00:00-08:00,outbound-reply\n"
        )
    )
    assert (log.driver.names, [log.text.names[code] for code in log.text.codes]) == (["15125550147"], ["yes", "Done?"])
    assert (log.by_agent.tolist(), log.time[0] - log.time[1]) == ([False, True], 60)
