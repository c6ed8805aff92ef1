import shutil

import osmium
import pandas as pd
import pytest

from popflow.amenities import extract
from popflow.amenities.osm import file as osm_file
from popflow.amenities.osm.store import reuse_or_make
from tests.benchmarks.history import write_history


@pytest.mark.skipif(not shutil.which("osmium"), reason="osmium-tool is not installed.")
def test_a_file_read_in_pieces_gives_what_its_text_does(tmp_path, monkeypatch):
    write_history(tmp_path / "simulated.osh.pbf", 1)
    with osmium.SimpleWriter(tmp_path / "simulated.osh.opl") as writer:
        osmium.apply(tmp_path / "simulated.osh.pbf", writer)
    monkeypatch.setattr(osm_file, "PIECE_BYTES", 100_000)
    found = [extract(tmp_path / f"simulated.osh.{end}", "2020-01-01", ["amenity"]) for end in ("pbf", "opl")]
    pd.testing.assert_frame_equal(*found)
    assert set(found[0].osm_type) == {"node", "way", "relation"}


def test_an_extract_is_reused_for_the_same_bytes_and_request_alone(tmp_path):
    osm, output = tmp_path / "map.osm", tmp_path / "points"

    def extracted(content, request, fresh):
        osm.write_text(content)
        reuse_or_make(tmp_path / "kept", osm, request, [output], lambda: output.write_text(fresh))
        return output.read_text()

    asked = [("a", 2015, "first"), ("a", 2016, "second"), ("b", 2015, "third"), ("a", 2015, "fourth")]
    assert [extracted(*each) for each in asked] == ["first", "second", "third", "first"]
