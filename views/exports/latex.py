"""Plain text and formulas as LaTeX. Users' text never becomes a command."""

import re

from ..core.working import Formula

SPECIALS = {
    **{character: f"\\{character}" for character in "#$%&_{}"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "`": r"\textasciigrave{}",
    "*": "{*}",
    "[": "{[}",
    "]": "{]}",
}
GREEK = (
    "alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu nu xi o pi rho "
    "varsigma sigma tau upsilon varphi chi psi omega"
)
SYMBOLS = {
    **{
        chr(0x3B1 + place): f"\\{name}" if name != "o" else "o"
        for place, name in enumerate(GREEK.split())
    },
    **{
        character: f"{{}}_{{{plain}}}"
        for character, plain in zip("₀₁₂₃₄₅₆₇₈₉ᵢⱼₖ", "0123456789ijk", strict=True)
    },
    **{
        character: f"{{}}^{{{plain}}}"
        for character, plain in zip("⁰¹²³⁴⁵⁶⁷⁸⁹⁻", "0123456789-", strict=True)
    },
    **dict(
        zip(
            "●▲■◆▼★",
            [
                r"\bullet",
                r"\blacktriangle",
                r"\blacksquare",
                r"\blacklozenge",
                r"\blacktriangledown",
                r"\bigstar",
            ],
            strict=True,
        )
    ),
    **dict(
        zip(
            "↑↓≤≥≠≈←→",
            [
                r"\uparrow",
                r"\downarrow",
                r"\le",
                r"\ge",
                r"\ne",
                r"\approx",
                r"\leftarrow",
                r"\rightarrow",
            ],
            strict=True,
        )
    ),
    **dict(
        zip(
            "±½−×·∞√‖",
            [r"\pm", r"\tfrac{1}{2}", "-", r"\times", r"\cdot", r"\infty", r"\surd", r"\|"],
            strict=True,
        )
    ),
    **dict(
        zip(
            "ΣΦΔ∇∂✓ŷ",
            [r"\Sigma", r"\Phi", r"\Delta", r"\nabla", r"\partial", r"\checkmark", r"\hat{y}"],
            strict=True,
        )
    ),
}
PUNCTUATION = {
    "“": "``",
    "”": "''",
    "‘": "`",
    "’": "'",
    "…": r"\dots{}",
    "–": "--",
    "—": "---",
    "\N{NO-BREAK SPACE}": "~",
}
PLAIN_NUMBERS = re.compile(r"[0-9.,()+− ]+")

PREAMBLE = r"""\documentclass{article}
\usepackage{amsmath,amssymb,array,iftex,longtable}
\usepackage[margin=2cm]{geometry}
% pdfLaTeX has no glyphs for most scripts and prints their code points; XeLaTeX can set them.
\ifPDFTeX \newcommand{\glyph}[2]{[U+#1]} \else \newcommand{\glyph}[2]{#2} \fi
\setlength{\parindent}{0pt}
\setlength{\parskip}{0.6em}
\raggedright"""

# What LaTeX's default fonts can build from an accent and a letter.
LATIN = set(
    "ÀÁÂÃÄÅÆÇÈÉÊËÌÍÎÏÑÒÓÔÕÖØÙÚÛÜÝßàáâãäåæçèéêëìíîïñòóôõöøùúûüýÿĆćČčĞğŁłŃńŐőŒœŘřŚśŞşŠšŰűŹźŻżŽž°£€"
)


def escape(text: str) -> str:
    return "".join(map(_character, " ".join(re.split(r"[ \t\r\n]+", text))))


def _character(character: str) -> str:
    if character in SYMBOLS:
        return f"${{{SYMBOLS[character]}}}$"
    if replacement := SPECIALS.get(character) or PUNCTUATION.get(character):
        return replacement
    if " " <= character <= "~" or character in LATIN:
        return character
    return rf"\glyph{{{ord(character):04X}}}{{{character if character.isprintable() else ''}}}"


def filled(formula: Formula, for_markdown: bool = False) -> str:
    """The template with its values in it. Markdown's renderers take Unicode as it is."""
    values = iter(formula.values)

    def value(_: object) -> str:
        text = next(values)
        if PLAIN_NUMBERS.fullmatch(text):
            return "{" + text.replace("−", "-") + "}"
        safe = (
            "".join(SPECIALS.get(c, c) for c in " ".join(text.split()))
            if for_markdown
            else escape(text)
        )
        return rf"{{\text{{{safe}}}}}"

    return re.sub("@", value, formula.template)
