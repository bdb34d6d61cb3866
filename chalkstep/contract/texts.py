"""The texts in a page's folder. Each file is optional, and is read when it is first wanted."""

import tomllib
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from importlib.resources import files
from typing import NamedTuple

import msgspec

from chalkstep.inputs.lesson_file import Lesson, read_lesson
from chalkstep.vocabulary.notation import Letters

from .challenges import Challenge

# The LaTeX for each `{{name}}` in idea.md. A page with a choice of letters gives a function.
IdeaFormulas = Mapping[str, str] | Callable[[Letters], Mapping[str, str]]


class Term(NamedTuple):
    name: str
    meaning: str
    link: str
    other_names: Sequence[str]


class Texts:
    def __init__(self, package: str, idea_formulas: IdeaFormulas) -> None:
        self._package, self._idea_formulas = package, idea_formulas

    def idea(self, letters: Letters = "w") -> str:
        """Returns the idea as Markdown, with its formulas in these letters."""
        text, formulas = self._read("idea.md"), self._idea_formulas
        for name, latex in (formulas(letters) if callable(formulas) else formulas).items():
            if (slot := "{{" + name + "}}") not in text:
                raise LookupError(f"The idea.md of {self._package} has no {slot}.")
            text = text.replace(slot, latex)
        return text

    @cached_property
    def lesson(self) -> Lesson | None:
        text = self._read("lesson.txt")
        return read_lesson(text) if text else None

    @cached_property
    def terms(self) -> list[Term]:
        entries = tomllib.loads(self._read("terms.toml"))
        return [Term(name, said, link, others) for name, (said, link, *others) in entries.items()]

    @cached_property
    def presets(self) -> Mapping[str, str]:
        """The demonstrations, as link queries by name."""
        return {name: query for name, (_, query) in self._presets.items()}

    @cached_property
    def to_notice(self) -> Mapping[str, str]:
        """A line for each preset on what to notice."""
        return {name: line for name, (line, _) in self._presets.items()}

    @cached_property
    def challenges(self) -> Mapping[str, Challenge]:
        """The challenges, by the names that links give them."""
        return msgspec.convert(tomllib.loads(self._read("challenges.toml")), dict[str, Challenge])

    @cached_property
    def legends(self) -> Mapping[str, dict[str, str]]:
        """For each figure, what its marks mean, under keys such as "Contour.margin"."""
        return tomllib.loads(self._read("legends.toml"))

    @cached_property
    def _presets(self) -> Mapping[str, Sequence[str]]:
        return tomllib.loads(self._read("presets.toml"))

    def _read(self, name: str) -> str:
        try:
            path = files(self._package) / name
        except ModuleNotFoundError:
            # A page that is being tried out may have no folder yet.
            return ""
        return path.read_text(encoding="utf-8") if path.is_file() else ""
