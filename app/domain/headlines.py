"""One sentence for a row, written for the reader's side. Each text is (English, Arabic)."""

from dataclasses import dataclass

from app.domain.deals import CloseReason, DealStage
from app.domain.events import EventType
from app.domain.language import Language, isolated
from app.domain.negotiation.progress import DealBox
from app.domain.words import DealType, Leg, Side

Text = tuple[str, str]

_MOVES: dict[DealType | None, Text] = {
    DealType.PERMANENT: ("transfer to", "انتقال"),
    DealType.LOAN: ("loan to", "إعارة"),
    DealType.FREE: ("free move to", "انتقال حر"),
    DealType.RENEWAL: ("renewal with", "تجديد"),
    None: ("move to", ""),
}
_OWN_MOVES: dict[DealType | None, Text] = {
    DealType.PERMANENT: ("signing of", "انتقال"),
    DealType.LOAN: ("loan signing of", "إعارة"),
    DealType.FREE: ("free signing of", "انتقال حر"),
    DealType.RENEWAL: ("renewal with", "تجديد"),
    None: ("move for", ""),
}
_DEALS: dict[Side | None, Text] = {
    Side.ACQUIRING_CLUB: ("Your {move} {person}", "صفقتكم مع {person} ({move})"),
    Side.OWNING_CLUB: (
        "{person}'s {move} {acquirer}",
        "صفقة خروج {person} إلى {acquirer} ({move})",
    ),
    Side.PROFESSIONAL: ("{person}'s {move} {acquirer}", "عرض {acquirer} على {person} ({move})"),
    None: ("{person}'s {move} {acquirer}", "صفقة {person} مع {acquirer} ({move})"),
}
_FROZEN = "FROZEN"
_STATUSES: dict[str, Text] = {
    DealBox.WORK_OWED: ("needs your answer", "بانتظار ردّكم"),
    DealBox.WAITING: ("is under negotiation", "قيد التفاوض"),
    DealBox.TRAY: ("is outside your listing's policy", "خارج نطاق شروط إعلانكم"),
    DealBox.DRAFTS: ("is a draft", "مسودة لم تُرسل"),
    DealBox.AGREED: ("is agreed and awaits registration", "تم الاتفاق وبقي التسجيل"),
    DealStage.INVITATION_SENT: ("is waiting for a club to join", "بانتظار انضمام النادي"),
    DealStage.REGISTERED: ("is registered", "تم التسجيل"),
    _FROZEN: ("is frozen, as the listing was withdrawn", "تم التجميد لسحب الإعلان"),
    CloseReason.WITHDRAWN: ("was withdrawn", "تم الانسحاب"),
    CloseReason.CONSENT_REFUSED: ("was refused", "رُفضت الموافقة"),
    CloseReason.OVERTAKEN: ("was overtaken by another move", "تم الاتفاق على صفقة أخرى"),
    CloseReason.IMPASSE: ("closed at an impasse", "تم الإغلاق لتعثّر التفاوض"),
    CloseReason.STALE: ("closed after 30 quiet days", "تم الإغلاق بعد 30 يومًا بلا نشاط"),
    CloseReason.CANCELLED: ("was cancelled by all sides", "تم الإلغاء باتفاق الجميع"),
    CloseReason.CONDITION_FAILED: ("closed, as a condition failed", "تم الإغلاق لعدم تحقق شرط"),
    CloseReason.CONTRACT_CHANGED: ("closed, as his contract changed", "تم الإغلاق لتغيّر عقده"),
    CloseReason.NOT_REGISTERED: ("closed unregistered", "تم الإغلاق دون تسجيل"),
    CloseReason.VOIDED: ("had its registration voided", "أُبطل التسجيل"),
}
_LEGS: dict[Leg | None, Text] = {
    Leg.CLUB: ("club terms", "شروط الناديين"),
    Leg.PERSONAL: ("personal terms", "الشروط الشخصية"),
    None: ("the terms", "الشروط"),
}
_EVENTS: dict[EventType, Text] = {
    EventType.OFFER_SENT: ("an offer on {leg} was sent", "أُرسل عرض بشأن {leg}"),
    EventType.OFFER_COUNTERED: ("a counter-offer on {leg} was sent", "أُرسل عرض مضاد بشأن {leg}"),
    EventType.OFFER_SEEN: ("the offer on {leg} was seen", "تم الاطلاع على عرض {leg}"),
    EventType.OFFER_ACCEPTED: ("the offer on {leg} was accepted", "قُبل عرض {leg}"),
    EventType.OFFER_REJECTED: ("the offer on {leg} was rejected", "رُفض عرض {leg}"),
    EventType.OFFER_WITHDRAWN: ("the offer on {leg} was withdrawn", "سُحب عرض {leg}"),
    EventType.OFFER_EXPIRED: ("the offer on {leg} expired", "انتهت مهلة عرض {leg}"),
    EventType.ACCEPTANCE_LAPSED: ("the acceptance of {leg} lapsed", "سقط قبول {leg}"),
    EventType.LEG_STATE_CHANGED: ("the state of {leg} changed", "تغيّرت حالة {leg}"),
    EventType.APPROVAL_REQUESTED: ("an owner's approval was requested", "طُلب اعتماد مالك النادي"),
    EventType.DRAFT_RETURNED: ("a draft was returned", "أُعيدت مسودة"),
    EventType.CONSENT_GIVEN: ("consent was given", "مُنحت الموافقة"),
    EventType.CONSENT_REFUSED: ("consent was refused", "رُفضت الموافقة"),
    EventType.DEAL_REACHED_YOU: ("a deal with {acquirer} reached you", "وصلتكم صفقة مع {acquirer}"),
    EventType.FREE_MOVE_NOTICE: ("talks on a free move were opened", "بدأت مفاوضات انتقال حر"),
    EventType.DEAL_FROZEN: ("the deal was frozen", "جُمّدت الصفقة"),
    EventType.DEAL_THAWED: ("the deal was unfrozen", "رُفع تجميد الصفقة"),
    EventType.DEAL_GOING_STALE: (
        "the deal will close if it stays quiet",
        "ستُغلق الصفقة إن بقيت بلا نشاط",
    ),
    EventType.DEAL_AGREED: ("the deal{whose} is agreed", "تم الاتفاق{whose}"),
    EventType.DEAL_SIGNED: ("the contract was signed", "وُقّع العقد"),
    EventType.DEAL_REGISTERED: ("he was registered", "تم التسجيل"),
    EventType.DEAL_CLOSED: ("the deal{whose} was closed", "أُغلقت الصفقة{whose}"),
    EventType.CANCELLATION_REQUESTED: ("cancellation was requested", "طُلب إلغاء الصفقة"),
    EventType.CANCELLATION_DECLINED: ("cancellation was declined", "رُفض إلغاء الصفقة"),
    EventType.CLUB_INVITED: ("a club was invited to join", "دُعي نادٍ إلى الانضمام"),
    EventType.CLUB_JOINED: ("the invited club has joined", "انضم النادي المدعو"),
    EventType.PERSON_NEEDS_INVITATION: (
        "a deal is waiting for him to be invited",
        "صفقة بانتظار دعوته",
    ),
    EventType.LEG_REFERRED: ("{leg} were referred to the admins", "أُحيلت {leg} إلى الإدارة"),
    EventType.DISCLOSURE_CHANGED: (
        "the data disclosed about him was changed",
        "تغيّرت البيانات المكشوفة عنه",
    ),
    EventType.CONDITION_PROPOSED: ("a condition was proposed", "اقتُرح شرط"),
    EventType.CONDITION_REPORTED: ("the outcome of a condition was reported", "أُبلغ عن نتيجة شرط"),
    EventType.MILESTONE_ADDED: ("a milestone was added", "أُضيفت خطوة"),
    EventType.MILESTONE_PLANNED: ("the plan for a milestone was changed", "أُعيدت جدولة خطوة"),
    EventType.MILESTONE_REMOVED: ("a milestone was removed", "حُذفت خطوة"),
    EventType.MILESTONE_MET: ("a milestone was marked as met", "سُجّل إنجاز خطوة"),
    EventType.MILESTONE_FAILED: ("a milestone was marked as failed", "سُجّل إخفاق خطوة"),
    EventType.ADD_ON_CLAIMED: ("an add-on was claimed", "قُدّمت مطالبة بمبلغ إضافي"),
    EventType.ADD_ON_CONFIRMED: ("a claim was confirmed", "أُقرّت مطالبة"),
    EventType.ADD_ON_DECLINED: ("a claim was dropped", "أُسقطت مطالبة"),
    EventType.PAYMENT_MARKED: ("a payment was marked as made", "سُجّل سداد دفعة"),
    EventType.PAYMENT_CONFIRMED: ("a payment was confirmed", "أُكّد استلام دفعة"),
    EventType.PAYMENT_DISPUTED: ("a payment was disputed", "اعتُرض على دفعة"),
    EventType.REVIEW_RECEIVED: ("you were reviewed", "كُتب تقييم عنكم"),
    EventType.LOAN_END_REQUESTED: (
        "an early end to the loan was requested",
        "طُلب إنهاء الإعارة مبكرًا",
    ),
    EventType.LOAN_ENDED: ("the loan was ended", "أُنهيت الإعارة"),
    EventType.CONTRACT_END_REQUESTED: (
        "his club asks to end his contract",
        "يطلب ناديه إنهاء عقده",
    ),
    EventType.CONTRACT_END_DECLINED: ("his contract runs on", "عقده مستمر"),
    EventType.CONTRACT_ENDED: ("his contract was ended", "أُنهي عقده"),
    EventType.CONTRACT_RECORD_REQUESTED: (
        "a club states a contract, which awaits confirmation",
        "سجّل نادٍ عقدًا بانتظار التأكيد",
    ),
    EventType.CONTRACT_RECORD_DECLINED: ("the stated contract was declined", "رُفض العقد المسجَّل"),
    EventType.CONTRACT_RECORDED: ("his contract was put on file", "أُثبت عقده"),
    EventType.MESSAGE_SENT: ("a message on {leg} was sent", "أُرسلت رسالة بشأن {leg}"),
    EventType.MESSAGES_READ: ("the messages on {leg} were read", "قُرئت رسائل {leg}"),
    EventType.DOCUMENT_ADDED: ("a document on {leg} was added", "أُضيف مستند بشأن {leg}"),
    EventType.QUESTION_ASKED: ("a question on {leg} was asked", "طُرح سؤال بشأن {leg}"),
    EventType.QUESTION_ANSWERED: ("a question on {leg} was answered", "أُجيب عن سؤال بشأن {leg}"),
    EventType.QUESTION_DECLINED: (
        "a question on {leg} was declined",
        "رُفضت الإجابة عن سؤال بشأن {leg}",
    ),
    EventType.FOLLOW_UP_DUE: ("your approach is still unanswered", "عرضكم ما زال بلا ردّ"),
    EventType.FOLLOWED_UP: ("the offer on {leg} was followed up", "أُرسلت متابعة لعرض {leg}"),
    EventType.ESCALATED: ("the offer on {leg} was escalated", "صُعّد عرض {leg}"),
    EventType.OFFER_EXPIRING: ("the offer on {leg} expires soon", "تنتهي مهلة عرض {leg} قريبًا"),
    EventType.WINDOW_CLOSING: ("the registration window closes soon", "تُغلق فترة التسجيل قريبًا"),
    EventType.ADVICE_GIVEN: ("his agent gave a recommendation", "قدّم وكيله توصية"),
    EventType.INSTRUCTION_GIVEN: ("he instructed his agent", "أعطى وكيله تعليمات"),
    EventType.PROCEDURE_PROPOSED: ("an arbitrator for {leg} was proposed", "اقتُرح محكّم بشأن {leg}"),
    EventType.PROCEDURE_AGREED: (
        "the arbitrator for {leg} was accepted",
        "اتُّفق على محكّم بشأن {leg}",
    ),
    EventType.IMPASSE_DECLARED: ("an impasse on {leg} was declared", "أُعلن تعثّر التفاوض على {leg}"),
    EventType.ARBITRATION_OPENED: ("{leg} went to the arbitrator", "أُحيلت {leg} إلى المحكّم"),
    EventType.VERDICT_GIVEN: (
        "the arbitrator gave his verdict on {leg}",
        "أصدر المحكّم قراره بشأن {leg}",
    ),
    EventType.APPLICATION_MADE: ("he was put forward for a need", "رُشّح لاحتياج"),
    EventType.APPLICATION_WITHDRAWN: ("his application was withdrawn", "سُحب ترشيحه"),
    EventType.APPLICATION_DECLINED: ("his application was declined", "رُفض ترشيحه"),
    EventType.LISTING_MATCHED: ("he is listed, and fits your need", "معروض ويطابق احتياجكم"),
    EventType.NEED_MATCHED: ("a new need fits him", "احتياج جديد يناسبه"),
    EventType.SHORTLISTED_PERSON_LISTED: ("he has been listed", "أصبح معروضًا"),
    EventType.SHORTLISTED_PERSON_IN_FREE_WINDOW: (
        "his free window has opened",
        "بدأت فترة تفاوضه الحر",
    ),
}
_WITH_ACQUIRER: Text = (" with {acquirer}", " مع {acquirer}")
_BY_OTHERS: Text = (" by {doer}", " من طرف {doer}")
_BY_READER: Text = (" by your side", " من طرفكم")
_BY_PERSON: Text = (" by his side", " من طرفه")
_LISTED_BY_READER: Text = ("You list {person}", "أنتم تعرضون {person}")
_LISTED_BY_CLUB: Text = ("{owner} lists {person}", "{owner} يعرض {person}")
_LISTED_HIMSELF: Text = ("{person} seeks a free move", "{person} يبحث عن انتقال حر")
_NO_LONGER_LISTED: Text = ("{person} is no longer listed", "لم يعد {person} معروضًا")
_SOUGHT_BY_READER: Text = ("You seek: {need}", "أنتم تبحثون عن: {need}")
_SOUGHT_BY_CLUB: Text = ("{acquirer} seeks: {need}", "{acquirer} يبحث عن: {need}")
_SOUGHT_ANONYMOUSLY: Text = ("A club seeks: {need}", "نادٍ يبحث عن: {need}")
_NO_LONGER_SOUGHT: Text = ("No longer sought: {need}", "لم يعد مطلوبًا: {need}")


@dataclass(frozen=True, slots=True)
class Cast:
    """The names that a headline may use, and the side that reads it."""

    person: str
    owner: str | None = None
    acquirer: str | None = None
    reader: Side | None = None


def _pick(language: Language, text: Text) -> str:
    return text[language is Language.ARABIC]


def _write(language: Language, template: str, cast: Cast, **more: str | None) -> str:
    slots = {"person": cast.person, "owner": cast.owner, "acquirer": cast.acquirer, **more}
    if language is Language.ARABIC:
        slots = {slot: isolated(text) for slot, text in slots.items()}
    return template.format_map(slots) + "."


def deal_status(stage: DealStage, box: DealBox, frozen: bool, reason: CloseReason | None) -> str:
    if frozen:
        return _FROZEN
    unsent = stage is DealStage.INVITATION_SENT and box is DealBox.WAITING
    return reason or (stage if unsent or stage is DealStage.REGISTERED else box)


def of_deal(language: Language, cast: Cast, deal_type: DealType | None, status: str) -> str:
    subject, state = _pick(language, _DEALS[cast.reader]), _pick(language, _STATUSES[status])
    if deal_type is None:
        subject = subject.removesuffix(" ({move})")
    template = subject + _pick(language, (" ", ": ")) + state
    moves = _OWN_MOVES if cast.reader is Side.ACQUIRING_CLUB else _MOVES
    return _write(language, template, cast, move=_pick(language, moves[deal_type]))


def of_event(
    language: Language, cast: Cast, what: EventType, by: Side | None, leg: Leg | None
) -> str:
    # The acquiring club is not named to itself, nor twice.
    whose = "" if Side.ACQUIRING_CLUB in (cast.reader, by) else _pick(language, _WITH_ACQUIRER)
    template = "{person}: " + _pick(language, _EVENTS[what]).replace("{whose}", whose)
    if by is not None:
        other = _BY_PERSON if by is Side.PROFESSIONAL else _BY_OTHERS
        template += _pick(language, _BY_READER if by is cast.reader else other)
    doer = cast.owner if by is Side.OWNING_CLUB else cast.acquirer
    return _write(language, template, cast, leg=_pick(language, _LEGS[leg]), doer=doer)


def of_listing(language: Language, cast: Cast, *, own: bool, withdrawn: bool) -> str:
    listed = _LISTED_BY_READER if own else _LISTED_BY_CLUB if cast.owner else _LISTED_HIMSELF
    return _write(language, _pick(language, _NO_LONGER_LISTED if withdrawn else listed), cast)


def of_need(language: Language, name: str, club: str | None, *, own: bool, closed: bool) -> str:
    sought = _SOUGHT_BY_READER if own else _SOUGHT_BY_CLUB if club else _SOUGHT_ANONYMOUSLY
    template = _pick(language, _NO_LONGER_SOUGHT if closed else sought)
    return _write(language, template, Cast("", acquirer=club), need=name)
