"""What differs between languages, as data for the steps: the models, and how names are found."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from factlight_server.models.background import SideBySide
from factlight_server.models.catalog import ENCODER, MULTILINGUAL_ENCODER, MULTILINGUAL_STANCE, NAMES, RANKER, STANCE
from factlight_server.models.loader import Models
from factlight_server.models.names import Name, find_names
from factlight_server.models.session import TextModel
from factlight_server.stages.evidence.rank.relevance import Ranker, by_cross_encoder, by_meaning
from factlight_server.text.language import ENGLISH
from factlight_server.text.scripts import capitalised


class Toolkit(NamedTuple):
    """For one check, in which no text is read twice."""

    ranker: Ranker
    encoder: TextModel
    stance: TextModel
    # For a text and its language.
    names: Callable[[str, str], list[Name]]
    side_by_side: SideBySide

    def english_names(self, text: str) -> list[Name]:
        return self.names(text, ENGLISH)


def english_toolkit(
    ranker: TextModel, encoder: TextModel, stance: TextModel, names: TextModel, threads: SideBySide, owner: str = ""
) -> Toolkit:
    names_in = cache(lambda text, _language: find_names(names, text))
    ranking = by_cross_encoder(ranker.remembering_for(owner), threads)
    return Toolkit(ranking, encoder.remembering(), stance.remembering_for(owner), names_in, threads)


async def load_toolkit(models: Models, owner: str, *, is_english: bool) -> Toolkit:
    """The English one serves only if both the claim and the document are English."""
    if is_english:
        ranker, encoder, stance, names = [await models.load(spec) for spec in (RANKER, ENCODER, STANCE, NAMES)]
        return english_toolkit(ranker, encoder, stance, names, models.side_by_side, owner)
    encoder, stance = (await models.load(MULTILINGUAL_ENCODER)).remembering(), await models.load(MULTILINGUAL_STANCE)
    return Toolkit(by_meaning(encoder), encoder, stance.remembering_for(owner), _by_capitals, models.side_by_side)


def _by_capitals(text: str, language: str) -> list[Name]:
    """German gives every noun one, and Vietnamese the first syllable of any title."""
    words = [word for word in capitalised(text) if language != "vi" or word.isascii()]
    return [] if language == "de" else [Name(word, "LOC") for word in words]
