"""Files are read as a person reads them."""

import io
import zipfile
from datetime import date

import docx
import openpyxl
import pytest
from PIL import Image, ImageDraw
from pypdf import PdfWriter
from pypdf.generic import ContentStream, DictionaryObject, NameObject
from support.product import ROOT

from factlight_server.errors import InvalidInput
from factlight_server.inputs.files.documents import library_entries
from factlight_server.inputs.files.entries import Account
from factlight_server.inputs.pictures import load_picture
from factlight_server.models.ocr import read_picture_text
from factlight_server.service.own_files import documents_in
from factlight_server.sources.candidate import Candidate
from factlight_server.sources.pages.wiki_text import article_text
from factlight_server.stages.evidence.cut.passages import cut, place_of, sentence_of, words_of

FILLER = "The board met in the hall and heard the reports of its officers at some length before lunch. " * 4


def passages(text):
    """The words and the place of each."""
    document = Candidate("", None, None, text, "caller")
    return {
        words_of(document, [one._replace(context=one.context if one.cell else (one.sentence,))]): place_of(
            document, one
        )
        for one in cut(text, "en")
    }


def cells(text):
    return [sentence_of(None, one) for one in cut(text, "en") if one.cell]


def text_of(path, content=None):
    if content is not None:
        path.write_text(content, encoding="utf-8")
    (document,) = documents_in(path)
    return document.text


def pdf(path, *pages):
    """A page is its pieces of text, each with its place from the top left, and perhaps a size."""
    writer = PdfWriter()
    font = {"/Type": "/Font", "/Subtype": "/Type1", "/BaseFont": "/Helvetica"}
    fonts = {NameObject("/F"): DictionaryObject({NameObject(key): NameObject(one) for key, one in font.items()})}
    for pieces in pages:
        sheet = writer.add_blank_page(600, 800)
        sheet[NameObject("/Resources")] = DictionaryObject({NameObject("/Font"): DictionaryObject(fonts)})
        content = ContentStream(None, writer)
        drawn = (f"BT /F {[*size, 10][0]} Tf {x} {800 - y} Td ({words}) Tj ET" for x, y, words, *size in pieces)
        content.set_data("\n".join(drawn).encode())
        sheet.replace_contents(content)
    writer.write(path)
    return path


def column(x, y, *lines):
    return [(x, y + 12 * at, line) for at, line in enumerate(lines)]


def test_a_pdfs_sentence_runs_on_past_footers_headers_and_a_broken_word(tmp_path):
    def page(number, *body):
        return [(60, 30, "Harbour board, annual report"), *body, (280, 770, f"Report 2026 - {number}")]

    first = page(
        7, (60, 100, "Lighting", 16), *column(60, 700, "The board finds that it is un-", "safe to sail with fewer than")
    )
    second = page(8, *column(60, 100, "12 lamps lit.", "The quay is long."))
    found = passages(text_of(pdf(tmp_path / "a.pdf", first, second)))
    assert {" ".join(words.split()): place for words, place in found.items()} == {
        "Lighting": "page 1",
        "Lighting: The board finds that it is unsafe to sail with fewer than 12 lamps lit.": "page 1, under “Lighting”",
        "Lighting: The quay is long.": "page 2, under “Lighting”",
    }


def test_a_pdfs_line_numbers_and_footnote_marks_join_no_figure(tmp_path):
    lines = [*column(30, 100, "1", "2", "3"), *column(60, 100, "The toll is", "40 pence for a car and", "90")]
    assert text_of(pdf(tmp_path / "a.pdf", [*lines, (71.2, 120, "2", 6), (78, 124, "for a van.")])) == (
        "The toll is 40 pence for a car and 90 for a van.\f"
    )


@pytest.mark.parametrize("by_lines", [False, True])
def test_a_pdfs_columns_are_read_in_order(tmp_path, by_lines):
    left = column(
        60, 100, "The old mill by the river was", "sold to the town last year and", "will be used as a school for"
    )
    right = column(
        320, 100, "the children of the east side of", "the valley when the roof has", "been mended by the builders."
    )
    drawn = sorted([*left, *right], key=lambda piece: piece[1]) if by_lines else [*left, *right]
    assert text_of(pdf(tmp_path / "a.pdf", drawn)) == " ".join(words for *_, words in [*left, *right]) + "\f"


def test_a_pdfs_table_keeps_its_columns_over_an_empty_cell_and_a_pages_end(tmp_path):
    def rows(*lines):
        return [
            (x, 100 + 14 * at, cell)
            for at, row in enumerate(lines)
            for x, cell in zip((60, 200, 300), row, strict=True)
            if cell
        ]

    header = ("Quay", "Boats", "Fees \\(%\\)")
    file = pdf(
        tmp_path / "a.pdf", rows(header, ("North", "12", "40"), ("South", "", "35")), rows(header, ("East", "7", "25"))
    )
    assert passages(text_of(file)) == {
        "Quay: North. Boats: 12.": "page 1, row “North”, column “Boats”",
        "Quay: North. Fees: 40%.": "page 1, row “North”, column “Fees”",
        "Quay: South. Fees: 35%.": "page 1, row “South”, column “Fees”",
        "Quay: East. Boats: 7.": "page 2, row “East”, column “Boats”",
        "Quay: East. Fees: 25%.": "page 2, row “East”, column “Fees”",
    }


def lettered(words, ink="black", ground="white", size=(900, 200)):
    picture = Image.new("RGBA", size, ground)
    ImageDraw.Draw(picture).multiline_text((60, 60), words, ink, font_size=32, spacing=10)
    return picture


def test_a_scanned_pdf_is_recognised(tmp_path):
    lettered("The ferry carries up to\n140 passengers.", size=(1240, 1750)).convert("RGB").save(tmp_path / "scan.pdf")
    assert text_of(tmp_path / "scan.pdf") == "The ferry carries up to 140 passengers.\f"


WORDS = "The ferry carries 140 passengers"


@pytest.mark.parametrize(
    ("picture", "codec"),
    [
        *((lettered(WORDS).rotate(angle, expand=True), "PNG") for angle in (90, 180, 270)),
        (lettered(WORDS, "white", (0, 0, 0, 0)), "PNG"),
        (lettered(WORDS, "black", (0, 0, 0, 0)), "PNG"),
        (lettered(WORDS), "AVIF"),
    ],
    ids=["left", "upside down", "right", "white on nothing", "black on nothing", "avif"],
)
def test_a_pictures_words_are_read_however_it_was_saved(picture, codec):
    picture.save(file := io.BytesIO(), codec)
    assert read_picture_text(load_picture(file.getvalue())) == WORDS


def test_a_phones_heic_picture_is_read():
    assert read_picture_text(load_picture((ROOT / "tests" / "support" / "ferry.heic").read_bytes())) == WORDS


def test_a_word_file_is_read_with_its_changes_accepted(tmp_path):
    def run(words, look=""):
        return f'<w:r><w:rPr>{look}</w:rPr><w:t xml:space="preserve">{words}</w:t></w:r>'

    changes = [
        run("The quay has "),
        '<w:del w:id="1" w:author="a"><w:r><w:delText>40</w:delText></w:r></w:del>',
        f'<w:ins w:id="2" w:author="a">{run("14")}</w:ins>',
        run("3", '<w:vertAlign w:val="superscript"/>'),
        f'<w:moveFrom w:id="3" w:author="a">{run(" old")}</w:moveFrom>',
        f'<w:moveTo w:id="4" w:author="a">{run(" new")}</w:moveTo>',
        *(run(" broken", f"<w:{look}/>") for look in ("strike", "dstrike", "vanish")),
        f"<w:sdt><w:sdtContent>{run(' lamps.')}</w:sdtContent></w:sdt>",
    ]
    document = docx.Document()
    document.add_heading("Lighting", 2)
    document.add_paragraph("HERE")
    document.save(plain := io.BytesIO())
    with zipfile.ZipFile(plain) as old, zipfile.ZipFile(tmp_path / "a.docx", "w") as new:
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b"<w:r><w:t>HERE</w:t></w:r>", "".join(changes).encode()))
    assert text_of(tmp_path / "a.docx") == "## Lighting\n\nThe quay has 14 new lamps."


def test_a_workbooks_cells_are_read_as_they_are_shown(tmp_path):
    sheet = (workbook := openpyxl.Workbook()).active
    sheet.title = "Quays"
    for row in (
        ["Use"],
        [],
        ["Quay", "Summer", None, "Opened"],
        [None, "Full", "Fee"],
        ["North", 0.785, 1200, date(2026, 3, 4)],
    ):
        sheet.append(row)
    sheet.merge_cells("B3:C3")
    sheet["B5"].number_format, sheet["C5"].number_format = "0.0%", '"£"#,##0'
    workbook.save(tmp_path / "a.xlsx")
    assert cells(text := text_of(tmp_path / "a.xlsx")) == [
        f"Quay: North. {cell}." for cell in ("Summer Full: 78.5%", "Summer Fee: £1,200", "Opened: 4 March 2026")
    ]
    assert text.startswith("# Quays")


def test_fact_checks_may_be_a_workbook(tmp_path):
    sheet = (workbook := openpyxl.Workbook()).active
    for row in (["Our checks"], ["Claim", "Verdict", "Date"], ["The quay fell.", False, 46095]):
        sheet.append(row)
    workbook.save(tmp_path / "a.xlsx")
    ((document, *_),) = [(one.document,) for one in library_entries(tmp_path / "a.xlsx", Account())]
    assert (document.review[:2], document.date) == (("The quay fell.", "False"), date(2026, 3, 14))


@pytest.mark.parametrize(
    ("written", "first"),
    [
        (["03.04.2026", "05.06.2026"], date(2026, 4, 3)),
        (["03/04/2026", "14/03/2026"], date(2026, 4, 3)),
        (["03/04/2026", "03/14/2026"], date(2026, 3, 4)),
        (["03/04/2026", "05/06/2026"], None),
    ],
)
def test_a_column_settles_its_own_order_of_day_and_month(tmp_path, written, first):
    (tmp_path / "a.csv").write_text("text,date\n" + "".join(f"A note.,{one}\n" for one in written))
    entries = library_entries(tmp_path / "a.csv", Account())
    if first:
        assert next(entries).document.date == first
    else:
        with pytest.raises(InvalidInput, match="may be 2026-03-04 or 2026-04-03"):
            next(entries)


@pytest.mark.parametrize(
    "table",
    [
        'Quay,Cost (£m)\nNorth,"1,200.5"\n',
        "Our quays\n\nQuay;Cost (£m)\n\nNorth;1.200,5\n",
        "Costs in £ million\nQuay\tCost\nNorth\t1 200.5\n",
        "Cost (£m),Quay\n1.2005E+03,North\n",
        'sep=,\nQuay,"Cost, £ millions"\n"North","1,200.5"\n',
    ],
)
def test_a_cell_has_the_scale_of_its_heading_however_the_table_was_saved(tmp_path, table):
    assert [one.replace(",", "") for one in cells(text_of(tmp_path / "a.csv", table))] == [
        "Quay: North. Cost: £1200.5 million."
    ]


def test_a_pages_table_keeps_its_spans_and_its_heading(tmp_path):
    table = """<table><tr><th rowspan=2>Quay<th colspan=2>Boats<tr><th>2024<th>2025
        <tr><td>North<td>12<sup><a href="#n">1</a></sup><td>15</table>"""
    page = f"<html><title>Harbour</title><article><p>{FILLER}</p><h2>Use</h2>{table}<p>{FILLER}</p></article></html>"
    found = passages(text_of(tmp_path / "a.html", page))
    assert found["Use: Quay: North. Boats 2024: 12."] == "under “Use”, row “North”, column “Boats 2024”"


def test_an_infoboxs_rows_keep_their_heading_rows():
    rows = [
        ("Velmoria",),
        ("Area",),
        ("• Total", "90 km<sup>2</sup>"),
        ("Population",),
        ("• Total", "700"),
        ("Currency", "Crown"),
    ]
    box = "".join(f"<tr><th>{row[0]}</th>{''.join(f'<td>{one}</td>' for one in row[1:])}</tr>" for row in rows)
    lines = article_text(f'<table class="infobox">{box}</table>').split("\n\n")
    assert lines == ["Area, Total: 90 km²", "Population, Total: 700", "Currency: Crown"]


@pytest.mark.parametrize(
    ("text", "read"),
    [
        (
            "There is no truth in the report that\nTolby Quay is to be sold.",
            "There is no truth in the report that Tolby Quay is to be sold.",
        ),
        ("> It is not true that the\n> quay is to be sold.", "It is not true that the quay is to be sold."),
        ("Myths\n\nThe quay is sinking\nThe quay is for sale\n", "Myths: The quay is sinking: The quay is for sale"),
        ("We will not:\n- sell the quay\n- raise the fee", "We will not: raise the fee"),
        ("# Quays\n## North\nIt is shut.\n## South\nIt is open.", "Quays: South: It is open."),
        ("The fee is ~~£40~~ **£14** a [day](https://a.example).", "The fee is £14 a day."),
        ("14/03/2026, 09:12 - Ann Lee: The quay is shut.", "Ann Lee: The quay is shut."),
    ],
)
def test_a_sentence_of_a_text_is_read_whole_and_under_what_governs_it(text, read):
    assert read in [" ".join(words.split()) for words in passages(f"{FILLER}\n\n{text}")]
