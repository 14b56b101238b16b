"""Numbers, years and ids, as people and spreadsheets write them."""

import re

_NOTHING = {"", "-", "–", "—", "?", "n/a", "na", "#n/a", "nan", "null", "none"}
_YEAR = re.compile(r"(?<!\d)(1[.,\s]?[89]\d\d|2[.,\s]?[01]\d\d)(?!\d)")
_IMDB_ID = re.compile(r"(?:^|tt)(\d{1,10})(?:\.0)?(?:$|/)", re.IGNORECASE)
_NUMBER = re.compile(r"[-+]?(\d+([.,]\d*)?|[.,]\d+)([eE][-+]\d\d)?")
# A spreadsheet may write 1200 as 1200.0, or as 1,200.
_WHOLE_NUMBER = re.compile(r"([0-9]{1,18}|[0-9]{1,3}(?:[.,'\s][0-9]{3}){1,5})(?:[.,]00?)?")


def is_blank(cell: str) -> bool:
    return cell.lower() in _NOTHING


def as_text(value: object) -> str:
    """A typed cell as a CSV would hold it. The film 1917 is not 1917.0."""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return "" if value is None else str(value)


def number(cell: str) -> float | None:
    """A plain number with a decimal point or comma, or None."""
    return float(cell.replace(",", ".")) if _NUMBER.fullmatch(cell) else None


def whole_number(cell: str) -> int | None:
    if cell.isdecimal() and cell.isascii() and len(cell) <= 18:
        return int(cell)  # nearly always, and several times as fast
    match = _WHOLE_NUMBER.fullmatch(cell)
    return int(re.sub("[^0-9]", "", match[1])) if match else None


def year(cell: str) -> int | None:
    """From a year or a release date."""
    found = _YEAR.search(cell)
    return int("".join(filter(str.isdigit, found[1]))) if found else None


def imdb_id(cell: str) -> int | None:
    found = _IMDB_ID.search(cell)
    return (int(found[1]) or None) if found else None
