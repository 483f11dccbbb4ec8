import ast
from collections import Counter
from pathlib import Path

import pytest

import eloworld


@pytest.mark.slow
def test_no_class_name_means_two_things():
    trees = (ast.parse(file.read_text()) for file in Path(eloworld.__file__).parent.rglob("*.py"))
    names = Counter(n.name for tree in trees for n in ast.walk(tree) if isinstance(n, ast.ClassDef))
    assert [name for name, count in names.items() if count > 1] == []


def test_no_folder_has_more_than_18_modules():
    package = Path(eloworld.__file__).parent
    sizes = Counter(path.parent for kind in ("py", "js") for path in package.rglob(f"*.{kind}"))
    assert [str(folder) for folder, size in sizes.items() if size > 18] == []
