"""Text and numbers as people type them into a table."""

import re
import unicodedata

BLANKS = {"", "-", "–", "—", "?", "na", "n/a", "#n/a", "null", "none", "unrated", "unr", "unr."}
# Provisional ratings: 1500? on Lichess, and 1850P, 1850P12, 1850/12 or 1850* at US Chess.
_MARKED_RATING = re.compile(r"(\d{3,4}(?:\.\d+)?) ?(?:[?*]|p\d*|\(p\d*\)|/\d\d?)", re.IGNORECASE)
# What a spreadsheet would evaluate. An apostrophe before it makes it text.
FORMULA = re.compile(r"[\t\r]|\s*(?![+-]\d+(\.\d+)?\Z)[=+@-]", re.ASCII)


def escaped(name: str) -> str:
    """Safe in a spreadsheet. One that looks escaped already is escaped too, to be read back."""
    return f"'{name}" if FORMULA.match(name.lstrip("'")) else name


def unescaped(cell: str) -> str:
    return cell.removeprefix("'") if FORMULA.match(cell.lstrip("'")) else cell


def tidy(cell: str) -> str:
    return " ".join(unicodedata.normalize("NFC", cell).split())


def parse_share(text: str) -> float:
    digits = _digits(text)
    return _float(digits[:-1].strip() + "e-2" if digits.endswith("%") else digits, text)


def parse_count(text: str) -> float:
    digits = _digits(text)
    grouped = _grouped(digits)
    return _float(digits.replace(grouped[1], "") if grouped else digits, text)


def parse_rating(text: str, delimiter: str) -> float:
    digits = _digits(text)
    if marked := _MARKED_RATING.fullmatch(digits):
        digits = marked[1]
    grouped = _grouped(digits)
    # A comma-separated file comes from a place where commas group thousands.
    if not grouped or grouped[2] or grouped[3] or delimiter == grouped[1] == ",":
        return _float(digits.replace(grouped[1], "") if grouped else digits, text)
    if len(digits.lstrip("+-")) == len("1.500"):
        raise ValueError(
            f"'{text}' could be {digits.replace(grouped[1], '')} or "
            f"{_float(digits, text):g}; write it without a thousands separator"
        )
    return _float(digits, text)  # 987.654 is a likelier rating than 987654


def _digits(text: str) -> str:
    return re.sub(r"(?<=\d)[ '\u2019](?=\d{3}\b)", "", text.replace("−", "-").lstrip("'"))


def _grouped(digits: str) -> re.Match[str] | None:
    return re.fullmatch(r"[+-]?[1-9]\d{0,2}([.,])\d{3}(\1\d{3})*((?!\1)[.,]\d+)?", digits)


def _float(digits: str, text: str) -> float:
    try:
        return float(digits.replace(",", "."))
    except ValueError:
        raise ValueError(f"'{text:.40}' is not a number") from None
