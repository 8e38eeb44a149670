"""People's files: how large they may be, and their text."""

from pathlib import Path

import chardet

from crawler.errors import UserError

MAX_BYTES = 2 * 2**30
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252", "cp932", "cp949")
# These code pages are refused, and never read: a short Western file may resemble one, which would turn £ into Ł.
_OTHER_PAGES = ("cp874", "cp950", "cp1250", "cp1251", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257", "gb18030")
_CLEAR_LEAD = 0.02  # in chardet's confidence


def check_size(path: Path) -> None:
    """Raise a UserError if the file at `path` is larger than navlab reads."""
    if path.stat().st_size > MAX_BYTES:
        raise UserError(f"{path} is larger than the {MAX_BYTES // 2**30} GB that navlab reads.")


def decode(content: bytes, name: str = "The file") -> str:
    """Return the text of a file's `content`, in any usual encoding.

    Raises UserError, with the file's `name`, if it holds no text or seems to be in another code page.
    """
    guesses = chardet.detect_all(
        content,
        include_encodings=_ENCODINGS + _OTHER_PAGES,
        max_bytes=MAX_BYTES,
        ignore_threshold=True,
        compat_names=False,
    )
    best = guesses[0]
    if best["encoding"] is None:
        raise UserError(f"{name} is not text. Save it as UTF-8 text, or a table as CSV or .xlsx.")
    if usual := next((guess for guess in guesses if guess["encoding"] in _ENCODINGS), None):
        text = content.decode(str(usual["encoding"]), errors="replace")
        is_close = best["confidence"] - usual["confidence"] < _CLEAR_LEAD
        if is_close or text == content.decode(best["encoding"], errors="replace"):
            return text
    raise UserError(
        f"{name} seems to be in the code page {best['encoding']}, which cannot be told for certain from others. "
        'Save it as UTF-8 text, or a table as "CSV UTF-8" or .xlsx.'
    )


def read_text(path: Path) -> str:
    """Return the text of the file at `path`, in any usual encoding."""
    check_size(path)
    return decode(path.read_bytes(), str(path))
