import errno

from popflow.runtime import safekeeping


def test_only_a_full_disk_is_called_one(tmp_path):
    assert "is full" in safekeeping.full_disk(OSError(errno.ENOSPC, "full"), tmp_path)
    assert safekeeping.full_disk(OSError(errno.EACCES, "denied"), tmp_path) is None
