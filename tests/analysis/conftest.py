import pytest

from eloworld.analysis import survey


@pytest.fixture
def few_samples(monkeypatch):
    """The start, the middle and the end: in a small run, the samples are most of the cost."""
    every_time = survey.sample_times
    monkeypatch.setattr(survey, "sample_times", lambda span: every_time(span)[::10])
