"""What each email about an account says. None holds words that a stranger typed."""

from dataclasses import dataclass
from datetime import datetime
from urllib.parse import urlsplit

from babel.languages import get_official_languages

from app.domain.language import Language, Phrase, say
from app.domain.parties import CLUB_ROLES, Role

# Places in the console. A token after "#" reaches no server's log.
HOME = "/#/"


@dataclass(frozen=True, slots=True)
class Mail:
    """The link follows the first paragraph."""

    subject: Phrase
    paragraphs: tuple[Phrase, ...]
    link: str | None = None

    def body(self, language: Language) -> str:
        return "\n\n".join(each.text(language) for each in self.paragraphs)


@dataclass(frozen=True, slots=True)
class Paragraph:
    text: str
    link: str | None = None
    is_heading: bool = False


@dataclass(frozen=True, slots=True)
class Written:
    """An email in its reader's language."""

    language: Language
    subject: str
    paragraphs: tuple[Paragraph, ...]


def as_written(language: Language, subject: str, body: str, link: str | None) -> Written:
    first, *rest = body.split("\n\n")
    return Written(language, subject, (Paragraph(first, link), *map(Paragraph, rest)))


def language_of_country(country: str) -> Language:
    """For a club at which nobody has chosen one."""
    is_arabic = get_official_languages(country)[:1] == (Language.ARABIC.value,)
    return Language.ARABIC if is_arabic else Language.ENGLISH


_ROLES = {
    Role.OWNER: Phrase("owner", "مالك"),
    Role.NEGOTIATOR: Phrase("negotiator", "مفاوض"),
    Role.SCOUT: Phrase("scout", "كشّاف"),
    Role.PROFESSIONAL: Phrase("professional", "محترف"),
    Role.AGENT: Phrase("agent", "وكيل"),
}
_IF_NOT_YOU = Phrase(
    " If it was not you, do nothing.", " إن لم يصدر ذلك عنكم فتجاهلوا هذه الرسالة."
)
_SWITCHED_OFF = {
    "FAILING": Phrase("Five deliveries in a row failed.", "فشلت خمس عمليات تسليم متتالية."),
    "SEAT_ENDED": Phrase("The seat that set it up has ended.", "انتهت عضوية من أنشأه."),
    "PASSWORD_RESET": Phrase(
        "The password of the seat that set it up was reset. Check that the address is yours.",
        "أُعيد تعيين كلمة مرور من أنشأه. تحقّقوا من أن العنوان يخصّكم.",
    ),
    "KEY_REVOKED": Phrase(
        "The API key that set it up was revoked. Check that the address is yours.",
        "أُلغي مفتاح الواجهة البرمجية الذي أُنشئ به. تحقّقوا من أن العنوان يخصّكم.",
    ),
}


def _as_typed(text: str) -> Phrase:
    return Phrase(text, text)


def _seat(role: Role, party: str) -> Phrase:
    if role in CLUB_ROLES:
        return say("{role} at {party}", "{role} في {party}", role=_ROLES[role], party=party)
    return say("the {role} {party}", "{role} باسم {party}", role=_ROLES[role], party=party)


def _with_token(subject: Phrase, text: Phrase, page: str, mutation: str, token: str) -> Mail:
    for_programs = say(
        "With the API, give this token to {mutation}:",
        "لمستخدمي الواجهة البرمجية، هذا هو الرمز المطلوب في {mutation}:",
        mutation=mutation,
    )
    return Mail(subject, (text, for_programs, _as_typed(token)), f"{HOME}{page}?token={token}")


def invitation(role: Role, party: str, token: str, expires_at: datetime) -> Mail:
    text = say(
        "You are invited to Mercato as {seat}. Accept by {day}, with a password of your choice:",
        "أنتم مدعوون إلى ميركاتو بصفة {seat}. اقبلوا واختاروا كلمة مرور في موعد أقصاه {day}:",
        seat=_seat(role, party),
        day=f"{expires_at:%Y-%m-%d}",
    )
    subject = Phrase("Your invitation to Mercato", "دعوتكم إلى ميركاتو")
    return _with_token(subject, text, "invitation", "inviteAccept", token)


def sign_up(role: Role, token: str) -> Mail:
    happened = say(
        "Someone has signed up to Mercato with this address, as {role}.",
        "طُلب التسجيل في ميركاتو بهذا العنوان بصفة {role}.",
        role=_ROLES[role],
    )
    confirm = Phrase(
        " Otherwise confirm within two days, with a password of your choice:",
        " وإلا فأكّدوا التسجيل واختاروا كلمة مرور خلال يومين:",
    )
    subject = Phrase("Confirm your sign-up to Mercato", "أكّدوا تسجيلكم في ميركاتو")
    return _with_token(subject, happened + _IF_NOT_YOU + confirm, "sign-up", "signUpConfirm", token)


def claim_verified(role: Role, party: str) -> Mail:
    text = say(
        "You can now sign in to Mercato as {seat}:",
        "يمكنكم الآن الدخول إلى ميركاتو بصفة {seat}:",
        seat=_seat(role, party),
    )
    return Mail(Phrase("Your claim is verified", "تم توثيق طلبكم"), (text,), HOME)


def claim_rejected(reason: str) -> Mail:
    text = Phrase("An admin of Mercato rejected your claim:", "رفضت إدارة ميركاتو طلبكم:")
    return Mail(Phrase("Your claim was rejected", "رُفض طلبكم"), (text, _as_typed(reason)))


def password_reset(token: str | None) -> Mail:
    """With no token, the address has no password here."""
    subject = Phrase("Resetting your Mercato password", "إعادة تعيين كلمة مروركم في ميركاتو")
    asked = Phrase(
        "Someone asked to reset this address's password.",
        "طُلبت إعادة تعيين كلمة المرور لهذا العنوان.",
    )
    if token is None:
        none = Phrase(
            "This address has no password at Mercato.", "ليس لهذا العنوان كلمة مرور في ميركاتو."
        )
        return Mail(subject, (asked + _IF_NOT_YOU, none))
    choose = Phrase(
        " Otherwise choose a new one within an hour:", " وإلا فاختاروا كلمة جديدة خلال ساعة:"
    )
    return _with_token(subject, asked + _IF_NOT_YOU + choose, "reset", "passwordReset", token)


def password_changed() -> Mail:
    text = Phrase(
        "The password of this address was changed. If it was not you, reset it now:",
        "غُيّرت كلمة المرور لهذا العنوان. إن لم يصدر ذلك عنكم فأعيدوا تعيينها الآن:",
    )
    subject = Phrase("Your Mercato password was changed", "غُيّرت كلمة مروركم في ميركاتو")
    return Mail(subject, (text,), HOME)


def owner_replaced(reason: str) -> Mail:
    invited = Phrase(
        "An admin of Mercato has invited a new owner for your club:",
        "دعت إدارة ميركاتو مالكًا جديدًا لناديكم:",
    )
    ends = Phrase(
        "Your seat ends when the invitation is accepted.", "تنتهي عضويتكم عند قبول الدعوة."
    )
    subject = Phrase("Your club is getting a new owner", "مالك جديد لناديكم")
    return Mail(subject, (invited, _as_typed(reason), ends))


def verification_revoked(reason: str) -> Mail:
    text = Phrase(
        "An admin of Mercato has revoked the verification that your seat rested on:",
        "ألغت إدارة ميركاتو التوثيق الذي قامت عليه عضويتكم:",
    )
    subject = Phrase("Your seat at Mercato has ended", "انتهت عضويتكم في ميركاتو")
    return Mail(subject, (text, _as_typed(reason)))


def webhook_switched_off(url: str, why: str) -> Mail:
    """The rest of the address may hold a secret."""
    off = say(
        "Your webhook at {host} was switched off. ",
        "أُوقف خطّاف الويب الخاص بكم على {host}. ",
        host=urlsplit(url).hostname,
    )
    mending = say(
        "Nothing is lost, and {mutation} switches it on again.",
        "لم يُفقد شيء، ويمكن تشغيله من جديد باستخدام {mutation}.",
        mutation="webhookSwitch",
    )
    subject = Phrase("A webhook of yours was switched off", "أُوقف أحد خطّافات الويب الخاصة بكم")
    return Mail(subject, (off + _SWITCHED_OFF[why], mending))
