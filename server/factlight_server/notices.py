"""Every notice that a check can carry: its stable code, its words, and what else it causes.

A message's `{fields}` are filled in where the notice is raised. docs/api.md lists the codes for callers.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import Flag, auto

from factlight import Notice


class Effect(Flag):
    NONE = 0
    # A passing fault. Asking again may give a better answer, so the check is never reused.
    NOT_REUSED = auto()
    # `factlight eval --depth panel` stops, since it would measure something else than the panel.
    PANEL_MISSING = auto()
    # At depth `auto`, no later stage runs.
    ENDS_CHECK = auto()
    # The `paper` preset turns an `uncertain` verdict with this warning into `fake` (Eq. 9).
    FAKE_BY_THE_PAPER = auto()
    # The document calls the claim false, which sets its item's `refutes`.
    REFUTES = auto()
    # If all documents are so, the evidence is `other_subject` and not `thin`.
    OFF_SUBJECT = auto()
    # The message only quotes the document, so it is not shown beside the quote. web/static/evidence.js does the same.
    QUOTES = auto()


@dataclass(frozen=True)
class Kind:
    code: str
    words: str
    effects: Effect = Effect.NONE

    def __call__(self, **fields: object) -> Notice:
        return Notice(self.code, self.words.format(**fields))

    def reworded(self, words: str) -> "Kind":
        """Effects go by the code, so one code with several wordings is defined in this way."""
        return Kind(self.code, words, self.effects)

    def is_of(self, notice: Notice | None) -> bool:
        return notice is not None and notice.code == self.code


# Why the screen or the footage model gives no verdict.
UNSURE = Kind("unsure", "The writing alone does not point clearly either way.")
UNSURE_OF_FOOTAGE = UNSURE.reworded("The footage does not point clearly either way.")
BARE_CLAIM = Kind("bare_claim", "A bare claim has too little writing to judge.")
SHORT_TEXT = Kind("short_text", "The text is too short to judge: under {words} words.")
NOT_AN_ARTICLE = Kind("not_an_article", "The page does not look like an article.", Effect.ENDS_CHECK)
_FROM_BROWSER = "then check it with the extension or paste its text."
WALLS = {
    name: NOT_AN_ARTICLE.reworded(words)
    for name, words in {
        "sign_in": f"The page is a sign-in wall, not the article. Log in with your browser, {_FROM_BROWSER}",
        "pay": f"The page is a paywall, not the whole article. If you subscribe, open it, {_FROM_BROWSER}",
        "consent": f"The page is a cookie consent wall, not the article. Answer it in your browser, {_FROM_BROWSER}",
        "bot": f"The page is a bot wall, which turns programs away. Open the article in your browser, {_FROM_BROWSER}",
        "script": f"The page is empty until its JavaScript runs. Open it in your browser, {_FROM_BROWSER}",
        "empty": "The page is empty: it has no article text. Check the address, or paste the text.",
        "missing": "The page says the article was not found or is unavailable. Check the address, or paste its text.",
    }.items()
}
NOT_ENGLISH = Kind("unsupported_language", "The {part} is not in English, and this model knows no other language.")
LANGUAGE_NOT_MEASURED = NOT_ENGLISH.reworded("The models are not tested in {language}, so they give no verdict in it.")
OTHER_LANGUAGE = NOT_ENGLISH.reworded("Not checked: it is in another language than the rest of the text.")
BLANK_FOOTAGE = Kind("blank_footage", "The frames are blank. Protected video looks like this to a browser.")
SHORT_TITLE = Kind("short_title", "The title is missing or too short to compare the footage with.")
TALKING_FOOTAGE = Kind("talking_footage", "The footage seems to show people talking, which fits any title.")
MAYBE_TALKING = TALKING_FOOTAGE.reworded("The footage may only show people talking about it, which fits any title.")
ONE_PICTURE = Kind("one_picture", "The picture fits the words, but cannot show who is in it, or where and when.")

# Warnings about what was checked. By the code `debunk`, the SDK's `claim_review` never names such a page as the
# claim's author.
DEBUNK = Kind(
    "debunk", "The article seems to examine this claim rather than make it, so it is not judged by the claim."
)
READS_AS_DEBUNK = DEBUNK.reworded("The article seems to examine a false claim, and so repeats its wording.")
SATIRE = Kind("satire", "This outlet publishes satire, which is not meant as fact.")
CLAIM_CONTRADICTED = Kind("claim_contradicted", "The evidence contradicts another of its claims.")
SOME_CLAIM_CONTRADICTED = CLAIM_CONTRADICTED.reworded("The evidence contradicts some of its claims.")
WEAK_SUPPORT = Kind("weak_support", "The only support comes from sources of low reliability.", Effect.FAKE_BY_THE_PAPER)
SENSATIONAL = Kind("sensational", "The headline is sensational, and no evidence settles it.", Effect.FAKE_BY_THE_PAPER)
NOTHING_TO_CHECK = Kind("nothing_to_check", "There is nothing here to check: {cause}")
TEXT_CUT = Kind("text_cut", "Only the first {sentences} sentences were read.")
RECORDING_CUT = TEXT_CUT.reworded("Only the first {hours} hours of the file were read.")
FOOTAGE_MISMATCH = Kind("footage_mismatch", "The footage may belong to another story than the title's.")

# Warnings about what was left out.
WEB_NOT_SEARCHED = Kind("web_not_searched", "The web was not searched, because {cause}.")
LIBRARY_NOT_SEARCHED = Kind(
    "library_not_searched", "Earlier fact checks were not looked up. {cause}", Effect.NOT_REUSED
)
COPY_NOT_SEARCHED = LIBRARY_NOT_SEARCHED.reworded("A Kiwix file was not searched. {cause}")
SOURCE_FAILED = Kind("source_failed", "Some evidence may be missing: {causes}. {remedies}", Effect.NOT_REUSED)
IMAGE_NOT_CHECKED = Kind("image_not_checked", "{cause} Only the words were examined.")
FOOTAGE_NOT_CHECKED = Kind("footage_not_checked", "{cause} Only the words were examined.", Effect.NOT_REUSED)
NO_FOOTAGE = FOOTAGE_NOT_CHECKED.reworded("No frames or file came, so only the words were examined.")
FOOTAGE_NOT_READ = FOOTAGE_NOT_CHECKED.reworded("The text in the frames was not read. {cause}")
LANGUAGES_UNAVAILABLE = Kind("languages_unavailable", "Other languages were not read. {cause}", Effect.NOT_REUSED)
PERSUASION_NOT_MARKED = Kind("persuasion_not_marked", "Persuasion was not marked. {cause}", Effect.NOT_REUSED)
SPEECH_NOT_CHECKED = Kind("speech_not_checked", "The sound was not transcribed. {cause}", Effect.NOT_REUSED)
PANEL_SKIPPED = Kind("panel_skipped", "There was no AI review, because {cause}.", Effect.PANEL_MISSING)
PANEL_OFFERED = Kind(
    "panel_offered",
    "An AI could review this, after one download of {gigabytes:.1f} GB. To start that, ask for the depth `panel`, "
    "or run `factlight build llm`.",
    Effect.NOT_REUSED | Effect.PANEL_MISSING,
)
FINAL_UNAVAILABLE = Kind("final_unavailable", "{cause}", Effect.NOT_REUSED | Effect.PANEL_MISSING)
LLM_UNAVAILABLE = Kind("llm_unavailable", "{cause}", Effect.NOT_REUSED | Effect.PANEL_MISSING)
LLM_BUSY = Kind("llm_busy", "{cause}", Effect.NOT_REUSED | Effect.PANEL_MISSING)
LLM_BAD_REPLY = Kind("llm_bad_reply", "{cause}", Effect.NOT_REUSED)
LLM_BUDGET = Kind("llm_budget", "{cause}", Effect.NOT_REUSED)
LLM_CONTEXT = Kind("llm_context", "{cause}", Effect.NOT_REUSED)

# Why a check failed.
STAGE_FAILED = Kind("stage_failed", "{cause}", Effect.NOT_REUSED)
NOT_CHECKED = Kind("not_checked", "{cause}", Effect.NOT_REUSED)

# Why a sentence was not checked, or what came of it.
WAITING = Kind("waiting", "Not checked yet.")
OPINION = Kind("opinion", "An opinion or a remark, not a fact that sources could settle.")
QUESTION = Kind("question", "A question, which claims nothing.")
GREETING = Kind("greeting", "A greeting or a request, which claims nothing.")
NO_CLAIM = Kind("no_claim", "Claims nothing.")
OVER_LIMIT = Kind("over_limit", "Not checked: one check takes the first {limit} claims.")
SUPPORTED = Kind("supported", "{finding}")
CONTRADICTED = Kind("contradicted", "{finding}")
UNSUPPORTED = Kind("unsupported", "{finding}")

# What one document says of the claim.
SUPPORTS = Kind("supports", "Says: {quote}", Effect.QUOTES)
CONTRADICTS = Kind("contradicts", "Says: {quote}", Effect.QUOTES)
DEBUNKS = Kind("debunks", "Says: {quote}", Effect.QUOTES | Effect.REFUTES)
LINKED = Kind("linked", "Says: {quote}", Effect.QUOTES)
ANSWERS = Kind("answers", "Says: {quote}", Effect.QUOTES)
RATED = Kind("rated", "Rates {claim} as {rating}.", Effect.REFUTES)
OTHER_FIGURE = Kind("other_figure", "Gives {given}, not {claimed}.")
COMPARED = Kind("compared", "Gives {figures}.")
SAYS_BOTH = Kind("says_both", "Says both {quote} and {other}")
OTHER_NAME = Kind("other_name", "Gives {given}, not {claimed}.")
OTHER_SUBJECT = Kind("other_subject", "Is about something else.", Effect.OFF_SUBJECT)
NAME_MISSING = OTHER_SUBJECT.reworded("Does not mention {name}.")
OTHER_TIME = Kind("other_time", "Is about {given}, not {claimed}.", Effect.OFF_SUBJECT)
OF_ANOTHER_DAY = OTHER_TIME.reworded("Tells how things stood on {date}, which is not the time of the claim.")
OLDER_COPY = OTHER_TIME.reworded("Was copied on {date}, before the time of the claim.")
HEARSAY = Kind("hearsay", "Only reports that the claim is made.")
MIRROR = HEARSAY.reworded("Only repeats the page that is being checked.")
PARTIAL = Kind("partial", "Bears out only part of the claim.")
PART_MISSING = PARTIAL.reworded("Bears out part of the claim, but not {part}")
NEAR_FIGURE = PARTIAL.reworded("Gives {given}, not {claimed}.")
FIGURE_MISSING = PARTIAL.reworded("Does not give {claimed}.")
SILENT = Kind("silent", "Does not settle the claim.")

EFFECTS = {kind.code: kind.effects for kind in list(globals().values()) if isinstance(kind, Kind)}


def has_effect(notice: Notice | None, effect: Effect) -> bool:
    return notice is not None and effect in EFFECTS.get(notice.code, Effect.NONE)


def with_effect(notices: Iterable[Notice], effect: Effect) -> list[Notice]:
    return [notice for notice in notices if has_effect(notice, effect)]
