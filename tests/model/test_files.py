import os
import stat

import pytest

from model.errors import InputError
from model.files import atomic, same_file, write_bytes

posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions and links")


def test_a_failure_leaves_the_earlier_file_and_nothing_else(tmp_path):
    path = tmp_path / "a.txt"
    write_bytes(path, b"old")
    with pytest.raises(KeyError), atomic(path) as file:
        file.write(b"new")
        raise KeyError
    assert path.read_bytes() == b"old"
    assert list(tmp_path.iterdir()) == [path]


@posix
def test_a_link_and_permissions_survive(tmp_path):
    real, link = tmp_path / "real", tmp_path / "link"
    real.write_bytes(b"old")
    real.chmod(0o640)
    link.symlink_to(real)
    write_bytes(link, b"new")
    assert link.is_symlink()
    assert (real.read_bytes(), stat.S_IMODE(real.stat().st_mode)) == (b"new", 0o640)
    assert same_file(link, real)


def test_a_new_file_has_the_usual_permissions(tmp_path):
    (tmp_path / "usual").touch()
    write_bytes(tmp_path / "ours", b"")
    assert (tmp_path / "ours").stat().st_mode == (tmp_path / "usual").stat().st_mode


def test_refusals_name_the_file_and_the_cause(tmp_path):
    with pytest.raises(InputError, match=r"^Cannot write a\.txt: its folder does not exist\.$"):
        write_bytes(tmp_path / "gone" / "a.txt", b"")
    with pytest.raises(InputError, match="not an ordinary file"):
        write_bytes(tmp_path, b"")


def test_same_file_needs_neither_to_exist(tmp_path):
    assert same_file(tmp_path / "a", tmp_path / "b" / ".." / "a")
    assert not same_file(tmp_path / "a", tmp_path / "b")
    assert not same_file(None, None)
