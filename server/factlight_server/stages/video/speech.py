"""Speech to text with Whisper as ONNX."""

import hashlib
import json
import threading
import zlib
from collections.abc import Iterator, Sequence
from itertools import takewhile
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from cachetools import LRUCache, cached
from tokenizers import Tokenizer

from factlight_server.errors import InvalidInput
from factlight_server.inputs.decoding import SAMPLE_RATE, read_sound
from factlight_server.models.session import Floats, open_session, softmax
from factlight_server.text.captions import Said
from factlight_server.text.language import ENGLISH

_STAMP_SECONDS = 0.02
_PIECE_SECONDS = 30
_WINDOW, _HOP = 400, 160
_MAX_TOKENS = 220
_PIECES_KEPT = 64
# A piece that gives less than this is passed over whole, or the hearing would hardly move on.
_LEAST_STEP_SECONDS = 5
# Whisper's own tests of whether it has made words up for music or silence.
_NO_SPEECH_FROM, _LEAST_LOG_PROBABILITY, _MAX_COMPRESSION = 0.6, -1.0, 2.4
_SILENCE, _QUIET_SHARE, _LEAD_SECONDS = 1e-3, 0.02, 0.2
# Besides English, those of which Whisper had the most to learn from. In the others this small one makes words up.
_FOREIGN_LANGUAGES = ("es", "de", "fr", "it", "pt", "ru", "tr", "zh", "ja", "ko")
# Wrong words in those pass Whisper's own test.
_LEAST_IF_FOREIGN = -0.6
_SPOKEN_FROM = 0.2


class _Heard(NamedTuple):
    said: Sequence[Said] = ()
    # Whether there was foreign speech whose words were not made out.
    missed: bool = False
    # Up to where the words are whole. A phrase that the piece's end has cut is heard again with the next.
    seconds: float = _PIECE_SECONDS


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
        # The timeline starts on the minutes that were heard for the title's check.
        self._remembered = cached(LRUCache(_PIECES_KEPT), _digest, threading.Lock())(self._words)

    def hear(self, file: Path, most_seconds: float) -> Iterator[Said]:
        """In the language spoken. Raises `InvalidInput` if there is foreign speech, and no words are made out."""
        has_words = has_missed = False
        for start, heard in takewhile(lambda piece: piece[0] < most_seconds, self._pieces(file)):
            has_words, has_missed = has_words or bool(heard.said), has_missed or heard.missed
            yield from (one._replace(seconds=round(start + (one.seconds or 0), 2)) for one in heard.said)
        if has_missed and not has_words:
            raise InvalidInput("It seems not to be in English, and the speech model could not make it out.")

    def _pieces(self, file: Path) -> Iterator[tuple[float, _Heard]]:
        source, sound, start = read_sound(file, _PIECE_SECONDS), np.zeros(0, np.float32), 0.0
        size = _PIECE_SECONDS * SAMPLE_RATE
        while len(sound := sound if len(sound) > size else np.append(sound, next(source, sound[:0]))):
            piece = sound[:size]
            # Whisper takes the first words to begin with the piece, and loses some after a long silence.
            heard = (
                _Heard(seconds=quiet)
                if (quiet := _quiet_start(piece))
                else self._remembered(piece, is_last=len(sound) < size)
            )
            yield start, heard
            sound, start = sound[round(heard.seconds * SAMPLE_RATE) :], start + heard.seconds

    def logits_along(self, sound: Floats, tokens: Sequence[int]) -> Iterator[Floats]:
        """What would follow each token of a given transcript."""
        cache = self._heard(sound)
        for at, token in enumerate(tokens):
            yield self._step(self._next if at else self._first, token, cache)

    def _heard(self, sound: Floats) -> dict[str, Any]:
        (states,) = self._encoder.run(None, {"input_features": log_mel(sound, self._filters)[None]})
        return {"encoder_hidden_states": states}

    def _words(self, sound: Floats, *, is_last: bool) -> _Heard:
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
        for token in (mark, marks["task_to_id"]["transcribe"]):
            logits = self._step(self._next, token, cache)
        tokens: list[int] = []
        likelihoods = []
        for _ in range(_MAX_TOKENS):
            shares = softmax(self._allowed(logits, tokens))
            if (token := int(shares.argmax())) == end:
                break
            likelihoods += [np.log(shares[token])] * (token < end)
            tokens.append(token)
            logits = self._step(self._next, token, cache)
        heard = self._phrases(tokens, is_last=is_last)
        text = "".join(one.words for one in heard.said).encode()
        least = _LEAST_LOG_PROBABILITY if language == ENGLISH else _LEAST_IF_FOREIGN
        repeats = len(text) > _MAX_COMPRESSION * len(zlib.compress(text))
        return failed if not text or repeats or np.mean(likelihoods) < least else heard

    def _allowed(self, logits: Floats, tokens: Sequence[int]) -> Floats:
        """Whisper's form: a time, words and a time for each phrase, and the times never go back."""
        end, first_time = self._marks["eos_token_id"], self._marks["no_timestamps_token_id"] + 1
        times = [token for token in tokens if token >= first_time]
        logits[self._marks["suppress_tokens"]] = -np.inf
        logits[end + 1 : max(times, default=first_time) + len(times) % 2] = -np.inf
        if len(times) % 2 == 0:
            logits[: end + (not tokens)] = -np.inf
        elif tokens[-1] >= first_time:
            logits[first_time:] = -np.inf
        # The chance of a time is spread over many neighbours.
        if np.logaddexp.reduce(logits[first_time:]) > logits[:first_time].max():
            logits[:first_time] = -np.inf
        return logits

    def _phrases(self, tokens: Sequence[int], *, is_last: bool) -> _Heard:
        first_time = self._marks["no_timestamps_token_id"] + 1
        places = [at for at, token in enumerate(tokens) if token >= first_time]
        seconds = [_STAMP_SECONDS * (tokens[at] - first_time) for at in places]
        # The last phrase may be cut, whether or not the model gives it an end.
        is_cut = bool(places) and not is_last and seconds[::2][-1] >= _LEAST_STEP_SECONDS
        ends = [*places[1::2], len(tokens)][: len(places[::2]) - is_cut]
        said = [
            Said(begins, f"{words} ")
            for start, end, begins in zip(places[::2], ends, seconds[::2], strict=False)
            if (words := self._tokenizer.decode(tokens[start + 1 : end]).strip())
        ]
        return _Heard(said, seconds=seconds[::2][-1] if is_cut else _PIECE_SECONDS)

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


def _quiet_start(sound: Floats) -> float:
    """The seconds to skip, if they are worth it."""
    levels = np.abs(sound)
    if not (loud := np.flatnonzero(levels > max(_SILENCE, _QUIET_SHARE * levels.max()))).size:
        return len(sound) / SAMPLE_RATE
    return float(loud[0] / SAMPLE_RATE - _LEAD_SECONDS) if loud[0] > SAMPLE_RATE else 0


def _digest(sound: Floats, *, is_last: bool) -> tuple[bytes, bool]:
    return hashlib.sha256(sound.tobytes()).digest(), is_last
