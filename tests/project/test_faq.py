import pytest

from firsttrip.errors import InputError
from firsttrip.project.faq import read_faq


def answers(path, **more):
    return [(a.when, a.variation["text"]) for entry in read_faq(path, **more).values() for a in entry.answers]


def test_a_help_centres_export_is_read_as_it_is(write):
    body = '<p>Paid&nbsp;on <b>Friday</b></p><ul><li>See <a href=""https://example.com/pay"">rates</a></li></ul>'
    table = write(f'Articles\n\nID;Title;Body\n7;When am I paid?;"{body}"\n8;A draft;\n')
    assert answers(table) == [({}, "Paid on Friday. See rates (https://example.com/pay)")]


def test_a_long_article_is_its_first_sentences_and_its_link(write):
    [(_, text)] = answers(write(f"question,answer,url\nWhy?,{'This is one sentence. ' * 40},https://example.com/a\n"))
    assert text.endswith("sentence. More at https://example.com/a") and len(text) < 340


def test_rows_of_one_question_differ_by_city_or_value(write):
    table = write("question,answer,city,when\nFee?,$5,New York,\nFee?,$9,,vehicle: car | van\nFee?,{fee} {x y},,\n")
    assert answers(table, cities={"nyc": "New York"}) == [
        ({"city": ("nyc",)}, "$5"),
        ({"vehicle": ("car", "van")}, "$9"),
        ({}, "{fee} (x y)"),
    ]


@pytest.mark.parametrize(("row", "message"), [(",Yes,", "question is empty"), ("Why?,Yes,cars", "when must look like")])
def test_a_bad_row_is_named(write, row, message):
    with pytest.raises(InputError, match=f"line 2.*{message}"):
        read_faq(write(f"question,answer,when\n{row}\n"))


def test_articles_may_share_a_title_and_hold_styles_and_mail_links(write):
    first = "<style>p{color:red}</style><a href='mailto:pay@example.com'><b>Write</b></a>"
    table = write(f"title,body\nOverview,{first}\nOverview,Second.\n")
    assert answers(table) == [({}, "Write (pay@example.com)"), ({}, "Second.")]
