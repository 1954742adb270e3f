"""An email as MIME."""

from email import policy
from email.header import Header
from email.message import EmailMessage
from email.utils import formatdate, parseaddr
from html import escape

from app.domain.language import Language
from app.domain.mails import Paragraph, Written
from app.jobs.mail.parcels import Envelope

_POLICY = policy.default.clone(max_line_length=76, refold_source="none")
_LONGEST_LINE = 998
_RIGHT_TO_LEFT_MARK = "\u200f"


def as_message(envelope: Envelope, sender: str, public_url: str) -> EmailMessage:
    written, own_address = envelope.written, parseaddr(sender)[1]
    message = EmailMessage(_POLICY.clone(utf8=not (envelope.address + own_address).isascii()))
    message["From"], message["To"], message["Date"] = sender, envelope.address, formatdate()
    message.set_raw("Message-ID", f"<{envelope.id}@{own_address.rpartition('@')[2]}>")
    message.set_raw("Subject", _subject(written.subject))
    message["Auto-Submitted"] = "auto-generated"
    text = _as_text(written, public_url)
    message.set_content(text, cte=_encoding(text))
    # Many clients lay plain text out from the left whatever it holds.
    if written.language is Language.ARABIC:
        message.add_alternative(_as_html(written, public_url), subtype="html", cte="base64")
    message["Content-Language"] = written.language.value
    return message


def _subject(text: str) -> str:
    """Encoded here, because the library would decode a name that looks like an encoded word."""
    line = " ".join(text.split())
    is_plain = line.isascii() and line.isprintable() and "=?" not in line
    return Header(line, "ascii" if is_plain else "utf-8", header_name="Subject").encode()


def _encoding(text: str) -> str:
    """Unencoded where it can be, so that a link in a maildir can be copied as it stands."""
    fits = max(map(len, text.split("\n"))) <= _LONGEST_LINE
    return "7bit" if fits and text.isascii() else "quoted-printable"


def _as_text(written: Written, public_url: str) -> str:
    blocks = []
    for each in written.paragraphs:
        # A token stays bare, to be copied. A line may begin with a name in another script.
        marked = written.language is Language.ARABIC and not each.text.isascii()
        text = f"{_RIGHT_TO_LEFT_MARK if marked else ''}{each.text}{':' if each.is_heading else ''}"
        blocks.append(f"{text}\n{public_url}{each.link}" if each.link else text)
    return "\n\n".join(blocks) + "\n"


def _paragraph(each: Paragraph, public_url: str) -> str:
    text = escape(each.text).replace("\n", "<br>")
    if each.is_heading:
        return f"<h3>{text}</h3>"
    if each.text.isascii():
        text = f'<span dir="ltr">{text}</span>'
    if each.link:
        url = escape(public_url + each.link)
        text += f'<br><a dir="ltr" href="{url}">{url}</a>'
    return f"<p>{text}</p>"


def _as_html(written: Written, public_url: str) -> str:
    """Webmail drops the outer elements, so the direction is set again inside them."""
    content = "\n".join(_paragraph(each, public_url) for each in written.paragraphs)
    return (
        '<!DOCTYPE html><html lang="ar" dir="rtl"><head><meta charset="utf-8"></head><body>\n'
        '<div lang="ar" dir="rtl" style="text-align:right;overflow-wrap:anywhere">\n'
        f"{content}\n</div></body></html>\n"
    )
