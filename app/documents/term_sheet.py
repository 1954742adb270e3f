"""A term sheet as the data that term_sheet.typ lays out."""

from typing import Any

from app.documents.fitting import longest_within, respelt, shortened, wrappable
from app.domain.language import Phrase
from app.domain.term_sheet.quoting import instant
from app.domain.term_sheet.sheet import Part, Row, Section, TermSheet

TEMPLATE = "term_sheet.typ"
# Of all rows together. Two offers may hold 2 MB of text, which would fill hundreds of pages.
MAX_CHARACTERS = 40_000

_SHORTENED = Phrase(
    "The longest texts are shortened at […]. The JSON term sheet has them in full.",
    "اختُصرت أطول النصوص عند العلامة […]، وهي كاملة في النسخة الرقمية (JSON).",
)
_RESPELT = Phrase(
    "Characters that this sheet's fonts lack are spelt roughly in Latin letters, in square "
    "brackets. The JSON term sheet has the originals.",
    "الحروف التي لا تدعمها خطوط هذه الورقة مكتوبة بحروف لاتينية تقريبية بين معقوفين، "
    "وأصلها في النسخة الرقمية (JSON).",
)
_FOOTER = Phrase("A record, not a contract", "سجل وليس عقداً")


def page_data(sheet: TermSheet) -> dict[str, Any]:
    texts = [row.text for part in sheet.parts for each in part.sections for row in each.rows]
    fit = _Fitter(texts)
    parts = [fit.part(part) for part in sheet.parts]
    return {
        "language": sheet.language,
        "title": fit.heading(sheet.title),
        "subtitle": fit.heading(sheet.subtitle),
        "status": sheet.status,
        "notice": sheet.notice,
        "warnings": [warning.text(sheet.language) for warning in fit.warnings],
        "parts": parts,
        "footer": _FOOTER.text(sheet.language),
        "reference": f"{sheet.deal_id} · {instant(sheet.made_at).english}",
    }


class _Fitter:
    def __init__(self, texts: list[str]) -> None:
        # Cut twice: first to bound the respelling, then because respelling lengthens a text.
        first_cut = longest_within(map(len, texts), MAX_CHARACTERS)
        spelt = [respelt(shortened(text, first_cut)) for text in texts]
        second_cut = longest_within((len(text) for text, _ in spelt), MAX_CHARACTERS)
        self._fitted = {
            text: wrappable(shortened(latin, second_cut))
            for text, (latin, _) in zip(texts, spelt, strict=True)
        }
        self.warnings = []
        if max(map(len, texts)) > first_cut or max(len(text) for text, _ in spelt) > second_cut:
            self.warnings.append(_SHORTENED)
        if any(changed for _, changed in spelt):
            self.warnings.append(_RESPELT)

    def heading(self, text: str) -> str:
        return wrappable(respelt(text)[0])

    def part(self, part: Part) -> dict[str, Any]:
        sections = [self._section(section) for section in part.sections]
        return {"title": part.title, "subtitle": part.subtitle, "sections": sections}

    def _section(self, section: Section) -> dict[str, Any]:
        rows = [self._row(row) for row in section.rows]
        return {"title": section.title, "note": section.note, "rows": rows}

    def _row(self, row: Row) -> dict[str, Any]:
        return {
            "label": row.label,
            "text": self._fitted[row.text],
            "amount": row.amount and str(row.amount),
            "counts-as": row.counts_as,
            "is-total": row.is_total,
        }
