"""What a file's quotes show: R and others quote every word, so what they leave bare is no word."""

import re

# Numbers, dates and times, and R's constants.
NO_WORDS = re.compile(r"(?:[-+.,;:|/\s0-9]++|[eE](?=[-+0-9])|NA|NaN|nan|TRUE|FALSE|Inf|\?)*+")
NEEDS_NO_QUOTES = re.compile(r'.[^,;|\t\n"]+.')


def split_at_quoted_words(text: str, quote: str) -> list[str]:
    """Returns bare and quoted pieces by turns. It returns none unless every word is quoted, even
    one that need not be."""
    doubled, escaped = rf"[^{quote}]++|{quote}{quote}", rf"[^{quote}\\]++|\\.?"
    for inside in (doubled, escaped):
        quoted = rf"{quote}(?:{inside})*+{quote}"
        if re.fullmatch(rf"(?:{NO_WORDS.pattern}{quoted})++{NO_WORDS.pattern}", text):
            pieces = re.split(f"({quoted})", text)
            return pieces if any(map(NEEDS_NO_QUOTES.fullmatch, pieces[1::2])) else []
    return []


def without_bare_na(text: str) -> str:
    """Empties R's NA where it stands among quoted words. Elsewhere it may be North America."""
    if "NA" not in text or not (pieces := split_at_quoted_words(text, '"')):
        return text
    bare_na = re.compile(r"(?<![^,;|\s])NA(?![^,;|\s])")
    pieces[::2] = [bare_na.sub('""', piece) for piece in pieces[::2]]
    return "".join(pieces)
