"""The rules of the grammar that hold numbers: lengths, years, ages and ratings.

Patterns run over the wish's tokens, parted by single spaces. `{name}` stands for one of `_TERMS`,
and each group of a pattern goes to the function beside it.
"""

import re
from collections.abc import Callable, Iterator
from datetime import date
from functools import cache

from engine.catalogue.filters import Filter, ForChild, Released
from engine.catalogue.suitability import AGE_RATINGS
from engine.catalogue.wishes.limits import AgeRating, ImdbRating, Length

# A term may use those before it. Line breaks and the indentation after them mean nothing.
_TERMS = {
    "h": "hours?|hrs?|h",
    "m": "minutes?|mins?|mn|m",
    "unit": r"(?:s|years?|yrs?|y|yo)\b",
    "count": r"\d\d?\d?(?:\.\d+)?|one|an?|(?:a )?couple(?: of)?|(?:a )?few",
    "and_more": r" and a half| and a quarter|(?: and)? [0-5]?\d\b(?! {unit})(?: {m})?",
    "length": r"""half an hour|{count} and a half {h}|{count} 1 / 2 {h}|{count} {h}{and_more}?
        |hour{and_more}|\d\d?\d? {m}|\d:[0-5]\d(?: {h})?""",
    "time": r"{length}|(?:[4-9]\d|[12]\d\d)\b(?! {unit})",
    "long": "(?: long)?",
    "period": r"(?:(?:early|mid|middle|late) )?(?:19|20)?\d0 s|(?:18[89]|19\d|20\d)\d",
    "the": "(?:the )?(?:year )?",
    "age": r"(?:1[0-7]|\d|one)\b",
    "ages": "{age}(?:(?: ,)?(?: and| to| or)?(?: an?)? {age})*",
    "old": "(?:years?|yrs?|y) (?:olds?|of age)|y (?:/ )?o|yos?",
    "child": """(?:my |our )?
        (?:kids?|child|childrens?|sons?|daughters?|boys?|girls?|nieces?|nephews?|twins)""",
    "whose": "(?: ,)?(?: who| that)?(?: aged?| ages| of| is| are| under| over)?",
    "score": r"[1-9](?:\.\d)?",
    "certificate": "g|pg 13|pg|r|nc 17",
    "under": "under|below|less than|shorter than|fewer than|sub|<",
    "at_most": """at most|up to|max|maximum(?: of)?|within|<=|(?:have|got)(?: only)?(?: about)?
        |(?:no|not|nothing) (?:more than|longer than|over|above)""",
    "or_less": """or (?:less|under|shorter|fewer|lower|below|milder)|and (?:under|below)
        |max|maximum|tops|at most""",
    "over": "over|above|more than|longer than|higher than|better than|>",
    "at_least": "at least|minimum(?: of)?|min|>=|(?:no|not) (?:less than|shorter than)",
    "or_more": r"""\+|plus|or (?:more|over|longer|higher|above|better|older)
        |and (?:up|over|above|older)|minimum""",
    "onwards": r"""\+|on(?= [,;]|$)|onwards?|(?:or|and) (?:later|after|newer|up)
        |to (?:now|today|present)""",
    "about": "about|around|roughly|approximately|approx|circa|close to",
    "to": "to|and|until|till|through",
    "imdb": "imdb(?: rating| score| rated)?|rated|rating|score",
}


def _count(words: str) -> float:
    if number := re.match(r"\d+(?:\.\d+)?", words):
        return float(number[0])
    return 2 if "couple" in words else 3 if "few" in words else 1


def _minutes(words: str) -> int:
    if words == "half an hour":
        return 30
    hours, is_in_hours, rest = (*re.split(r"(:|\bh\w*\b(?<!half))", words, maxsplit=1), "", "")[:3]
    if not is_in_hours:
        return round(_count(hours))
    fraction = 30 if "half" in words or "/" in words else 15 if "quarter" in words else 0
    return round(60 * _count(hours)) + fraction + sum(map(int, re.findall(r"\d+", rest)))


def _between(shortest: str, longest: str) -> Length:
    """In 1 to 2 hours, the first number takes its unit from the second."""
    first = _minutes(shortest)
    return Length(
        *sorted((round(60 * _count(shortest)) if first < 5 else first, _minutes(longest)))
    )


def _at_most(words: str) -> Length:
    return Length(None, _minutes(words))


def _at_least(*words: str) -> Length:
    return Length(_minutes(" ".join(words)), None)


def _time_to_spare(words: str) -> Length:
    """A length alone is the time that there is, unless it is so long that it is the point."""
    return _about(words) if _minutes(words) > 150 else _at_most(words)


def _about(words: str) -> Length:
    minutes = _minutes(words)
    slack = 5 * round(minutes / 45)
    return Length(minutes - slack, minutes + slack)


def _years(period: str) -> tuple[int, int]:
    *part, number = period.removesuffix(" s").split()
    if not period.endswith(" s"):
        return int(number), int(number)
    start = int(number) if len(number) == 4 else int(number) + (2000 if number < "30" else 1900)
    thirds = {"early": (0, 4), "mid": (3, 7), "middle": (3, 7), "late": (5, 9)}
    first, last = thirds[part[0]] if part else (0, 9)
    return start + first, start + last


def _from_to(first: str, last: str) -> Released:
    if len(last) == 2:  # 1990-95
        last = str(_years(first)[0] // 100) + last
    years = (*_years(first), *_years(last))
    return Released(min(years), max(years))


def _before(period: str) -> Released:
    return Released(None, _years(period)[0] - 1)


def _until(period: str) -> Released:
    return Released(None, _years(period)[1])


def _after(period: str) -> Released:
    return Released(_years(period)[1] + 1, None)


def _since(period: str) -> Released:
    return Released(_years(period)[0], None)


def _within(years: str) -> Released:
    return Released(_years_ago(_count(years)), None)


def _years_ago(years: float) -> int:
    return date.today().year - round(years)


def _youngest(ages: str) -> ForChild:
    return ForChild(min(round(_count(age)) for age in re.findall(r"\d+|one", ages)))


def _certificate(words: str, or_milder: str | None = None) -> AgeRating:
    place = AGE_RATINGS.index(words.upper().replace(" ", "-"))
    return AgeRating(AGE_RATINGS[0 if or_milder else place : place + 1])


def _score(words: str) -> ImdbRating:
    return ImdbRating(round(10 * float(words)), None)


_RULES: dict[str, Callable[..., Filter]] = {
    "{under} ({time}){long}": lambda time: Length(None, _minutes(time) - 1),
    "{over} ({time}){long}": lambda time: Length(_minutes(time) + 1, None),
    "{at_most} ({time}){long}": _at_most,
    "({time}){long} {or_less}": _at_most,
    "{at_least} ({time}){long}": _at_least,
    "({length}){long} {or_more}": _at_least,
    r"({count}) \+ ({h}|{m})": _at_least,
    r"(?:between )?({length}|\d\d?\d?(?:\.\d)?|one) {to} ({length}){long}": _between,
    "{about} ({length}){long}": _about,
    "({length}){long} (?:or so|ish)": _about,
    "({time}) ish(?: {m})?": _about,
    "({length}){long}": _time_to_spare,
    "({period})": lambda period: Released(*_years(period)),
    r"({period}) (?:to|until|till|through) {the}({period}|\d\d(?! s\b))": _from_to,
    "between {the}({period}) {to} {the}({period})": _from_to,
    "(?:before|pre|older than|earlier than|prior to|<) {the}({period})": _before,
    "(?:until|up to|<=) {the}({period})": _until,
    "({period}) (?:or|and) (?:earlier|before|older)": _until,
    "(?:after|post|newer than|later than|>) {the}({period})": _after,
    "(?:since|>=) {the}({period})": _since,
    "({period}) {onwards}": _since,
    "{about} ({period})": lambda period: Released(_years(period)[0] - 2, _years(period)[1] + 2),
    "(?:within |over )?{the}(?:last|past) ({count}) (?:years?|yrs?)": _within,
    "(?:less than|newer than|at most|no more than|no older than) ({count}) years? old": _within,
    "(?:more than|older than|at least) ({count}) years? old": lambda n: _within(n).opposite(),
    "this years?": lambda: Released(_years_ago(0), _years_ago(0)),
    "last years?": lambda: Released(_years_ago(1), _years_ago(1)),
    "(?:past|the last|since last) year": lambda: _within("1"),
    "(?:last|past) decade": lambda: _within("10"),
    "this decade": lambda: Released(_years_ago(0) // 10 * 10, None),
    "(?:this|21 st) century": lambda: Released(2000, None),
    "(?:last|20 th) century": lambda: Released(None, 1999),
    r"({ages}|\d\d) {old}(?: {or_more})?(?: {child})?": _youngest,
    "age[sd]? (?:of )?({ages})(?: {old}| years?)?(?: {or_more})?": _youngest,
    r"{child}{whose} ({ages})(?! (?:s|{h}|{m})\b)(?: {old})?(?: {or_more})?": _youngest,
    "under ({age}) s": lambda age: ForChild(max(round(_count(age)) - 1, 0)),
    "(?:rated |rating )?({certificate})(?: rated| rating)?( {or_less})?": _certificate,
    "(?:rated )?{at_most} ({certificate})": lambda words: _certificate(words, "or milder"),
    "{imdb}(?: of)?(?: {over}| {at_least})? ({score})(?: {or_more})?(?: on imdb)?": _score,
    "(?:{over} |{at_least} )?({score})(?: {or_more})? (?:on )?{imdb}": _score,
}


def _spelled_out(pattern: str) -> str:
    while "{" in pattern:
        pattern = pattern.format_map({name: f"(?:{term})" for name, term in _TERMS.items()})
    return re.sub(r"\n *", "", pattern)


@cache
def _patterns() -> list[tuple[re.Pattern[str], Callable[..., Filter]]]:
    return [(re.compile(f"(?:{_spelled_out(r)})(?= |$)"), make) for r, make in _RULES.items()]


def words_of_rules() -> set[str]:
    """Those that a typo may be a slip for."""
    every = " ".join(pattern.pattern for pattern, _ in _patterns())
    return set(re.findall("[a-z]{4,}", f"{every} {every.replace('s?', '')}"))


def quantities_at(words: list[str]) -> Iterator[tuple[int, Filter]]:
    """Each reading of the first few words, with the number of words that it takes."""
    line = " ".join(words)
    for pattern, make in _patterns():
        if found := pattern.match(line):
            yield found[0].count(" ") + 1, make(*found.groups())
