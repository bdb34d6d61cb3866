"""One HTML file that plays a run or a lesson with no server, from the same player code."""

import base64
import html
import re
from collections.abc import Iterator

import msgspec

from chalkstep.exports.step_range import keeping
from chalkstep.inputs.dataset import BadInput
from chalkstep.inputs.lesson_file import MOST_CLICKS, MOST_SCENES
from chalkstep.progress import report_progress
from chalkstep.running.film import render
from chalkstep.running.run import Run
from chalkstep.running.scene import Scene
from chalkstep.running.trimming import trimmed

from . import bundle
from .context import Context
from .films import run_of
from .lessons import file_name, render_slide, scene_at
from .protocol.exports import PackLesson
from .protocol.lessons import Rendered, RenderSlide, Slide
from .protocol.message import File
from .protocol.scenes import Controls, SentFilm, Shown
from .showing import shown

NO_GOALS = "This file cannot change the run, so try this one in the app or on the site."
PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title} · Chalkstep</title>
<style>
{styles}
:root {{ color-scheme: light dark; }}
body {{ margin: 0 14px; background: light-dark(#fff, #12151d); font-family: system-ui; }}
h1 {{ margin: 0; font-size: 19px; line-height: 48px; }}
h1 {{ overflow: hidden; white-space: nowrap; text-overflow: ellipsis; }}
h1 span {{ margin-left: 0.7em; font-weight: 400; opacity: 0.7; }}
h1 {{ margin-right: min(30vw, 240px); }}
@media (min-width: 480px) and (max-height: 519px) {{ h1 {{ position: absolute; opacity: 0; }} }}
main {{ position: relative; }}
</style>
<h1>{title}<span></span></h1>
<main></main>
<script type="module">
{script}
{play}(document.querySelector("main"), {content}, "{plotly}");
</script>
</html>
"""


def data_url(kind: str, content: bytes) -> str:
    return f"data:{kind};base64,{base64.b64encode(content).decode()}"


def styles_with_fonts() -> str:
    return re.sub(
        r"\.\./(fonts/[\w-]+\.woff2)",
        lambda path: data_url("font/woff2", (bundle.PLAYER / path[1]).read_bytes()),
        bundle.styles(),
    )


def run_alone(reply: Shown) -> Shown:
    """A file that shows a run needs no controls, and no table that could be fitted again."""
    nothing = Controls([], [], [], [], [], "")
    return msgspec.structs.replace(reply, table=None, address="", menu=None, controls=nothing)


def pack_run(scene: Scene) -> File:
    page = scene.page
    return File(f"{page.name}.html", _page(page.title, "playAlone", _recorded(scene, 0)))


def pack_lesson(request: PackLesson) -> File:
    """Scenes of one run share its film. Their links are left out, as those hold whole tables."""
    title, slides = request.lesson.title.strip() or "Lesson", request.lesson.slides
    if not slides:
        raise BadInput("The lesson has no scene yet.")
    if len(slides) > MOST_SCENES or not all(0 <= one.clicks <= MOST_CLICKS for one in slides):
        raise BadInput(f"A lesson has up to {MOST_SCENES} scenes, of up to {MOST_CLICKS:,} clicks.")
    scenes, films = [], dict[str, SentFilm]()
    for place, slide in enumerate(slides):
        report_progress(place / len(slides), f"Scene {place + 1} of {len(slides)}")
        try:
            scene = scene_at(slide.link)
        except BadInput as error:
            raise BadInput(f"Scene {place + 1}: {error}") from None
        reply = _recorded(scene, slide.clicks)
        films |= {film.key: film for film in reply.films}
        link = f"{scene.page.name}?scene={place + 1}"
        scenes.append(
            {
                "slide": msgspec.structs.replace(
                    slide,
                    link=link,
                    title=scene.page.title,
                    rendered=_rendered(slide),
                ),
                "shown": msgspec.structs.replace(reply, films=[]),
                "keys": [film.key for film in reply.films],
            }
        )
    content = {"scenes": scenes, "films": films}
    return File(f"{file_name(title)}.html", _page(title, "playLesson", content))


def _rendered(slide: Slide) -> Rendered:
    rendered = render_slide(RenderSlide(slide))
    if rendered.question and rendered.question.form == "goal":
        unmet = msgspec.structs.replace(rendered.question, fault=NO_GOALS, is_met=False)
        return msgspec.structs.replace(rendered, question=unmet)
    return rendered


def _recorded(scene: Scene, clicks: int) -> Shown:
    context = Context(trimmed(scene), arriving=True, is_linked=True)
    reply = run_alone(shown(context, "end", "whole"))
    if not (reply.arrival and isinstance(step := reply.arrival.step, int)):
        return reply
    films = _with_steps(context, reply.films, range(step, step + clicks + 1))
    return msgspec.structs.replace(reply, films=list(films))


def _with_steps(context: Context, films: list[SentFilm], steps: range) -> Iterator[SentFilm]:
    """A file cannot replay a long run's gaps, so those that it opens in are filled now."""
    for scene, film in zip(
        filter(None, [context.scene, context.scene.pinned_scene]), films, strict=True
    ):
        run = run_of(scene)
        if isinstance(run, Run) and (fuller := keeping(run, steps)) is not run:
            yield SentFilm(f"{film.key} {steps}", render(fuller, scene.settings).content)
        else:
            yield film


def _page(title: str, play: str, content: object) -> bytes:
    """Returns an HTML file in which `play`, a function of player/alone.js, shows the `content`."""
    return PAGE.format(
        title=html.escape(title),
        styles=styles_with_fonts(),
        script=bundle.script("alone.js"),
        play=play,
        content=msgspec.json.encode(content).decode().replace("<", "\\u003c"),
        plotly=base64.b64encode(bundle.gzipped_plotly()).decode(),
    ).encode()
