"""Speech to text with Whisper as ONNX."""

import json
import zlib
from collections.abc import Iterator, Sequence
from contextlib import closing
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from tokenizers import Tokenizer

from factlight_server.errors import InvalidInput
from factlight_server.inputs.decoding import SAMPLE_RATE, read_sound
from factlight_server.models.session import Floats, open_session, softmax
from factlight_server.text.language import ENGLISH

MAX_MINUTES = 10
_PIECE_SECONDS = 30
_WINDOW, _HOP = 400, 160
_MAX_TOKENS = 200
# Whisper's own tests of whether it has made words up for music or silence.
_NO_SPEECH_FROM, _LEAST_LOG_PROBABILITY, _MAX_COMPRESSION = 0.6, -1.0, 2.4
_SILENCE = 1e-3
# Besides English, those of which Whisper had the most to learn from. In the others this small one makes words up.
_FOREIGN_LANGUAGES = ("es", "de", "fr", "it", "pt", "ru", "tr", "zh", "ja", "ko")
# Wrong words in those pass Whisper's own test.
_LEAST_IF_FOREIGN = -0.6
_SPOKEN_FROM = 0.2


class _Heard(NamedTuple):
    text: str = ""
    # Whether there was foreign speech whose words were not made out.
    missed: bool = False


def log_mel(sound: Floats, filters: Floats) -> Floats:
    padded = np.pad(np.pad(sound, (0, _PIECE_SECONDS * SAMPLE_RATE - len(sound))), _WINDOW // 2, "reflect")
    windows = np.lib.stride_tricks.sliding_window_view(padded, _WINDOW)[::_HOP][:-1]
    power = np.abs(np.fft.rfft(windows * np.hanning(_WINDOW + 1)[:-1])) ** 2
    levels = np.log10(np.maximum(power @ filters, 1e-10)).T
    scaled: Floats = ((np.maximum(levels, levels.max() - 8) + 4) / 4).astype(np.float32)
    return scaled


class Transcriber:
    def __init__(self, folder: Path, threads: int = 0) -> None:
        self._encoder, self._first, self._next = (
            open_session(folder / f"{name}_model.onnx", threads) for name in ("encoder", "decoder", "decoder_with_past")
        )
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._filters = np.load(folder / "mel.npy")
        self._marks = json.loads((folder / "generation_config.json").read_bytes())

    def transcribe(self, file: Path) -> str:
        """In the language spoken. Raises `InvalidInput` if there is foreign speech, and no words are made out."""
        with closing(read_sound(file, _PIECE_SECONDS)) as pieces:
            opening = islice(pieces, MAX_MINUTES * 60 // _PIECE_SECONDS)
            heard = [self._words(one) for one in opening if np.abs(one).max() > _SILENCE]
        text = " ".join(one.text for one in heard if one.text)
        if not text and any(one.missed for one in heard):
            raise InvalidInput("It seems not to be in English, and the speech model could not make it out.")
        return text

    def logits_along(self, sound: Floats, tokens: Sequence[int]) -> Iterator[Floats]:
        """What would follow each token of a given transcript."""
        cache = self._heard(sound)
        for at, token in enumerate(tokens):
            yield self._step(self._next if at else self._first, token, cache)

    def _heard(self, sound: Floats) -> dict[str, Any]:
        (states,) = self._encoder.run(None, {"input_features": log_mel(sound, self._filters)[None]})
        return {"encoder_hidden_states": states}

    def _words(self, sound: Floats) -> _Heard:
        marks, cache = self._marks, self._heard(sound)
        end, no_times = marks["eos_token_id"], marks["no_timestamps_token_id"]
        logits = self._step(self._first, marks["decoder_start_token_id"], cache)
        # The mark for no speech comes just before that for no timestamps.
        if softmax(logits)[no_times - 1] > _NO_SPEECH_FROM:
            return _Heard()
        name, mark = max(marks["lang_to_id"].items(), key=lambda known: logits[known[1]])
        language = name.strip("<|>")
        # Music is given some language too, but with little conviction.
        failed = _Heard(missed=language != ENGLISH and bool(softmax(logits)[mark] > _SPOKEN_FROM))
        if language not in (ENGLISH, *_FOREIGN_LANGUAGES):
            return failed
        for token in (mark, marks["task_to_id"]["transcribe"], no_times):
            logits = self._step(self._next, token, cache)
        tokens, likelihoods = [], []
        for _ in range(_MAX_TOKENS):
            logits[marks["suppress_tokens"]] = -np.inf
            shares = softmax(logits[: end + 1])
            likelihoods.append(np.log(shares.max()))
            if (token := int(shares.argmax())) == end:
                break
            tokens.append(token)
            logits = self._step(self._next, token, cache)
        text: str = self._tokenizer.decode(tokens).strip()
        repeats = len(text.encode()) > _MAX_COMPRESSION * len(zlib.compress(text.encode()))
        least = _LEAST_LOG_PROBABILITY if language == ENGLISH else _LEAST_IF_FOREIGN
        return failed if repeats or np.mean(likelihoods) < least else _Heard(text)

    @staticmethod
    def _step(session: Any, token: int, cache: dict[str, Any]) -> Floats:
        """The logits after one more token. Updates `cache`."""
        length = next((past.shape[2] for name, past in cache.items() if ".decoder." in name), 0)
        cache |= {"input_ids": np.array([[token]], np.int64), "cache_position": np.array([length], np.int64)}
        logits, *presents = session.run(None, {node.name: cache[node.name] for node in session.get_inputs()})
        for node, present in zip(session.get_outputs()[1:], presents, strict=True):
            cache[node.name.replace("present", "past_key_values")] = present
        last: Floats = logits[0, -1]
        return last
