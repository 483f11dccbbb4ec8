import errno
import os
import stat
from pathlib import Path

import pytest

from eloworld.errors import EloworldError, InputError
from eloworld.store.outputs import replacing
from eloworld.store.scratch import scratch_folder


def write(path, text):
    with replacing(Path(path)) as file:
        file.write(text)


def test_a_failure_keeps_the_earlier_file_and_is_not_bad_input():
    write("page.html", "é\n")
    with pytest.raises(EloworldError) as failure, replacing(Path("page.html")) as file:
        file.write("half")
        raise OSError(errno.ENOSPC, "No space left")
    assert type(failure.value) is EloworldError
    assert str(failure.value) == "cannot write page.html: No space left"
    assert os.listdir() == ["page.html"]
    assert Path("page.html").read_bytes() == "é\n".encode()


@pytest.mark.parametrize("path", ["nowhere/page.html", ".", "x" * 300])
def test_a_wrong_path_is_bad_input(path):
    with pytest.raises(InputError, match="cannot write"):
        write(path, "")
    assert os.listdir() == []


def test_links_and_permissions_are_kept():
    target, link, ordinary = Path("site/page.html"), Path("link.html"), Path("ordinary")
    target.parent.mkdir()
    link.symlink_to(target)
    ordinary.touch()
    write(link, "first")
    assert target.stat().st_mode == ordinary.stat().st_mode
    target.chmod(0o640)
    write(link, "second")
    assert link.is_symlink()
    assert (target.read_text(), stat.S_IMODE(target.stat().st_mode)) == ("second", 0o640)


def test_a_pipe_is_written_and_not_replaced():
    os.mkfifo("pipe")
    with open(os.open("pipe", os.O_RDONLY | os.O_NONBLOCK)) as reader:
        write("pipe", "text")
        assert reader.read() == "text"


def test_a_folder_without_a_lock_is_removed_only_when_old(tmp_path):
    for name in ("x-old", "x-new", "theirs"):
        Path(name).mkdir()
    for name in ("x-old", "theirs"):
        os.utime(name, (0, 0))
    with scratch_folder(tmp_path, "x-") as first, scratch_folder(tmp_path, "x-"):
        assert first.is_dir()
    assert sorted(os.listdir()) == ["theirs", "x-new"]
