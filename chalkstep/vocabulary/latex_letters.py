"""Letters beyond English, from the fonts that every LaTeX installation has."""

import unicodedata

# These can be written as they are.
LATIN = "ÆØßæøŁłŒœı"
GREEK_NAMES = (
    "alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu nu xi o pi rho "
    "varsigma sigma tau upsilon varphi chi psi omega"
)
CAPITAL_NAMES = "Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega"
GREEK = {
    **{chr(0x3B1 + place): f"\\{name}" for place, name in enumerate(GREEK_NAMES.split())},
    **{c: f"\\{name}" for c, name in zip("ΓΔΘΛΞΠΣΥΦΨΩ", CAPITAL_NAMES.split(), strict=True)},
    # TeX has no names for those that look Latin.
    **{c: rf"\mathrm{{{twin}}}" for c, twin in zip("ΑΒΕΖΗΙΚΜΝΟΡΤΧ", "ABEZHIKMNOPTX", strict=True)},
    "ο": "o",
}
# Each letter's place in the American Mathematical Society's Cyrillic font.
CYRILLIC = {
    letter: place
    for first, letters in (
        (0, "ЊЉЏЭІЄЂЋњљџэієђћЮЖЙЁѴѲЅЯюжйёѵѳѕя"),
        (65, "АБЦДЕФГХИЈКЛМНОПЧРСТУВЩШЫЗ"),
        (94, "ЬЪ"),
        (97, "абцдефгхијклмнопчрстувщшыз"),
        (125, "№ьъ"),
    )
    for place, letter in enumerate(letters, first)
}
CYRILLIC_FONT = r"""\DeclareFontFamily{U}{wncy}{}
\DeclareFontShape{U}{wncy}{m}{n}{<->wncyr10}{}
\DeclareFontShape{U}{wncy}{b}{n}{<->wncyb10}{}
\DeclareFontShape{U}{wncy}{bx}{n}{<->wncyb10}{}
\DeclareRobustCommand{\cyrillic}[1]{\mbox{\fontencoding{U}\fontfamily{wncy}\selectfont\symbol{#1}}}"""

ACCENTS = {
    "\u0300": "`",
    "\u0301": "'",
    "\u0302": "^",
    "\u0303": "~",
    "\u0304": "=",
    "\u0306": "u",
    "\u0307": ".",
    "\u0308": '"',
    "\u030a": "r",
    "\u030b": "H",
    "\u030c": "v",
    "\u0326": "textcommabelow",
    "\u0327": "c",
}
MATHS_ACCENTS = {"\u0301": "acute", "\u0308": "ddot"}
# Ukrainian's yi, as its Latin twin.
TWINS = {"Ї": "Ï", "ї": "ï"}


def letter(character: str) -> str | None:
    """Returns the LaTeX for a character, or None if these fonts lack it."""
    if character in LATIN:
        return character
    if character in CYRILLIC:
        return rf"\cyrillic{{{CYRILLIC[character]}}}"
    base, *accents = list(unicodedata.normalize("NFD", TWINS.get(character, character)))
    if base in GREEK and set(accents) <= MATHS_ACCENTS.keys():
        symbol = GREEK[base]
        for accent in accents:
            symbol = rf"\{MATHS_ACCENTS[accent]}{{{symbol}}}"
        return f"${{{symbol}}}$"
    if base.isascii() and base.isalpha() and (command := ACCENTS.get("".join(accents))):
        undotted = r"\i" if base == "i" else base
        return f"\\{command}{{{undotted}}}"
    return None
