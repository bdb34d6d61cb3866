"""From bytes to text."""

import io

from ..dataset import BadInput, excerpt

UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
OTHER_SCRIPTS = ("cp1251", "gb18030", "cp932", "cp949", "big5")
# A lone £ or ñ passes for a letter of another script, but real words of one score far higher.
ODDS = 10
WESTERN = "cp1252"
# A table has too few letters to tell these code pages apart, so the user's language chooses one.
LANGUAGES = {
    "cp1250": "bs cs hr hu pl ro sk sl sq",
    "cp1253": "el",
    "cp1254": "az tr",
    "cp1255": "he",
    "cp1256": "ar fa ur",
    "cp1257": "et lt lv",
    "cp1258": "vi",
    "cp874": "th",
}
ENCODING_NAMES = {
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "cp1252": "Western European",
    "cp1250": "Central European",
    "cp1257": "Baltic",
    "cp1254": "Turkish",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp874": "Thai",
    "cp1258": "Vietnamese",
    "gb18030": "Simplified Chinese",
    "big5hkscs": "Traditional Chinese",
    "cp932": "Japanese",
    "cp949": "Korean",
    "mac-roman": "Old Macintosh",
}


def code_page_of(locale: str | None) -> str:
    """Returns the code page in which Windows saves text for a locale such as pl-PL or tr_TR."""
    language = (locale or "")[:2].lower()
    return next((page for page, known in LANGUAGES.items() if language in known.split()), WESTERN)


def encoding_of(content: bytes, code_page: str = WESTERN) -> str:
    import chardet

    expected = [*UNICODE, code_page]
    guesses = chardet.detect_all(
        content,
        ignore_threshold=True,
        max_bytes=len(content) or 1,
        include_encodings=[*expected, *OTHER_SCRIPTS],
        compat_names=False,
    )
    best = max(guesses, key=lambda g: g["confidence"] * (ODDS if g["encoding"] in expected else 1))
    found = best["encoding"]
    if found is None:
        raise BadInput("The file is not text. Bring CSV, TSV, ARFF or a workbook.")
    return "utf-8" if found in ("ascii", "utf-8-sig") else found


def decode(content: bytes, encoding: str) -> str:
    try:
        return io.TextIOWrapper(io.BytesIO(content), encoding).read().removeprefix("\ufeff")
    except LookupError:
        raise BadInput(f"There is no encoding {excerpt(encoding)}. Try utf-8 or cp1252.") from None
    except UnicodeError:
        raise BadInput(
            f"Not all of the file is valid {encoding}. Set the encoding, or save it as UTF-8."
        ) from None


def encoding_name(encoding: str) -> str:
    name = ENCODING_NAMES.get(encoding, encoding)
    return name if name.lower() == encoding else f"{name} ({encoding})"
