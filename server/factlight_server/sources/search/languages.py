"""The languages that outside services take, and their codes for them."""

from factlight_server.text.language import ENGLISH

# A code becomes part of a host name, so it is never one from outside this list.
_WIKIPEDIAS = """af am ar as az be bg bn bs ca cs cy da de el en es et eu fa fi fr ga gl gu ha he hi hr hu hy id is it
ja jv ka kk km kn ko ku ky lo lt lv mk ml mn mr ms mt my ne nl nn no or pa pl ps pt ro ru si sk sl so sq sr sv sw ta te
tg th tl tr uk ur uz vi yo zh zu"""
WIKIPEDIAS = frozenset(_WIKIPEDIAS.split())

# Brave refuses a search in any other.
_AS_THEY_ARE = """ar bg bn ca cs da de es et eu fi fr gl gu he hi hr hu is it kn ko lt lv ml mr ms nl pa pl ro ru sk sl
sr sv ta te th tr uk vi"""
BRAVE_CODES = {code: code for code in _AS_THEY_ARE.split()} | {"ja": "jp", "no": "nb", "pt": "pt-br", "zh": "zh-hans"}


def known_or_english(language: str) -> str:
    return language if language in WIKIPEDIAS else ENGLISH
