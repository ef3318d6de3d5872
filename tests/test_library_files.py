"""Reading what goes into the library. No rating may be lost without a word."""

import gzip
import json
from datetime import date
from pathlib import Path

import docx
import pytest
from pypdf import PdfWriter
from pypdf.generic import ContentStream, DictionaryObject, NameObject
from support.reviews import FERRY, TAX, feed, review

import factlight_export.wording
from factlight_server.errors import InvalidInput
from factlight_server.inputs.files.documents import library_entries
from factlight_server.inputs.files.entries import Account
from factlight_server.models.wording.ratings import meaning_of

MARKUP = json.dumps(review(FERRY, "False", "https://facts.example/ferry"))
MICRODATA = f"""<div itemscope itemtype="http://schema.org/ClaimReview"><p itemprop="claimReviewed">{FERRY}</p>
<div itemprop="reviewRating" itemscope itemtype="http://schema.org/Rating">
<b itemprop="alternateName">False</b></div></div>"""


@pytest.fixture
def read(tmp_path):
    def documents_and_account(name, content=None):
        if content is not None:
            (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        account = Account()
        return [entry.document for entry in library_entries(tmp_path / name, account)], account

    return documents_and_account


def ratings(documents):
    return [one.review[:2] for one in documents if one.review]


def page(markup):
    story = "A post that has been widely shared this week makes a claim about the ferry, so we looked into it. " * 4
    return f"<html><head><title>{FERRY}</title></head><body><article><p>{story}</p></article>{markup}</body></html>"


@pytest.mark.parametrize(
    "markup",
    [
        f'<script type="application/ld+json">{MARKUP}</script>',
        f'<script type="application/ld+json">//<![CDATA[\n{MARKUP}\n//]]></script>',
        f'<script type="application/ld+json">/*<![CDATA[*/{MARKUP}/*]]>*/</script>',
        f'<script type="application/ld+json"><!-- {MARKUP} --></script>',
        f'<script type="application/ld+json">{{oops</script><script type="application/ld+json">[{MARKUP}]</script>',
        MICRODATA,
    ],
    ids=["plain", "cdata", "commented cdata", "comment", "after a broken one", "microdata"],
)
def test_a_pages_rating_is_read_in_any_markup(read, markup):
    assert ratings(read("check.html", page(markup))[0]) == [(FERRY, "False")]


def test_markup_that_cannot_be_read_is_not_passed_over(read):
    with pytest.raises(InvalidInput, match="ClaimReview"):
        read("check.html", page(f'<script type="application/ld+json">{MARKUP[:-60]}</script>'))


@pytest.mark.parametrize(
    "table",
    [
        f"Claim,Verdict\n{FERRY},False\n",
        f"text;RATING\n{FERRY};False\n\n",
        f"title,claim,rating\nNo ferry ran aground,{FERRY},False\n",
        f"Our checks\nstatement\tverdict\n{FERRY}\tFalse\n",
    ],
)
def test_a_tables_claim_and_rating_are_found_under_their_usual_names(read, table):
    assert ratings(read("checks.csv", table)[0]) == [(FERRY, "False")]


def test_an_import_accounts_for_each_column_and_each_rating_not_understood(read):
    table = f"Claim,Verdict,Shelf,Review Publication Date\n{FERRY},False,a,2026-02-11 09:00:00\n{TAX},Blue kettle,b,\n"
    documents, account = read("checks.csv", table)
    assert [one.date for one in documents] == [date(2026, 2, 11), None]
    assert ratings(documents) == [(FERRY, "False"), (TAX, "Blue kettle")]
    assert account.not_understood == {"Blue kettle": 1}
    assert [name.lower() for name, role in account.columns.items() if role is None] == ["shelf"]
    assert "Blue kettle" in " ".join(account.lines())


def test_a_feed_gives_who_said_it_and_where(read):
    whole = review(TAX, "Pants on Fire", "https://facts.example/tax", author={"name": "A blog"})
    whole["itemReviewed"]["appearance"] = [{"url": "https://blog.example/rain"}]
    (document,), account = read(
        "feed.json.gz", gzip.compress(json.dumps(feed(whole, {"@type": "ClaimReview"})).encode())
    )
    assert (document.review.publisher, document.review.claimant) == ("Harbour Facts", "A blog")
    assert list(document.review.appearances) == ["https://blog.example/rain"]
    assert account.without_claim == 1


def test_half_an_emoji_does_not_spoil_a_feed(read):
    reviews = review(f"{TAX} \ud83d", "False", ""), review(f"\ude00 {TAX}", "False", ""), review(FERRY, "True", "")
    documents, _ = read("feed.json", json.dumps(feed(*reviews)))
    assert [TAX in one.review.claim.encode().decode() for one in documents] == [True, True, False]


def test_a_feed_that_is_cut_short_is_refused(read):
    with pytest.raises(InvalidInput, match="not valid JSON"):
        read("feed.json", json.dumps(feed(*[review(FERRY, "False", "")] * 3))[:-90])


def test_ratings_that_the_model_never_saw_are_understood():
    rows = (Path(factlight_export.wording.__file__).parent / "held_out" / "ratings.tsv").read_text("utf-8").splitlines()
    wrong = [row for row in rows if meaning_of(row.split("\t")[1]) != row.split("\t")[0]]
    assert len(rows) > 50 and len(wrong) <= 2, wrong


def write_pdf(path, words, password=None):
    writer = PdfWriter()
    sheet = writer.add_blank_page(600, 200)
    font = {"/Type": "/Font", "/Subtype": "/Type1", "/BaseFont": "/Helvetica"}
    fonts = {NameObject("/F"): DictionaryObject({NameObject(key): NameObject(one) for key, one in font.items()})}
    sheet[NameObject("/Resources")] = DictionaryObject({NameObject("/Font"): DictionaryObject(fonts)})
    content = ContentStream(None, writer)
    content.set_data(f"BT /F 12 Tf 20 100 Td ({words}) Tj ET".encode())
    sheet.replace_contents(content)
    if password:
        writer.encrypt(password, algorithm="AES-128")
    writer.write(path)


def test_pdf_and_word_files_give_their_text(read, tmp_path):
    write_pdf(tmp_path / "Report.PDF", FERRY)
    word = docx.Document()
    word.add_paragraph(FERRY)
    word.add_table(1, 1).cell(0, 0).text = TAX
    word.save(tmp_path / "report.docx")
    assert [one.text for one in read("Report.PDF")[0]] == [f"{FERRY}\f"]
    assert [one.text for one in read("report.docx")[0]] == [f"{FERRY}\n\n{TAX}"]


def test_an_office_file_without_readable_text_says_why(read, tmp_path):
    write_pdf(tmp_path / "scan.pdf", "")
    write_pdf(tmp_path / "locked.pdf", FERRY, "secret")
    (tmp_path / "torn.docx").write_bytes(b"PK\x03\x04")
    for name, why in {"scan.pdf": "holds no text", "locked.pdf": "password", "torn.docx": "damaged"}.items():
        with pytest.raises(InvalidInput, match=why):
            read(name)
