"""What may name a run, an agent, a cohort or anything else that users name."""

from unicodedata import category

from eloworld.scenario.limits import MAX_NAME


def check_label(name: str) -> str:
    if not name.strip():
        raise ValueError("a name cannot be blank")
    if len(name) > MAX_NAME:
        raise ValueError(f"a name can have at most {MAX_NAME} characters")
    if not name.isprintable() and any(category(letter) in ("Cc", "Cs") for letter in name):
        raise ValueError(f"the name {name!r} contains a control character")
    return name


def is_id(reference: str) -> bool:
    return reference.isascii() and reference.isdigit()


def check_name(name: str) -> str:
    """A label that can stand where an id can."""
    if is_id(name):
        raise ValueError(f"the name '{name}' is all digits, and would be mistaken for an id")
    return check_label(name)
