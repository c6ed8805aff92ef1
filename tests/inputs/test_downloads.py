import hashlib

import numpy as np
import pandas as pd
import pytest

from popflow.errors import InputError
from popflow.inputs.boundaries.layers import read_boundaries
from popflow.inputs.downloads import wikidata
from popflow.inputs.downloads.cache import Cache
from popflow.inputs.downloads.sources import SOURCES

CLIENTS = {name: source for sources in SOURCES.values() for name, source in sources.items()}


@pytest.fixture
def fetch(country, server, tmp_path, monkeypatch):
    monkeypatch.setattr("pooch.core.time.sleep", lambda _: None)
    localities = read_boundaries(country.folder / "map.gpkg")

    def fetch(name, **more):
        request = dict.fromkeys(["extract", "wikidata_code", "wikidata_pattern"])
        request |= {"country": "PHL", "level": 2, "localities": localities, **more}
        path, fetch.cache = tmp_path / CLIENTS[name].file.format(country="PHL"), Cache(tmp_path / "cache")
        CLIENTS[name].load()(fetch.cache, server.address, request, path)
        return path

    return fetch


@pytest.mark.parametrize("name", ["gadm-3.6", "gadm-4.1", "geoboundaries"])
def test_boundaries_arrive_with_their_regions(fetch, country, name):
    towns = read_boundaries(fetch(name), level=2)
    assert towns.region.rename(lambda key: key.replace("B", "_")).to_dict() == country.towns.NAME_1.to_dict()
    assert towns.from_gadm.all() == name.startswith("gadm")


def test_rates_arrive_from_every_page(fetch, country, server):
    pd.testing.assert_frame_equal(pd.read_csv(fetch("world-bank"), index_col=0), country.rates, check_names=False)
    assert len(server.asked) == 6


@pytest.mark.parametrize(
    "codes", [{}, {"wikidata_code": "P988"}, {"wikidata_code": "P988", "wikidata_pattern": "000$"}]
)
def test_wikidata_gives_the_towns_alone_and_their_census_counts(fetch, country, monkeypatch, codes):
    monkeypatch.setattr(wikidata, "PAGE_ROWS", 500)
    table = pd.read_csv(fetch("wikidata", **codes), index_col="name")
    expected = country.census.set_axis(["Formerly Elsewhere", *country.towns.NAME_2[1:]])
    assert len(table) == len(expected)
    np.testing.assert_array_equal(
        table.loc[expected.index, table.columns.str.fullmatch(r"20(00|07|10|15|20)-.*")], expected
    )


@pytest.mark.parametrize("fault", ["empty", "cut", "dropped", "failing"])
@pytest.mark.parametrize("name", CLIENTS)
def test_a_bad_reply_is_tried_again_and_never_kept(fetch, server, tmp_path, name, fault):
    server.faults = [fault] * 99
    with pytest.raises(InputError, match="the download failed"):
        fetch(name, extract="asia/philippines")
    assert not list((tmp_path / "cache").iterdir())
    server.faults = [fault]
    assert fetch(name, extract="asia/philippines").stat().st_size > 0


def test_the_cache_serves_again_unless_it_is_damaged(fetch, server, country, tmp_path):
    whole = country.files["/asia/philippines-latest.osm.pbf"]
    assert fetch("geofabrik").read_bytes() == whole
    server.asked.clear()
    fetch("geofabrik")
    assert not server.asked
    assert fetch.cache.records[-1]["sha256"] == hashlib.sha256(whole).hexdigest()
    next((tmp_path / "cache").glob("*.pbf")).write_bytes(b"damaged")
    assert fetch("geofabrik").read_bytes() == whole


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("gadm-4.1", "HTTP 404.*country and level"),
        ("geoboundaries", "HTTP 404"),
        ("geofabrik", "no extract for FJI"),
        ("wikidata", "no dated counts"),
        ("world-bank", "no rates for FJI"),
    ],
)
def test_a_country_that_a_service_lacks_is_named(fetch, name, message):
    with pytest.raises(InputError, match=message):
        fetch(name, country="FJI")
