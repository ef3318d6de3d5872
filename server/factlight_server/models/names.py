"""The people, places and organisations that a text names, as a small model finds them."""

from typing import NamedTuple

from factlight_server.models.session import TextModel


class Name(NamedTuple):
    text: str
    # PER, ORG, LOC, or MISC for a nationality, an event or a work.
    kind: str


def find_names(model: TextModel, text: str) -> list[Name]:
    """In order, each once."""
    whole = model.tokenizer.encode(text)
    spans: list[tuple[int, int, str]] = []
    for encoding in (whole, *whole.overflowing):
        tags = [model.manifest.labels[best] for best in model.run_ids(encoding.ids).argmax(axis=1)]
        # The model was taught only on the first piece of each word.
        for word in sorted({word for word in encoding.word_ids if word is not None}):
            place, _, kind = tags[encoding.word_to_tokens(word)[0]].partition("-")
            start, end = encoding.word_to_chars(word)
            if kind and place == "I" and spans and not text[spans[-1][1] : start].strip():
                start, _, kind = spans.pop()
            if kind:
                spans.append((start, end, kind))
    found = {text[start:end]: kind for start, end, kind in spans}
    return [Name(name, kind) for name, kind in found.items() if sum(map(str.isalpha, name)) > 1]
