"""What the ratings of a table are out of."""

from engine.tabular.cells import number
from engine.tabular.headings import stated_scale
from engine.transfer.importing import cells
from engine.transfer.importing.questions import Question
from engine.transfer.importing.reading import TableReading

SCALES = {"5": "Out of 5", "10": "Out of 10", "100": "Out of 100"}
_SLIPS = 0.1
"""Up to this share of a five-star sheet may be above five by mistake."""
_TOP_OF_OWN_SCALES = 20


def settle_scales(reading: TableReading) -> tuple[dict[str, int], list[str]]:
    """The top rating of each column of ratings, and what was assumed."""
    format, name, answers = reading.format, reading.file.name, reading.answers
    if format.scale:
        return dict.fromkeys(format.rating, format.scale), []
    if not format.rating:
        return {}, [f"{name} has no column headed Rating, so none was read."]
    columns = [column for column in format.rating if column in reading.labels]
    stated = {column: top for column in columns if (top := stated_scale(column))}
    unstated = tuple(column for column in columns if column not in stated)
    if not unstated and "scale" not in answers.given:
        return stated, []
    texts = list(reading.column(unstated))
    bare = [value for text in texts if (value := number(text))]
    # Another file may share the header, and not the scale.
    smallest = next((each for each in SCALES if max(bare, default=0) <= int(each)), None)
    if answers.remembered.get("scale") != smallest:
        answers.remembered.pop("scale", None)
    presumed = _presumed(reading, texts, bare)
    question = Question("scale", f"{name} does not say what its ratings are out of.", SCALES)
    scale = int(answers.require(question, presumed)) if bare or answers.told("scale") else 5
    is_assumed = bare and not answers.told("scale")
    notes = [f"The ratings in {name} were read as out of {scale}."] if is_assumed else []
    return {column: stated.get(column, scale) if unstated else scale for column in columns}, notes


def _presumed(reading: TableReading, texts: list[str], bare: list[float]) -> str | None:
    """Values never choose a scale. They can only rule out the usual one, and then we ask."""
    if reading.format.usual_scale == 100:  # where many use only its lower end
        return "100" if max(bare, default=0) > _TOP_OF_OWN_SCALES else None
    if any(cells.own_scale(text) not in (None, 5) for text in texts):
        return None
    tens, more = sum(5 < value <= 10 for value in bare), sum(value > 10 for value in bare)
    return "5" if tens <= _SLIPS * len(bare) and more <= len(bare) / 3 else None
