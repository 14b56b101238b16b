"""What a file leaves open, and the person's answers: given now, or remembered for its header."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from engine.core.errors import InputError
from engine.tabular.headings import column_name

Given = Mapping[str, str]
"""Answers by `Question.key`."""
Remembered = Mapping[str, Given]
"""By header."""

# The others vary between files that share a header, as Letterboxd's watched and watchlist do.
_LASTING = ("column", "word", "scale", "person")
_MOST_NAMED = 6


@dataclass(frozen=True)
class Question:
    option: str
    """The command's option that answers it."""
    text: str
    choices: Mapping[str, str]
    """Each answer, and what it means."""
    subject: str = ""
    """The heading or the word, where one file raises several such questions."""
    example: str = ""
    answer: str | None = None

    @property
    def key(self) -> str:
        return answer_key(self.option, self.subject)

    def flag(self, choice: str) -> str:
        value = f"{self.subject}={choice}" if self.subject else choice
        is_plain = all(each.isalnum() or each in "=-_" for each in value)
        return f"--{self.option} {value}" if is_plain else f'--{self.option} "{value}"'


class UnclearError(InputError):
    """`questions` are open. `settled` were answered on the way to them, and can be changed."""

    def __init__(self, questions: Sequence[Question], settled: Sequence[Question] = ()) -> None:
        first, *others = questions
        flags = " or ".join(map(first.flag, [*first.choices][:_MOST_NAMED]))
        alike = [repr(each.subject) for each in others if each.option == first.option]
        more = f" The same goes for {_listed(alike)}." if alike else ""
        super().__init__(f"{first.text} Say which with {flags}.{more}")
        self.questions, self.settled = questions, settled


class Answers:
    """Those for one table. An answer given now beats a remembered one, and that a presumption."""

    def __init__(self, given: Given, remembered: Given) -> None:
        self.given = given
        # A part that has now been given to one column is no longer another's.
        retaken = {answer for key, answer in given.items() if key.startswith("column ")}
        self.remembered = {
            key: answer
            for key, answer in remembered.items()
            if key not in given
            and not (answer in retaken - {"ignore"} and key.startswith("column "))
        }
        self.asked: dict[str, Question] = {}

    def told(self, option: str, subject: str = "") -> str | None:
        key = answer_key(option, subject)
        return self.given.get(key) or self.remembered.get(key)

    def ask(self, question: Question, presumed: str | None = None) -> str | None:
        """None leaves the question open, for `insist` to raise with the others."""
        if self.remembered.get(question.key, "") not in question.choices:
            self.remembered.pop(question.key, None)
        answer = self.told(question.option, question.subject) or presumed
        if answer is not None:
            fitting = (each for each in question.choices if each.casefold() == answer.casefold())
            answer = next(fitting, None)
        self.asked[question.key] = replace(question, answer=answer)
        return answer

    def require(self, question: Question, presumed: str | None = None) -> str:
        answer = self.ask(question, presumed)
        self.insist()
        return str(answer)

    def insist(self) -> None:
        if unanswered := [each for each in self.asked.values() if each.answer is None]:
            raise UnclearError(unanswered, [each for each in self.asked.values() if each.answer])

    def lasting(self) -> dict[str, str]:
        now = {
            key: str(question.answer)
            for key, question in self.asked.items()
            if key in self.given and question.option in _LASTING
        }
        return self.remembered | now

    def recalled(self) -> list[str]:
        """The remembered answers that were used, as options."""
        used = (each for key, each in self.asked.items() if key in self.remembered)
        return [each.flag(self.remembered[each.key]) for each in used]


def answer_key(option: str, subject: str = "") -> str:
    return f"{option} {word_of(subject)}" if subject else option


def word_of(text: str) -> str:
    """One spelling for a heading or a status. A sign has no letters, and stands for itself."""
    return column_name(text) or text.replace("\ufe0f", "").strip()


def _listed(names: Iterable[str]) -> str:
    names = list(names)
    more = f" and {len(names) - _MOST_NAMED:,} more" if len(names) > _MOST_NAMED else ""
    return ", ".join(names[:_MOST_NAMED]) + more
