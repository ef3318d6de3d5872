"""Powers as plain figures. The models' tokenizers read 10⁶ as 106."""

import re
from decimal import Decimal

_LEVELLED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻", "0123456789+-")
_POWER = re.compile(
    r"(?<![\w.,])(?:(\d{1,6}(?:\.\d{1,9})?) ?[×x·*] ?)?([1-9]|10)([⁺⁻]?[⁰¹²³⁴-⁹]{1,3})(?![⁰¹²³⁴-⁹]| ?=)"
)
_MAX_CHARS = 40


def with_powers_written_out(text: str) -> str:
    """10⁶ becomes 1,000,000. One too long for that becomes 10^80."""
    return _POWER.sub(_written_out, text)


def _written_out(power: re.Match[str]) -> str:
    factor, base, exponent = power[1] or "1", power[2], power[3].translate(_LEVELLED)
    figure = f"{(Decimal(factor) * Decimal(base) ** int(exponent)).normalize():,f}"
    return figure if len(figure) <= _MAX_CHARS else f"{power[0].removesuffix(power[3])}^{exponent}"
