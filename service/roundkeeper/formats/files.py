"""Turns an uploaded file into text or JSON, in whichever encoding it was saved."""

import codecs
import json
import math
import re
from typing import Any

from charset_normalizer import from_bytes

from roundkeeper.reading import UNSTORABLE
from roundkeeper.refusals import InvalidInput

DEEPEST_JSON = 100

# UTF-32 comes first, because its little-endian mark begins with UTF-16's.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8"),
)
_NOT_TEXT = {
    b"PK\x03\x04": "a workbook or a zip archive",
    b"\xd0\xcf\x11\xe0": "an Excel workbook",
    b"%PDF-": "a PDF",
    b"\x1f\x8b": "a gzip archive",
    b"{\\rtf": "rich text",
}
_OTHER_ALPHABETS = ["cp1250", "cp1251", "cp1253", "cp1254", "cp1255", "cp1256", "cp932", "cp949", "cp950", "gb18030"]
_UTF8_LETTER = re.compile(rb"[\xc2-\xc5][\xa0-\xbf]|\xe2\x80[\x90-\xa6]")
# Signs of another encoding read as Western: a word with no plain letter, or a symbol inside a word.
_NOT_WESTERN = re.compile(r"[À-ÿ]{4}|[^\W\d][¡-¬¯-³µ¶¸-¿ƒˆ˜‚„†‡‰ŽžŸ][a-z]|[\ufffd]")


def read_text(file: bytes) -> str:
    """The file's text, with no byte-order mark and every line ending in a line feed."""
    return decode(file)[0]


def decode(file: bytes) -> tuple[str, str | None]:
    """The file's text, and its encoding if that had to be guessed."""
    for signature, kind in _NOT_TEXT.items():
        if file.startswith(signature):
            raise InvalidInput(f"The file is {kind}. Save it as CSV or JSON, and send that.")
    encoding = _unicode_encoding(file)
    guess = None
    try:
        text = file.decode(encoding or "utf-8")
    except UnicodeDecodeError as error:
        if encoding or _UTF8_LETTER.search(file):
            line = file[: error.start].decode(encoding or "utf-8", "replace").count("\n") + 1
            raise InvalidInput(
                f"Line {line} is not valid {(encoding or 'utf-8').upper()}, unlike other parts of the file. "
                "Save the whole file as UTF-8."
            ) from None
        guess = _guess_encoding(file)
        text = file.decode(guess)
    # DOS tools end a file with Ctrl-Z.
    text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n").lstrip("\ufeff").removesuffix("\x1a")
    if (at := text.find("\0")) >= 0:
        line = text.count("\n", 0, at) + 1
        raise InvalidInput(f"Line {line} holds a NUL character, so this is not a text file. Save it as UTF-8.")
    if not text.strip():
        raise InvalidInput("The file is empty.")
    return text, guess


def read_json(file: bytes) -> Any:
    """The file's JSON value. Every string in it can be stored, and every number is finite."""
    return parse_json(read_text(file))


def parse_json(text: str) -> Any:
    too_deep = InvalidInput(f"The JSON is nested more than {DEEPEST_JSON} deep.")
    try:
        value = json.loads(text, object_pairs_hook=_object, parse_float=_finite, parse_constant=_finite)
    except json.JSONDecodeError as error:
        near = quote(text[error.pos : error.pos + 20]) if text[error.pos :].strip() else "the end"
        raise InvalidInput(
            f"The file is not valid JSON at line {error.lineno}, column {error.colno}, near {near}: {error.msg}."
        ) from None
    except RecursionError:
        raise too_deep from None
    except ValueError:
        raise InvalidInput("The JSON holds a number with thousands of digits, which is too long to read.") from None
    level = [value]
    for _ in range(DEEPEST_JSON + 1):
        below: list[Any] = []
        for item in level:
            if isinstance(item, dict):
                below += [*item, *item.values()]
            elif isinstance(item, list):
                below += item
            elif isinstance(item, str) and UNSTORABLE.search(item):
                raise InvalidInput(f"The text {quote(item)} holds a NUL or half of a surrogate pair. Remove it.")
        if not below:
            return value
        level = below
    raise too_deep


def quote(value: object) -> str:
    """A value from a file, short and safe enough to put in a message."""
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    text = UNSTORABLE.sub("\ufffd", text if len(text) <= 60 else text[:59] + "…")
    return json.dumps(text, ensure_ascii=False) if isinstance(value, str) else text


def _unicode_encoding(file: bytes) -> str | None:
    for mark, encoding in _MARKS:
        if file.startswith(mark):
            return encoding
    # With no mark, UTF-16 shows as zeros in every other byte.
    even, odd = file[:2000:2].count(0), file[1:2000:2].count(0)
    if max(even, odd) > max(min(len(file), 2000) // 8, 10 * min(even, odd), 1):
        return "utf-16-le" if odd > even else "utf-16-be"
    return None


def _guess_encoding(file: bytes) -> str:
    # Statistics misjudge short Western files, so they are asked only when the Western reading looks wrong.
    western = file.decode("cp1252", "replace")
    if not _NOT_WESTERN.search(western):
        return "cp1252"
    if best := from_bytes(file, cp_isolation=["cp1252", "mac_roman", "cp850", *_OTHER_ALPHABETS]).best():
        return best.encoding
    raise InvalidInput("The file's encoding cannot be told. Save it as UTF-8.")


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    members: dict[str, Any] = {}
    for key, value in pairs:
        if key in members and members[key] != value:
            raise InvalidInput(f"The key {quote(key)} has two different values in one JSON object. Keep one.")
        members[key] = value
    return members


def _finite(text: str) -> float:
    if not math.isfinite(number := float(text)):
        raise InvalidInput(f"The JSON holds {quote(text)}, which is not a finite number. Write a number or null.")
    return number
