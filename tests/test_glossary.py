import pytest

from chalkstep.engine.lessons import scene_at
from chalkstep.views.core.film import render
from chalkstep.views.core.run import Run, run
from chalkstep.views.glossary import terms


@pytest.mark.parametrize("term", terms(), ids=lambda term: term.name)
def test_every_terms_link_opens(term):
    scene = scene_at(term.link)
    result = run(scene.page, scene.data, scene.settings)
    assert isinstance(result, Run), result.refusal
    step = scene.step if isinstance(scene.step, int) else result.trace.count - 1
    assert step < result.trace.count
    assert render(result, scene.settings, result.around(step, 0)).reel
