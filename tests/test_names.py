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
