"""The envelope of a link, and the choices of columns in it. docs/links.md is the reference."""

import csv
import io
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import chain, groupby, islice
from urllib.parse import parse_qsl, quote, urlencode

from .counts import with_rows_repeated
from .dataset import MOST_COLUMNS, BadInput, Dataset, excerpt, pick
from .encoding import axis_choices, plane_inputs
from .images import image_size
from .pairs import with_informative_axes

VERSION = "3"
VERSIONS = ("1", "2", VERSION)
LONGEST_SHARED = 8000
LONGEST_READ = 32_000
LONGEST_IN_A_FILE = 200_000
MOST_PARAMETERS = 500
MOST_NAMES = MOST_COLUMNS
# So many columns in a row are written as a range, such as @2-785.
SHORTEST_RANGE = 12
MOST_UNPACKED = 2_000_000

CHOICES = ("target", "features", "classes", "x", "y", "image", "counts")
NONE = "none"

# Added by mail programs, social sites and Streamlit itself; they say nothing about the scene.
FOREIGN = ("utm_", "fbclid", "gclid", "mc_", "embed")
# In a formula that was typed into a link, + is a sign and not a space. One that a program has
# encoded has its signs escaped, or a + on both sides of an operator. An escaped ^ or bracket is no
# proof, since Markdown escapes those in a typed link and leaves its + alone.
SIGN_OF_ENCODING = r"%2[ABF]|\+(?:[-*]|%3D|%5E|%E2%88%92)\+"
TYPED_FORMULA = re.compile(rf"(?:^|[&.])function=(?![^&]*(?:{SIGN_OF_ENCODING}))[^&]*", re.I)


def write_query(params: Mapping[str, str], tail: str = "") -> str:
    """Writes a link's query. `check=end` promises the closing `end=1`, so a link cut at any point
    is known to be cut."""
    body = urlencode({"v": VERSION, "check": "end", **params}, safe=",@", quote_via=quote)
    return "&".join(filter(None, [body, tail, "end=1"]))


def read_query(query: str, longest: int = LONGEST_READ) -> dict[str, str]:
    """Returns the parameters. `v` stays among them only in an old link, which its scene must
    migrate."""
    if len(query) > longest:
        raise BadInput(f"The link has {len(query):,} characters; the limit is {longest:,}.")
    _check_parts(query)
    if "check=end" not in query:
        query = TYPED_FORMULA.sub(lambda found: found[0].replace("+", "%2B"), query)
    params: dict[str, str] = {}
    for name, value in parse_qsl(query, keep_blank_values=True):
        if params.get(name, value) != value:
            raise BadInput(f"The link gives {excerpt(name)} twice, with different values.")
        if not name.startswith(FOREIGN):
            params[name] = value
    version = params.pop("v", VERSION)
    if version not in VERSIONS:
        raise BadInput(
            f"The link's version (v) is {excerpt(version)}; this release reads 1 to {VERSION}."
        )
    promised, ending = params.pop("check", None), params.pop("end", None)
    if promised is not None and ending != "1":
        last = excerpt(next(reversed(params), "check"))
        raise BadInput(f"The link is cut off at {last}: its closing end=1 is missing.")
    return params if version == VERSION else {"v": version, **params}


def with_version(address: str, version: str) -> str:
    """Returns a page and its query, with this version if the query gives none."""
    page, _, query = address.partition("?")
    if query.startswith("v=") or "&v=" in query:
        return address
    return f"{page}?v={version}&{query}" if query else f"{page}?v={version}"


def _check_parts(query: str) -> None:
    """Refuses a query that is too long anywhere but in its points. Decoding takes many times the
    memory of the text, so this is checked first."""
    if (given := query.count("&") + 1) > MOST_PARAMETERS:
        raise BadInput(f"The link has {given:,} parameters; the limit is {MOST_PARAMETERS}.")
    points = sum(len(part) for part in query.split("&") if part.startswith("points="))
    if max(len(query) - points, query.count("%")) > LONGEST_IN_A_FILE:
        raise BadInput(f"The link's settings pass the limit of {LONGEST_IN_A_FILE:,} characters.")


def write_choices(data: Dataset) -> dict[str, str]:
    """Writes the choice of columns as link parameters. Own data is referred to by position (@1), so
    that its names stay out of the address bar."""

    def refer(names: Sequence[str], chosen: Iterable[str]) -> str:
        return join_names(chosen) if data.recipe else by_position(names, chosen)

    params = {
        "target": refer(data.names, [data.target]) if data.target else NONE,
        "features": _as_ranges(data) or refer(data.names, data.features),
    }
    if data.image or (data.recipe and _as_ranges(data)):
        params["image"] = str(data.image or NONE)
    if data.classes:
        labels = _labels(data)
        params["classes"] = refer(labels, [label for label in data.classes if label in labels])
    if axes := [axis.name for axis in plane_inputs(data)]:
        inputs = _input_names(data)
        params |= {"x": refer(inputs, axes[:1]), "y": refer(inputs, axes[1:]) or NONE}
    return params


def read_choices(data: Dataset, params: Mapping[str, str]) -> Dataset:
    def resolve(
        parameter: str, names: Sequence[str], what: str, most: int = MOST_NAMES
    ) -> list[str]:
        try:
            wanted = [] if params[parameter] == NONE else split_names(params[parameter])
            wanted = [*islice(chain(*map(_spelt_out, wanted)), MOST_NAMES + 1)]
            if len(wanted) > MOST_NAMES:
                raise BadInput(f"The list has more names than the limit of {MOST_NAMES:,}.")
            found = list(dict.fromkeys(_resolve(names, name, what) for name in wanted))
            if len(found) > most:
                raise BadInput("Name only one.")
        except BadInput as error:
            raise BadInput(f"{parameter}: {error}") from None
        return found

    if "target" in params:
        data = data.with_target(next(iter(resolve("target", data.names, "column", 1)), None))
    if "features" in params:
        data = data.with_features(resolve("features", data.names, "column"))
    if "counts" in params and (counts := resolve("counts", data.names, "column")):
        data = with_rows_repeated(data, counts)
    if "image" in params:
        size = None if params["image"] == NONE else image_size(data, params["image"])
        data = replace(data, image=size)
    if "classes" in params:
        data = replace(data, classes=tuple(resolve("classes", _labels(data), "class")))
    if "x" in params or "y" in params:
        inputs, before = _input_names(data), [axis.name for axis in plane_inputs(data)]
        x = resolve("x", inputs, "axis", 1) if "x" in params else []
        y = resolve("y", inputs, "axis", 1) if "y" in params else None
        if x and x == y:
            raise BadInput("x and y name the same column.")
        # An axis that is not given stays, unless the other has taken its column: then they swap.
        x = x or [name for name in before if [name] != y][:1]
        y = [name for name in before[::-1] if [name] != x][:1] if y is None else y
        data = replace(data, axes=(*x, *y))
    # In older formats, new features were drawn on the first two of them.
    is_rechosen = params.keys() & {"target", "features", "counts"} and "v" not in params
    return with_informative_axes(data) if is_rechosen else data


def _as_ranges(data: Dataset) -> str:
    """Writes the features by position, if some of them make a long range."""
    places = [data.names.index(name) + 1 for name in data.features]
    runs = [[n for _, n in run] for _, run in groupby(enumerate(places), lambda at: at[1] - at[0])]
    if all(len(run) < SHORTEST_RANGE for run in runs):
        return ""
    return ",".join(f"@{run[0]}-{run[-1]}" if len(run) > 1 else f"@{run[0]}" for run in runs)


def _spelt_out(wanted: str) -> Iterable[str]:
    if match := re.fullmatch(r"@(\d{1,7})-(\d{1,7})", wanted):
        first, last = sorted(map(int, match.groups()))
        return (f"@{place}" for place in range(first, last + 1))
    return [wanted]


def by_position(names: Sequence[str], chosen: Iterable[str]) -> str:
    """Writes the chosen names as @1,@3, which keeps the user's own names out of the address bar."""
    return ",".join(f"@{names.index(name) + 1}" for name in chosen)


def join_names(names: Iterable[str]) -> str:
    line = io.StringIO()
    csv.writer(line).writerow(names)
    return line.getvalue().removesuffix("\r\n")


def split_names(text: str) -> list[str]:
    try:
        return next(csv.reader([text], skipinitialspace=True), [])
    except csv.Error:
        raise BadInput(f"{excerpt(text)} is not a list of names.") from None


def _resolve(names: Sequence[str], wanted: str, what: str) -> str:
    if wanted.startswith("@") and wanted[1:].isdecimal():
        if len(wanted) < 8 and 1 <= int(wanted[1:]) <= len(names):
            return names[int(wanted[1:]) - 1]
        raise BadInput(f"There is no {what} at position {excerpt(wanted[1:])}.")
    return pick(names, wanted, what)


def _labels(data: Dataset) -> list[str]:
    target = data[data.target] if data.target else None
    return [target.text(value) for value in target.distinct] if target else []


def _input_names(data: Dataset) -> list[str]:
    return [axis.name for axis in axis_choices(data)]
