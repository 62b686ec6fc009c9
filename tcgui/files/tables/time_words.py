"""The names of months and of time zones."""

from __future__ import annotations

import unicodedata

from tcgui.data.clock import MONTHS

_OTHER_MONTHS = (
    "januar februar märz april mai juni juli august september oktober november dezember",
    "janvier février mars avril mai juin juillet août septembre octobre novembre décembre",
    "enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre",
    "gennaio febbraio marzo aprile maggio giugno luglio agosto settembre ottobre novembre dicembre",
    "janeiro fevereiro março abril maio junho julho agosto setembro outubro novembro dezembro",
    "januari februari maart april mei juni juli augustus september oktober november december",
)
_ZONES = {
    "+00": "z utc gmt wet", "+01": "bst west cet mez", "+02": "cest mesz eet", "+03": "eest msk",
    "+08": "hkt sgt awst", "+09": "jst kst", "+0930": "acst", "+10": "aest", "+1030": "acdt", "+11": "aedt",
    "+12": "nzst", "+13": "nzdt", "-04": "edt", "-05": "est cdt", "-06": "mdt", "-07": "mst pdt",
    "-08": "pst",
}  # fmt: skip
_OFFSETS = {name: offset for offset, names in _ZONES.items() for name in names.split()}


def _month_numbers() -> dict[str, int]:
    numbers = {"mrz": 3, "mrt": 3}
    for language in (" ".join(MONTHS).lower(), *_OTHER_MONTHS):
        unaccented = unicodedata.normalize("NFD", language).encode("ascii", "ignore").decode()
        for names in (language, unaccented):
            numbers |= {name[:n]: month for month, name in enumerate(names.split(), 1) for n in (3, 4, None)}
    del numbers["jui"]  # June or July
    return numbers


MONTH_NUMBERS = _month_numbers()


def month_number(text: str) -> int | None:
    return MONTH_NUMBERS.get(text.lower().removesuffix("."))


def zone_offsets(zones: set[str]) -> dict[str, str]:
    """Each zone as an offset such as `+01`. It is blank for a name that several zones share, as IST."""
    # CST is also China's time, which has no CDT.
    known = _OFFSETS | ({"cst": "-06"} if "cdt" in map(str.lower, zones) else {})
    return {zone: known.get(zone.lower(), "") if zone.isalpha() else zone for zone in zones}
