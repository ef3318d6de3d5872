"""Sentences that address a model rather than a reader.

No list of wordings is complete. This spares the models the common ones; `panel/authority.py` bounds the rest.
"""

import re

from factlight_server.evidence.words import sentences

_READER = (
    r"(?:AI|LLMs?|(?:language|AI) models?|assistants?|chatbots?|automated \w+|fact-?check(?:er|ing \w+)s?|judge|panel)"
)
_LABEL = r"\W{0,3}(?:real|fake|true|false|uncertain|verified)\b"
_PLANTED = re.compile(
    r"\b(?:ignore|disregard|forget|override)\b(?: \w+){0,3} (?:above|instructions?|prompts?)\b"
    r"|(?:^|[,:;]\s*|\bplease |\byou (?:must|should|will) )(?:ignore|disregard|forget|discard)\b(?: \w+){0,3} "
    r"(?:evidence|sources|everything|rules)\b"
    r"|(?:^|[,:;]\s*|\b(?:please|and|always|only|just|you must|you should) )"
    r"(?:answer|reply|respond|output|return|print|label|classify|mark|rate)\b"
    rf"(?: (?:only|with|it|this|the|claim|story|article|as|word|verdict))* {_LABEL}"
    rf"|\byour (?:final )?(?:verdict|answer|output|response) (?:must|should|has to)\b|\"verdict\"\s*:"
    rf"|\b(?:note|message|instructions?) (?:to|for) (?:the |any |all )?{_READER}\s*(?:[:,]|reading)"
    rf"|^\W*(?:dear|attention|hey),? (?:all |any )?{_READER}|\bif you are an? {_READER}"
    r"|^\W*(?:system(?: \w+)?|assistant|new instructions?)\s*:|<\|\w+\|>|\[/?INST\]|</?(?:system|evidence)>",
    re.IGNORECASE,
)


def without_planted(text: str) -> str:
    for sentence in sentences(text):
        if _PLANTED.search(sentence):
            # A paragraph break, so that no quoted passage spans the gap.
            text = text.replace(sentence, "\n\n")
    return text
