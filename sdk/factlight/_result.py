"""What the server answers. Codes and stage names are plain strings, so that a newer server's still decode."""

from datetime import date as Date
from datetime import datetime
from typing import Literal

from msgspec import Struct

from factlight._request import Feedback, Verdict


class Notice(Struct, frozen=True):
    """A warning or a reason to abstain. The code is stable; the message is for people."""

    code: str
    message: str


class Screen(Struct, frozen=True, kw_only=True):
    """How the text reads, which says nothing of whether it is true."""

    p_fake: float
    verdict: Verdict
    sure: bool
    abstention: Notice | None = None
    model: str


class WeighedWord(Struct, frozen=True, kw_only=True):
    """`source` is `title`, `transcript`, `screen` or `comment`."""

    word: str
    source: str
    weight: float


class TraceFrame(Struct, frozen=True, kw_only=True):
    """A frame, its share of the model's attention, and the words tied to it. This is salience, not proof."""

    seconds: float | None = None
    weight: float
    thumbnail: str
    words: list[WeighedWord]


class Footage(Struct, frozen=True, kw_only=True):
    """Whether the footage shows what the title says. `finding` is `match`, `mismatch` or `unsure`."""

    p_mismatch: float
    finding: str
    # Only a model trained on authenticity labels gives another than `uncertain`.
    verdict: Verdict = "uncertain"
    abstention: Notice | None = None
    trace: list[TraceFrame]
    # What the server read in the frames, and what it heard if no transcript came.
    screen_text: str = ""
    transcript: str = ""
    model: str


class Upload(Struct, frozen=True, kw_only=True):
    """A video that the server holds."""

    id: str


class Rating(Struct, frozen=True, kw_only=True):
    """What one list says of an outlet: `high`, `medium`, `low` or `satire`."""

    rating: str
    origin: str
    date: Date


class Source(Struct, frozen=True, kw_only=True):
    """The outlet behind a URL. `rating` is `high`, `medium`, `low`, `unknown`, or `disputed` if `ratings` differ."""

    domain: str
    rating: str = "unknown"
    satire: bool = False
    ratings: list[Rating] = []


class Claim(Struct, frozen=True, kw_only=True):
    """The statement that was checked. `origin` is `caller`, `llm`, `headline`, `lead`, `body`, `speech` or `image`."""

    text: str
    origin: str
    # An ISO 639 code.
    language: str = "en"
    # `statement`; `yes_no`, for a question that `text` gives as a statement; or `open`, for one that gets no verdict.
    form: str = "statement"
    made_on: Date | None = None


class Scores(Struct, frozen=True, kw_only=True):
    """The four parts of a passage's reliability, each from 0 to 1."""

    lexical: float
    semantic: float
    credibility: float
    temporal: float


class EvidenceItem(Struct, frozen=True, kw_only=True):
    """One document. `quote` occurs in its text; `stance` is `supports`, `contradicts` or `neutral`."""

    id: int
    url: str
    title: str | None = None
    date: Date | None = None
    origin: str
    source: Source | None = None
    # `trusted`, where one clear passage is enough; `open`, where it takes several sources; `low`, which counts nothing.
    trust: str = "open"
    quote: str
    # Its page, heading or cell, such as `page 12, under “Costs”`.
    place: str | None = None
    # Of an article in a Kiwix file: its source, the copy's date and the licence; and the quote's paragraph.
    credit: str | None = None
    stored_passage: str | None = None
    # Its passages that bear most on the claim, where they are more than the quote.
    passages: list[str] = []
    stance: str
    # What it does to the claim, such as "Gives 47.5 lb, not 475 pounds."
    reason: Notice | None = None
    p_supports: float
    p_contradicts: float
    # Whether the passage calls something false in so many words.
    refutes: bool = False
    relevance: float
    scores: Scores
    reliability: float
    # The persona whose question led to the search that found it.
    asked_by: str | None = None


class Triple(Struct, frozen=True, kw_only=True):
    """A fact from a knowledge graph. It is background, and takes no side: the name may mean someone else."""

    subject: str
    relation: str
    object: str
    url: str
    origin: str


class Evidence(Struct, frozen=True, kw_only=True):
    """The evidence stage. `rule` names the case that applied; `support` and `contradiction` run from 0 to 1."""

    verdict: Verdict
    confidence: int
    decisive: bool
    rule: str
    single_source: bool = False
    # For a claim on how things stand, the date of the newest document that the verdict rests on.
    as_of: Date | None = None
    support: float
    contradiction: float
    items: list[EvidenceItem]
    triples: list[Triple] = []


class WeighedClaim(Struct, frozen=True, kw_only=True):
    """A further claim of an article, with a verdict of its own."""

    claim: Claim
    evidence: Evidence


class ImageMatch(Struct, frozen=True, kw_only=True):
    """Another place where the image appears."""

    url: str
    title: str | None = None
    date: Date | None = None
    origin: str
    source: Source | None = None


class ImageReport(Struct, frozen=True, kw_only=True):
    """What the image shows and says. `matches` has the most reliable first; `earliest` is their first date."""

    summary: str
    entities: list[str]
    text: str
    matches: list[ImageMatch]
    earliest: Date | None = None


class FactCheck(Struct, frozen=True, kw_only=True):
    """A published fact check that matches. `claim` and `rating` are in the publisher's words.

    `meaning` is our reading of the rating: `false`, `true`, `misleading`, `missing_context`, `miscaptioned`, `satire`,
    `mixed`, `unproven`, `outdated` or `unknown`.
    """

    url: str
    title: str | None = None
    publisher: str
    claim: str
    rating: str
    meaning: str
    date: Date | None = None
    explanation: str | None = None
    claimant: str | None = None
    # From 0 to 1: how likely it is that the check is about what the text is about.
    strength: float
    # `words`, `address` (the check names this very page) or `picture` (it holds a copy of this picture or footage).
    matched_by: str = "words"
    # Whether the text itself makes the rated claim. Null until the evidence stage has read the two.
    asserted: bool | None = None


class FramePair(Struct, frozen=True, kw_only=True):
    """A checked picture or frame, and the one in the library that it copies. The seconds are null for a picture."""

    seconds: float | None = None
    thumbnail: str
    source_seconds: float | None = None
    source_thumbnail: str


class Copy(Struct, frozen=True, kw_only=True):
    """A picture or video in the library, of which the checked one is a copy."""

    url: str
    title: str | None = None
    date: Date | None = None
    frames: list[FramePair]


class PostMatch(Struct, frozen=True, kw_only=True):
    """What is known of a post. `outlets` are those that it links to which are rated low, satire among them."""

    fact_checks: list[FactCheck]
    copies: list[Copy]
    outlets: list[Source]


class Credentials(Struct, frozen=True, kw_only=True):
    """Content Credentials from a trusted signer. They tell where a file is from, and not whether it is true."""

    signer: str
    # Since it was signed.
    changed: bool
    # `made` or `edited`, if the signer says so.
    by_ai: str | None = None


class Exchange(Struct, frozen=True, kw_only=True):
    """A persona's question and its answer. `citations` are ids of evidence items."""

    round: int
    persona: str
    question: str
    answer: str
    citations: list[int]


class Quote(Struct, frozen=True, kw_only=True):
    """Whole sentences of the evidence item with this `id`."""

    id: int
    words: str


class Judgement(Struct, frozen=True, kw_only=True):
    """The judge's own opinion, and its uncalibrated confidence. `accepted` says whether it became the verdict."""

    verdict: Verdict
    confidence: int | None
    justification: str
    citations: list[int]
    # The words that an endpoint's judge relies on, once they are found in the documents and fit the claim.
    quotes: list[Quote] = []
    # What those words show, in sentences that each cite them.
    explanation: str | None = None
    # What the judge said from its own knowledge. No retrieved source backs it.
    outside_knowledge: str | None = None
    # The built-in model's own probabilities. An endpoint's come from its stated confidence.
    p_real: float | None = None
    p_fake: float | None = None
    accepted: bool


class Panel(Struct, frozen=True, kw_only=True):
    """The panel stage. `judge` is null while the personas are still asking."""

    model: str
    exchanges: list[Exchange]
    judge: Judgement | None = None
    # The decision before the persuasion analysis, if that led to a second.
    first_judge: Judgement | None = None


class Span(Struct, frozen=True, kw_only=True):
    """Words that use a persuasion technique. They begin at character `start` of the `title` or the `text`."""

    technique: str
    category: str
    quote: str
    field: str
    start: int


class Persuasion(Struct, frozen=True, kw_only=True):
    """How the text tries to persuade, which says nothing of whether it is true. `index` runs from 0 to 1."""

    index: float
    # How many techniques of each category occur.
    categories: dict[str, int]
    spans: list[Span]
    summary: str


class Final(Struct, frozen=True, kw_only=True):
    """The final classifier's reading of the justification. It is advice, unless `decided` is set."""

    p_fake: float
    verdict: Verdict
    decided: bool = False
    model: str


class Usage(Struct, frozen=True, kw_only=True):
    """What the check asked of the LLM. `cached_tokens` are the prompt tokens that were not read again."""

    calls: int = 0
    prompt_tokens: int = 0
    cached_tokens: int = 0
    completion_tokens: int = 0


class Citation(Struct, frozen=True, kw_only=True):
    """An evidence item that the verdict rests on."""

    id: int
    url: str
    title: str | None = None
    quote: str
    place: str | None = None
    credit: str | None = None


class Sentence(Struct, frozen=True, kw_only=True):
    """A sentence of the checked text. It begins at character `start` of the `text`, or of the `title` if that is all.

    `verdict` is null for one that was not checked, and `reason` says why. Its code is `waiting` until its turn comes.
    """

    text: str
    start: int
    field: str = "text"
    # When a recording says or shows it. For text in its frames, `field` is `screen`.
    seconds: float | None = None
    # Counted from 0, so that the text can be laid out again.
    paragraph: int = 0
    # What was checked, where that differs from `text`: with a name in place of "she", for example.
    claim: str | None = None
    verdict: Verdict | None
    confidence: int = 0
    reason: Notice
    # Their ids count within the sentence.
    citations: list[Citation] = []


class Coverage(Struct, frozen=True, kw_only=True):
    """How many claims were found in the headline and the text, and how many of them were checked."""

    claims: int
    checked: int


class Ruling(Struct, frozen=True, kw_only=True):
    """A person's rating. In a history, one with no `rating` is a withdrawal."""

    rating: str | None
    claim: str
    note: str = ""
    sources: list[str] = []
    editor: str
    ruled_at: datetime


class MachineVerdict(Struct, frozen=True, kw_only=True):
    """What a check would say without its ruling."""

    verdict: Verdict
    answer: Literal["yes", "no"] | None = None
    confidence: int
    basis: str
    justification: str
    citations: list[Citation] = []
    single_source: bool = False


class Check(Struct, frozen=True, kw_only=True):
    """A check as it stands. `basis` is the stage that decided; `stage` is the one still to finish, if any."""

    id: str
    status: Literal["running", "done", "failed"]
    stage: str | None = None
    kind: str
    title: str | None = None
    url: str | None = None
    # The opening of a text that has no title.
    first_words: str | None = None
    # The caller's own sentence. The verdict is then about that, and not about the title.
    own_claim: str | None = None
    reference: str | None = None
    private: bool = False
    own_evidence_only: bool = False
    # With that and `every_claim`, all that was sent, with any headline on its first line.
    draft: str | None = None
    verdict: Verdict
    # If a yes-or-no question was asked and is settled.
    answer: Literal["yes", "no"] | None = None
    confidence: int
    basis: str
    justification: str
    citations: list[Citation] = []
    # Whether the verdict rests on one outlet, which is not highly rated.
    single_source: bool = False
    warnings: list[Notice] = []
    # With a ruling, `basis` is `editor`, and the verdict and its reasons are that person's.
    ruling: Ruling | None = None
    machine: MachineVerdict | None = None
    # The verdict of the last check of the same thing, if it was another.
    changed_from: Verdict | None = None
    # In exports only.
    correction: Feedback | None = None
    # The best match first.
    fact_checks: list[FactCheck] = []
    # The earliest first.
    copies: list[Copy] = []
    screen: Screen | None = None
    footage: Footage | None = None
    # What the server heard in the first minutes of a sound file. A video's is in `footage`.
    transcript: str = ""
    credentials: Credentials | None = None
    source: Source | None = None
    claim: Claim | None = None
    evidence: Evidence | None = None
    # Where evidence was looked for, in words.
    searched: list[str] = []
    other_claims: list[WeighedClaim] = []
    # Of a recording, or of a text with `every_claim`: all of them, in order.
    sentences: list[Sentence] = []
    coverage: Coverage | None = None
    image: ImageReport | None = None
    panel: Panel | None = None
    persuasion: Persuasion | None = None
    final: Final | None = None
    usage: Usage | None = None
    checked_at: datetime


class CheckSummary(Struct, frozen=True, kw_only=True):
    """The fields of a check that a list shows."""

    id: str
    status: Literal["running", "done", "failed"]
    stage: str | None = None
    kind: str = "article"
    title: str | None = None
    url: str | None = None
    first_words: str | None = None
    own_claim: str | None = None
    reference: str | None = None
    claim: Claim | None = None
    verdict: Verdict
    basis: str
    single_source: bool = False
    warnings: list[Notice] = []
    fact_checks: list[FactCheck] = []
    screen: Screen | None = None
    source: Source | None = None
    checked_at: datetime
    ruling: Ruling | None = None
    changed_from: Verdict | None = None
    correction: Feedback | None = None
    # Null until it has been placed, a moment after it has finished.
    group: int | None = None
    # As `after`, it makes a list go on from here.
    cursor: str = ""


class Item(Struct, frozen=True, kw_only=True):
    """One article, claim or video, however often it was checked.

    `latest` has the newest check of the thing itself, and then the newest of each claim that was put in its place.
    """

    latest: list[CheckSummary]
    checks: int
    cursor: str


class ModelState(Struct, frozen=True, kw_only=True):
    """`state` is `ready`, `building`, `absent` (built on first use) or `failed`."""

    name: str
    state: str
    download_mb: int
    detail: str | None = None


class Health(Struct, frozen=True, kw_only=True):
    """The server's state. `llm` is `local`, `endpoint` or `off`."""

    status: str
    version: str
    offline: bool
    llm: str
    key_required: bool
    # Wikipedia or Wikidata is asked, and there is no contact to give them.
    needs_contact: bool = False
    # The execution provider of onnxruntime that runs the screen.
    provider: str | None = None
    models: list[ModelState]


class Problem(Struct, frozen=True):
    """The body of every error response."""

    code: str
    detail: str


class Outcome(Struct, frozen=True, kw_only=True):
    """One place in a batch: its check, or why it was refused. `retry_after` is set if waiting may help."""

    check: Check | None = None
    problem: Problem | None = None
    retry_after: int | None = None
