"""Reads what a step draws on a board."""

from chalkstep.figures.painter import flattened
from chalkstep.vocabulary.marks import Text


def marks_on(frame, panel, kind=object, spoilers=True):
    return [mark for mark in flattened(frame.over[panel], spoilers) if isinstance(mark, kind)]


def texts_on(frame, panel, spoilers=True):
    return [mark.text for mark in marks_on(frame, panel, Text, spoilers)]


def told(result, kind, **settings):
    """Each kept step of a kind, with its frame."""
    kept = [one for one in result.trace.kept if isinstance(one.step, kind)]
    assert kept
    return [(one.step, result.frame(one, settings)) for one in kept]
