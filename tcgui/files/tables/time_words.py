"""The names of months and of time zones."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable

from tcgui.data.clock import MONTHS

MONTH_WORD = r"[a-zäçéûÄÇÉÛ]{3,10}"
_OTHER_MONTHS = (
    "januar februar märz april mai juni juli august september oktober november dezember",
    "janvier février mars avril mai juin juillet août septembre octobre novembre décembre",
    "enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre",
    "gennaio febbraio marzo aprile maggio giugno luglio agosto settembre ottobre novembre dicembre",
    "janeiro fevereiro março abril maio junho julho agosto setembro outubro novembro dezembro",
    "januari februari maart april mei juni juli augustus september oktober november december",
    "januari februari mars april maj juni juli augusti september oktober november december",
    "januar februar marts april maj juni juli august september oktober november december",
    "januar februar mars april mai juni juli august september oktober november desember",
    "jänner feber märz april mai juni juli august september oktober november dezember",
)
_ZONES = {
    "+00": "z utc gmt wet", "+01": "bst west cet mez", "+02": "cest mesz eet", "+03": "eest msk",
    "+08": "hkt sgt awst", "+09": "jst kst", "+0930": "acst", "+10": "aest", "+1030": "acdt", "+11": "aedt",
    "+12": "nzst", "+13": "nzdt", "-04": "edt", "-05": "est cdt", "-06": "mdt", "-07": "mst pdt",
    "-08": "pst akdt", "-09": "akst", "-10": "hst", "-03": "adt", "-0330": "nst", "-0230": "ndt",
}  # fmt: skip
_SHARED = {"cst": ("-06", "cdt est mst pst"), "ast": ("-04", "adt"), "ist": ("+01", "gmt")}
"""Names of several zones each. Beside one of its kin, the offset is clear."""
_OFFSETS = {name: offset for offset, names in _ZONES.items() for name in names.split()}


def _numbers_of(language: str) -> dict[str, int]:
    """Each name of a month, whole or cut short, with or without its accents."""
    unaccented = unicodedata.normalize("NFD", language).encode("ascii", "ignore").decode()
    months = [*enumerate(language.split(), 1), *enumerate(unaccented.split(), 1)]
    numbers = {name[:length]: month for month, name in months for length in (3, 4, None)}
    numbers.pop("jui", None)  # June or July
    return numbers | {short: 3 for short, whole in (("mrz", "märz"), ("mrt", "maart")) if whole in numbers}


_LANGUAGES = [_numbers_of(language) for language in (" ".join(MONTHS).lower(), *_OTHER_MONTHS)]
_MONTH_NUMBERS = {name: month for language in _LANGUAGES for name, month in language.items()}


def month_number(word: str) -> int | None:
    return _MONTH_NUMBERS.get(_bare(word))


def is_english(word: str) -> bool:
    return _bare(word) in _LANGUAGES[0]


def are_months(words: Iterable[str]) -> bool:
    """All of one language: Marco, Julio and Jan are people."""
    bare = set(map(_bare, words))
    return any(language.keys() >= bare for language in _LANGUAGES)


def zone_offsets(zones: set[str]) -> dict[str, str]:
    """Each zone as an offset such as `+01`. It is blank for a name that is not known, or could be several."""
    names = set(map(str.lower, zones))
    known = _OFFSETS | {name: offset for name, (offset, kin) in _SHARED.items() if names & set(kin.split())}
    return {zone: known.get(zone.lower(), "") if zone.isalpha() else _plain_offset(zone) for zone in zones}


def _plain_offset(zone: str) -> str:
    """`+01` for `UTC+1`."""
    return re.sub(r"(?<=[-+])(?=\d(:?\d\d)?$)", "0", zone.lower().lstrip("utcgm"))


def _bare(word: str) -> str:
    return word.lower().removesuffix(".")
