"""A check without the words and addresses of the caller's own documents and the library's."""

from msgspec.structs import replace

from factlight import Check, EvidenceItem
from factlight_server import notices
from factlight_server.inputs.subject import Subject

_NOT_SHOWN = "This rests on sources that are not shared."


def without_own_sources(subject: Subject, check: Check) -> Check:
    weighed = [*filter(None, [check.evidence]), *(other.evidence for other in check.other_claims)]
    items = [item for evidence in weighed for item in evidence.items]
    # A sentence's citations do not say where they are from.
    if not (subject.documents or check.sentences or any(map(_is_own, items))):
        return check
    public = {item.id for item in items if not _is_own(item)}
    hidden = replace(
        check,
        sentences=[replace(one, reason=notices.SILENT.reworded(_NOT_SHOWN)(), citations=[]) for one in check.sentences],
        machine=check.machine and replace(check.machine, justification=_NOT_SHOWN, citations=[]),
    )
    if check.ruling:
        return hidden
    return replace(hidden, justification=_NOT_SHOWN, citations=[one for one in check.citations if one.id in public])


def _is_own(item: EvidenceItem) -> bool:
    """A fact check and a copy of Wikipedia are published already."""
    return item.origin == "caller" or (
        item.origin == "library" and not (item.credit or notices.RATED.is_of(item.reason))
    )
