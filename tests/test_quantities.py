import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from factlight_server.text.quantities import agrees, comparable, conflicts, quantities


def only(text):
    (quantity,) = quantities(text)
    return quantity


def relation(claimed, evidence):
    pair = only(claimed), only(evidence)
    if not comparable(*pair):
        return "apart"
    return "agrees" if agrees(*pair) else "conflicts" if conflicts(*pair) else "open"


def rows(table):
    return [tuple(cell.strip() for cell in row.split("|")) for row in table.strip().splitlines()]


SPANS = """
    About 58,000 people live there.                  | About 58,000=count
    It cost more than £4m, or US$5.1 billion.        | more than £4m=money; US$5.1 billion=money
    He paid Rs 5 crore for 40k shares                | Rs 5 crore=money; 40k=count
    a 47-year-old on a 12-mile walk                  | 47-year=measure; 12-mile=measure
    A quarter of homes and two-thirds of shops       | A quarter=share; two-thirds=share
    one in five adults, or nearly half of them       | one in five=share; nearly half=share
    between 40 and 50 people, or 40-50               | between 40 and 50=count; 40-50=count
    It rose from 5 to 10 per cent                    | 5=share; 10 per cent=share
    her third term and his 21st film                 | third=ordinal; 21st=ordinal
    2000 people came in 2000, and 2,000 left         | 2000=count; 2000=date; 2,000=count
    the 2019 elections                               | 2019=date
    He served 1990–1995.                             | 1990=date; 1995=date
    On March 3, 2019, 12 people left at 9pm.         | March 3, 2019=date; 12=count; 9pm=date
    It opened in March and shut on Tuesday.          | March=date; Tuesday=date
    in the late 1990s and the 19th century           | late 1990s=date; 19th century=date
    One person died and 5 in the town are ill        | One=count; 5=count
    It costs £5 a day for a year                     | £5=money; a year=measure
    N5bn for N95 masks on Black Friday               | N5bn=money
    It rose 2% to 5.5%                               | 2%=share; 5.5%=share
    In 122 Hadrian came, not in 480–479 BC           | 122=date; 480=date; 479 BC=date
    on August 3 and 4, 2020, for nine or 10 months   | August 3 and 4, 2020=date; nine or 10 months=measure
    COVID-19, G7, 5G, the A14, H5N1, MH370 and 9/11  |
    No one gave one of the men a second chance.      |
    They may march with Theresa May and June Carter. |
    Covid 19 cases rose.                             |
    Apollo 11 flew after the Second World War.       |
    Thousands saw several hundred fans win 3-1.      |
"""

RELATIONS = """
    a quarter of a million | 250,000 | agrees
    three point five million | 3,500,000 | agrees
    Two thirds said | 66% | agrees
    2000 police officers | 2,000 | agrees
    twelve | 12 | agrees
    a dozen | 12 | agrees
    two hundred and fifty | 250 | agrees
    a hundred and one | 101 | agrees
    half a million | 500,000 | agrees
    two and a half million | 2.5m people | agrees
    1.5 lakh | 1,50,000 | agrees
    Rs 5 crore | 50 million rupees | agrees
    £4m | 4,000,000 pounds | agrees
    $3bn | USD 3 billion | agrees
    $3 billion | $3 million | conflicts
    $3bn | €3bn | apart
    A$5 | US$5 | apart
    4 m | 400 cm | agrees
    4 m | 4 million | apart
    475 pounds | 47.5 lb | conflicts
    475 pounds | 475 lb | agrees
    475 pounds | £475 | agrees
    475 lb | £475 | apart
    a quarter of | 25% | agrees
    one in five | 20 per cent | agrees
    two-thirds | 67% | agrees
    half of | 30% | conflicts
    more than half | 52% | agrees
    5 percentage points | 5% | apart
    two years | 24 months | agrees
    eight months | eight years | conflicts
    100 km | 62 miles | agrees
    100 km | 100 miles | conflicts
    47.5 lb | 21.5 kg | agrees
    6 ft 2 in | 188 cm | agrees
    100 hectares | 1 square kilometre | agrees
    60 mph | 97 km/h | agrees
    2 GW | 2,000 megawatts | agrees
    2 TB | 2,000 GB | agrees
    2 TB | 2,000 | apart
    30°C | 86 degrees Fahrenheit | agrees
    30 degrees | 86 degrees | conflicts
    -5°C | minus five degrees Celsius | agrees
    -5°C | 5°C | conflicts
    100 tons | 100 tonnes | agrees
    third | 3rd | agrees
    twenty-first | 22nd | conflicts
    100th | 101st | conflicts
    third | 3 | apart
    58,000 | 57,912 | agrees
    about 58,000 | 57,912 | agrees
    1.2 million | 1,234,000 | agrees
    1.2 million | 1.3 million | conflicts
    57,912 | about 58,000 | open
    57,912 | 58,000 | open
    57,912 | 57,913 | conflicts
    100 | 140 | conflicts
    20 | 24 | conflicts
    five | six | conflicts
    more than 500 | 612 | agrees
    more than 500 | 480 | conflicts
    more than 500 | 500 | open
    more than 500 | over 600 | agrees
    more than 600 | over 500 | open
    500 | more than 480 | open
    500 | at least 300 | open
    500 | at least 700 | conflicts
    nearly 500 | 490 | agrees
    nearly 500 | 510 | open
    up to 500 | 3 | open
    fewer than 10 | 12 | conflicts
    between 40 and 50 | 45 | agrees
    40-50 | 70 | conflicts
    45 | 40 to 50 | open
    $2-3 million | $2,500,000 | agrees
    2019 | 3 March 2019 | agrees
    March 2019 | 2019-03-03 | agrees
    March 3, 2019 | 3rd March 2019 | agrees
    3 March 2019 | March 2019 | open
    3 March 2019 | 4 March | conflicts
    in March | April 2019 | conflicts
    in March | 2019 | apart
    on Sunday | 3 March 2019 | agrees
    on Tuesday | on Monday | conflicts
    the 1990s | 1994 | agrees
    the early 1990s | 1998 | conflicts
    1994 | the 1990s | open
    nineteenth century | 1850 | agrees
    19th century | 1950 | conflicts
    44 BC | AD 44 | conflicts
    before 1990 | 1985 | open
    about 1990 | 1991 | open
    1968–82 | 1975 | open
    15th and 16th centuries | 1550 | agrees
    a 47-year-old | aged 47 | agrees
    9pm | 21:00 | agrees
    9 a.m. | 21:00 | conflicts
    in 2000 | 2,000 | apart
"""


@pytest.mark.parametrize(("text", "expected"), rows(SPANS))
def test_spans_and_kinds(text, expected):
    assert "; ".join(f"{found.text}={found.kind}" for found in quantities(text)) == expected


@pytest.mark.parametrize(("claimed", "evidence", "expected"), rows(RELATIONS))
def test_relations(claimed, evidence, expected):
    assert relation(claimed, evidence) == expected


def test_a_run_of_years_rules_out_only_what_is_outside_it():
    run = quantities("between 1990 and 1995")
    assert not any(conflicts(only("1992"), end) for end in run)
    assert all(conflicts(only("1999"), end) for end in run)
    assert conflicts(quantities("from 1990 to 1993")[1], run[1])


PIECES = sorted({word for row in rows(SPANS) + rows(RELATIONS) for cell in row[:2] for word in cell.split()})
JOINTS = st.sampled_from([" ", " ", " ", "", "-", "/", "\n", " 0 "])
PHRASES = st.lists(st.tuples(st.sampled_from(PIECES) | st.text(max_size=2), JOINTS), max_size=25).map(
    lambda pairs: "".join(piece + joint for piece, joint in pairs)
)


@given(PHRASES)
def test_spans_are_in_order_and_cut_from_the_text(text):
    end = 0
    for found in quantities(text):
        assert end <= found.start < found.end
        assert found.text == text[found.start : found.end] == found.text.strip()
        end = found.end


@given(PHRASES)
def test_relations_are_consistent(text):
    found = quantities(text)
    for claimed in found:
        assert agrees(claimed, claimed)
        for evidence in found:
            assert comparable(claimed, evidence) == comparable(evidence, claimed)
            assert agrees(claimed, evidence) + conflicts(claimed, evidence) <= comparable(claimed, evidence)


@given(st.integers(1, 10**12), st.sampled_from(["{:,} people", "£{:,}", "about {:,} km", "{:,}%"]))
def test_a_slipped_digit_conflicts(number, form):
    assert relation(form.format(number), form.format(number * 10)) == "conflicts"
    assert relation(form.format(number * 10), form.format(number)) == "conflicts"


@given(st.integers(10_000, 10**12))
def test_rounding_to_two_digits_agrees(number):
    rounded = round(number, 2 - len(str(number)))
    assert relation(f"{rounded:,}", f"{number:,}") == "agrees"
    assert relation(f"{number:,}", f"{rounded:,}") != "conflicts"


@pytest.mark.parametrize("piece", ["9", "1,", "1.", "1-", "nine ", "million ", "$", " ", "March ", "1e999 ", "1 in "])
def test_absurd_input_is_quick(piece):
    quantities("5 km")
    began = time.process_time()
    for repeats in (40, 5000):
        for found in quantities("5 " + piece * repeats):
            assert agrees(found, found)
    assert time.process_time() - began < 2
