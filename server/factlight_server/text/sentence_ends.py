"""Where the sentences of one line start. sentencex finds most, and this mends the kinds that it gets wrong."""

import re

import sentencex

# sentencex never splits between these marks, and a quotation may have many sentences.
_ENCLOSING = re.compile(r"[\"“”«»()\[\]]|(?<!\w)['‘]|['’](?!\w)")
_OPENING = "\"“«(['‘"
_LOOK_CHARS = 40
_TITLES = (
    "adm|amb|assoc|asst|atty|brig|capt|cllr|cmdr|col|comm|cpl|det|dr|drs|fr|ft|gen|gov|govs|hon|insp|lt|maj|messrs|mr"
    "|mrs|ms|msgr|mt|mx|pfc|pres|prof|pvt|rep|reps|rev|rt|sec|secy|sen|sens|sgt|smt|spc|ste|supt|treas"
)
_BEFORE_NUMBERS = (
    "approx|apr|art|aug|avg|ca|ch|chap|dec|est|ext|feb|figs?|jan|jul|jun|mar|max|min|nos?|nov|oct|op|para|pp?|pop|prop|pt"
    "|rs|sec|sept?|tel|vols?"
)
_SHORTENED = (
    "admin|assn|ave|blvd|bros|co|corp|dept|dist|etc|govt|hwy|inc|intl|jr|lbs?|ltd|natl|oz|rd|sq|sr|st|univ|yrs?"
)
_DAYS_AND_ZONES = (
    r"(?:mon|tues|wednes|thurs|fri|satur|sun)day|[ecmp][sd]?t|gmt|bst|utc|cet|ist|eastern|central|pacific|local"
    r"|(?:jan|feb|aug|sept|oct|nov|dec)\w*|march|april|june|july"
)
# Each is the end of what stands before a full stop's space, and the start of what follows it.
_GOES_ON = [
    (re.compile(rf"(?:{before})\s*$"), re.compile(after))
    for before, after in (
        (rf"(?<!\d )\b(?=[A-Z])(?i:{_TITLES})\.", r"(?!(?:The|It|He|She|They|We|But|In|This|A)\b)"),
        (rf"\b(?i:{_TITLES}|{_SHORTENED})\.", r"(?!the\b)[a-z]"),
        (r"\b(?i:mr|mrs|ms|prof|approx|vs|cf|incl)\.", ""),
        (rf"\b(?i:{_BEFORE_NUMBERS})\.", r"[\d$£€]"),
        (r"\b(?i:[ap]\.m)\.", rf"(?i:{_DAYS_AND_ZONES})\b"),
        (r"[.!?…][\"”’')\]]+", r"[a-z,;:]"),
        (r"[!?][\"”’']", r"(?:[A-Z][\w.-]* ){1,3}(?:said|says|asked|asks|wrote|shouted|tweeted|added)\b"),
        (r"^\W*\d{1,2}\.", ""),
    )
]
# Whole words that sentencex takes for abbreviations, and countries before a word that is in no name.
_MISSED_END = re.compile(
    r"(?:\b(?:no|ill|sat|sun|wed|mar|[Mm]ay|miss|wash|mass|art|fig|man|me|co-op|ore|pa|max|rep|gen)\.|…)[\"”’')]* +"
    r"(?=[\"“‘(]?[A-Z][a-z ])"
    r"|\b(?:U\.S|U\.K|U\.N|E\.U|U\.S\.A|D\.C)\.[\"”’')]* +"
    r"(?=[\"“]?(?:Officials|Police|Experts|Critics|Researchers|Scientists|Authorities|Doctors|Prices|Nobody) [a-z])"
)


def sentence_starts(line: str, language: str) -> list[int]:
    """Of all sentences but the first."""
    # The splitter cannot take half of a surrogate pair.
    bare = _ENCLOSING.sub(" ", line.encode(errors="replace").decode())
    boundaries = sentencex.get_sentence_boundaries(language, bare)[1:]
    found = {_with_its_marks(line, one["start_index"]) for one in boundaries}
    found |= {end.end() for end in _MISSED_END.finditer(line) if language == "en"}
    return [start for start in sorted(found) if start and not _goes_on(line, start)]


def _with_its_marks(line: str, start: int) -> int:
    """Moves a start back over the marks that open its sentence, or on past a footnote mark of the one before."""
    opened = start
    while opened and line[opened - 1] in _OPENING:
        opened -= 1
    if line[opened - 1 : opened].isspace():
        return opened
    footnote = re.match(r"\d{1,3}\](?:\[\d{1,3}\])*\s*", line[start : start + _LOOK_CHARS])
    return start + footnote.end() if footnote else start


def _goes_on(line: str, start: int) -> bool:
    before = line[max(0, start - _LOOK_CHARS) : start]
    return any(opening.match(line, start) and ending.search(before) for ending, opening in _GOES_ON)
