import pytest
from hypothesis import given
from hypothesis import strategies as st

from firsttrip.text.private_numbers import MASK, masked


@pytest.mark.parametrize(
    "text",
    [
        "4111 1111 1111 1111",
        "heres my card 5555-5555-5555-4444 ok",
        "378282246310005",
        "policy is in, pay me at 4111111111111111 cvv 123",
        "my social is 078-05-1120",
        "078 05 1120",
        "social 078/05/1120",
        "account number:123456789012",
        "4111111111111111/1227",
        "routing/account 021000021/123456789012",
        "ssn078051120",
        "SSN: 078051120.",
        "routing 021000021 account 1234567",
        "acct#5125550147",
        "12345678 is my checking",
        "for direct deposit use 0001234567890",
        "GB82 WEST 1234 5698 7654 32",
    ],
)
def test_private_numbers_are_hidden(text):
    assert MASK in masked(text)
    assert not any(character.isdigit() for character in masked(text))


@pytest.mark.parametrize(
    "text",
    [
        "call me at 512-555-0147",
        "my new number is 5125550147",
        "my account has the wrong phone, its 512 555 0147",
        "policy number 123456789",
        "insurance card says 99887766",
        "license 12345678 expires 2028-03-14",
        "born 03-14-1990, made my account 03-14-2026",
        "vin 1HGCM82633A004352",
        "drove 2015 2016 2017 2018",
        "its a 2014 with 148000 miles",
        "https://example.com/documents/123456789",
        "my bank charged me $35",
        "my card runs 01/02/2026 - 01/02/2027",
    ],
)
def test_other_numbers_stay(text):
    assert masked(text) == text


def test_a_number_that_the_text_before_announced_is_hidden():
    assert (masked("12345678"), masked("12345678", earlier="my bank account is")) == ("12345678", MASK)


@given(st.text("0123456789 -.acnosstr#٣²"))
def test_any_text_can_be_masked_and_loses_only_numbers(text):
    def letters(of):
        return [character for character in of if character.isalpha()]

    assert letters(masked(text).replace(MASK, "")) == letters(text)
