"""The player reads no English, so a page must mark each point that its words name."""

import re

import pytest

from chalkstep.running.catalogue import PAGES
from chalkstep.running.run import Run, run
from chalkstep.vocabulary.blocks import AllTerms, Note, Table
from tests.support.films import points_named
from tests.support.hand_sized import hand_sized
from tests.support.scenes import frames_of, run_of, scene_of, table

NAMING = re.compile(r"\b(?:(?:point|row) \d+|(?:points|rows) \d+(?:(?:, | and | or )\d+)+)", re.I)


def texts_and_tables(result, settings):
    kept = result.trace.kept
    frames = [result.frame(one, settings) for one in kept[:25] + kept[25:][-3:]]
    texts = [frame.sentence for frame in frames]
    texts += [question.prompt for frame in frames for question in frame.questions]
    blocks = [*result.view.notes()]
    blocks += [one for panel in result.panels(settings) for one in getattr(panel, "blocks", ())]
    for frame in frames:
        blocks += [*frame.working, *(one for over in (frame.over or {}).values() for one in over)]
    blocks += [one for button in blocks if isinstance(button, AllTerms) for one in button.blocks()]
    texts += [block.text for block in blocks if isinstance(block, Note)]
    return texts, [block for block in blocks if isinstance(block, Table)]


@pytest.mark.parametrize("page", [name for name, page in PAGES.items() if page.uses_data])
def test_each_point_that_is_named_lights_up(page):
    marked = 0
    for scene in [scene_of(page), *(hand_sized(page, seed) for seed in range(8))]:
        if not isinstance(result := run(scene.page, scene.data, scene.settings), Run):
            continue
        texts, tables = texts_and_tables(result, scene.settings)
        for text in texts:
            named = [int(n) for found in NAMING.findall(text) for n in re.findall(r"\d+", found)]
            assert set(named) <= set(points_named(text)), text
            marked += len(named)
        for one in tables:
            if one.head and one.head[0] in ("point", "row"):
                numbered = [row[0] for row in one.rows if row[0].isdecimal()]
                assert [points_named(cell) for cell in numbered] == [[int(n)] for n in numbered]
                marked += len(numbered)
    # A tree speaks of its nodes, and not of single points.
    assert marked or page == "decision_tree"


def test_a_class_called_row_5_lights_nothing():
    data = table([(n, n % 3, "Row 5" if n > 2 else "point 2") for n in range(6)])
    first = frames_of(run_of("perceptron", "", data))[0]
    assert "Row 5" in first.sentence
    assert points_named(first.sentence) == []
