"""How time and memory grow with a PDF's length. Usage: long_documents.py ARTICLES PAGES"""

import asyncio
import resource
import sys
import textwrap
import time
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

from msgspec.structs import replace
from pypdf import PdfWriter
from pypdf.generic import ContentStream, DictionaryObject, NameObject

from factlight import CheckRequest, Document
from factlight_server.check.cascade import Cascade
from factlight_server.formats.pdf.text import read_pdf
from factlight_server.inputs.files.rows import read_rows
from factlight_server.service.own_files import documents_in
from factlight_server.settings import read_settings

LINES = 45
LAST = "The Corrin tunnel is 850 metres long."


def write_pdf(path: Path, articles: Path, pages: int) -> None:
    paragraphs = (one for row in read_rows(articles) for one in row.text("text").split("\n") if one.isascii())
    lines = cycle(line for one in paragraphs for line in [*textwrap.wrap(one, 95), ""])
    font = {"/Type": "/Font", "/Subtype": "/Type1", "/BaseFont": "/Helvetica"}
    fonts = {NameObject("/F"): DictionaryObject({NameObject(key): NameObject(one) for key, one in font.items()})}
    writer = PdfWriter()
    for number in range(1, pages + 1):
        sheet, content = writer.add_blank_page(600, 800), ContentStream(None, writer)
        own = [*islice(lines, LINES), "", LAST * (number == pages), *[""] * 8, f"Page {number}"]
        shown = "".join(f"<{line.encode().hex()}> Tj T* " for line in own)
        content.set_data(f"BT /F 10 Tf 13 TL 60 750 Td {shown} ET".encode())
        sheet[NameObject("/Resources")] = DictionaryObject({NameObject("/Font"): DictionaryObject(fonts)})
        sheet.replace_contents(content)
    writer.write(path)


def peak_mb() -> int:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024


async def time_claims(documents: list[Document]) -> None:
    cascade = Cascade(replace(read_settings(), llm="off"), None)
    for name, claim, evidence in [
        ("Loading the models", LAST.replace("850", "5"), [Document(text=LAST)]),
        ("The first claim", "The tunnel at Corrin is 850 m long.", documents),
        ("Another claim", LAST.replace("850", "580"), documents),
    ]:
        started = time.perf_counter()
        check = await cascade.run(CheckRequest(kind="claim", title=claim, evidence=evidence, depth="evidence"))
        places = [one.place for one in check.citations]
        print(f"{name}: {time.perf_counter() - started:.1f} s, {peak_mb()} MB, {check.verdict} {places}")
    await cascade.close()


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        write_pdf(file := Path(folder, "long.pdf"), Path(sys.argv[1]), int(sys.argv[2]))
        before = peak_mb()
        read_pdf(file.read_bytes())
        started = time.perf_counter()
        parts = documents_in(file)
        print(f"Reading: {time.perf_counter() - started:.1f} s, {peak_mb() - before} MB")
    asyncio.run(time_claims(parts))
