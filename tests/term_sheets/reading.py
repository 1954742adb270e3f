"""Fetching a term sheet, and reading what is printed on it."""

import re

import pypdfium2

SHEET = """termSheet { language madeAt title subtitle status notice
    clubOffer { valuation { maximum { amount } } } personalOffer { id }
    parts { leg subtitle sections { topic note
        rows { label text countsAs isTotal amount { amount currency } } } } }"""

_UNSEEN = re.compile("[\u200b\u2068\u2069]")


async def sheet_of(reader, deal):
    return (await reader.deal(deal, SHEET)).term_sheet


def rows(sheet, topic, leg=None):
    return [
        row
        for part in sheet.parts
        for section in part.sections
        for row in section.rows
        if (part.leg, section.topic) == (leg, topic)
    ]


def texts(sheet, topic, leg=None):
    return {row.label: row.text for row in rows(sheet, topic, leg)}


def amounts(sheet, topic, leg):
    return [(row.label, row.amount and row.amount.amount) for row in rows(sheet, topic, leg)]


async def download(reader, deal, query="", **headers):
    if reader.token:
        headers["authorization"] = f"Bearer {reader.token}"
    headers = {name.replace("_", "-"): value for name, value in headers.items()}
    url = f"/deals/{getattr(deal, 'id', deal)}/term-sheet.pdf{query}"
    return await reader.http.get(url, headers=headers)


class Printed:
    def __init__(self, response):
        assert response.status_code == 200, response.text
        self.document = pypdfium2.PdfDocument(response.content)
        self.pages = [page.get_textpage() for page in self.document]
        whole = " ".join(page.get_text_range() for page in self.pages)
        self.text = " ".join(_UNSEEN.sub("", whole).split())

    def lefts(self, *words):
        """Where each of these starts, on the first line that holds them all."""
        page = self.pages[0]

        def places(word):
            search = page.search(word, match_case=True)
            return [page.get_charbox(at, loose=True) for at, _ in iter(search.get_next, None)]

        for anchor in places(words[0]):
            line = [[b[0] for b in places(word) if abs(b[1] - anchor[1]) < 4] for word in words]
            if all(line):
                return [max(lefts) for lefts in line]
        raise AssertionError(f"No line holds {words}.")

    def span(self):
        """The leftmost and the rightmost ink, in points."""
        boxes = [page.get_rect(at) for page in self.pages for at in range(page.count_rects())]
        return min(box[0] for box in boxes), max(box[2] for box in boxes)


async def printed(reader, deal, query="", **headers):
    return Printed(await download(reader, deal, query, **headers))
