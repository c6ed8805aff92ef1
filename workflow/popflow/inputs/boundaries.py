"""Locality boundaries, from GADM or any other polygon layer."""

import re
import zipfile
from collections.abc import Sequence
from pathlib import Path

import geopandas as gpd
import numpy as np
import pandas as pd
import pyarrow.parquet as pq
import pyogrio
import pyproj
import shapely
from pyogrio.errors import DataLayerError, DataSourceError

from popflow.errors import InputError, some, suggestion
from popflow.inputs.ids import match_ids
from popflow.inputs.polygons import repair
from popflow.inputs.tables import fold

MOST_LOCALITIES = 20_000
GADM_WATER = {"waterbody", "waterbodies", "lake"}


def read_boundaries(
    path: Path,
    layer: str | None = None,
    level: int | None = None,
    id_column: str | None = None,
    name: str | None = None,
    region: str | None = None,
    exclude: Sequence[str] = (),
) -> gpd.GeoDataFrame:
    """Valid WGS 84 polygons with `name`, `region` and `from_gadm`, indexed by id in sorted order.

    A GADM file needs only its `level`: the layer and the columns follow from it, and water bodies are dropped.
    """
    features = _read_layer(path, layer, level)
    levels = [int(column[4:]) for column in features.columns if re.fullmatch(r"GID_\d", column)]
    depth = max(levels, default=0)
    if (kind := f"ENGTYPE_{depth}") in features:
        features = features[~features[kind].fillna("").map(fold).isin(GADM_WATER)]
    ids = _text(features, path, id_column or (f"GID_{depth}" if levels else "id"), "id")
    boundaries = gpd.GeoDataFrame(
        {
            "id": ids,
            "name": _label(features, path, name, f"NAME_{depth}" if levels else "name", "name"),
            "region": _label(features, path, region, "NAME_1" if depth > 1 else "region", "region"),
            "from_gadm": bool(levels),
        },
        geometry=_in_degrees(features, path),
    )
    for at in ids.index[ids == ""]:
        raise InputError(f"{path}, feature {at + 1}: the id is empty. Fill it in, or choose another boundaries.id.")
    boundaries = boundaries.set_index("id").sort_index()
    excluded = match_ids(pd.Series(exclude, index=exclude, dtype="str"), boundaries.index.unique())
    if excluded.isna().any():
        raise InputError(f"{path} has no id {some(excluded.index[excluded.isna()])}. Correct boundaries.exclude.")
    boundaries = boundaries.drop(index=excluded)
    if len(repeated := boundaries.index[boundaries.index.duplicated()].unique()):
        raise InputError(f"{path}: duplicate id {some(repeated)}. Merge each locality's parts into one feature.")
    if len(boundaries) < 2:
        raise InputError(f"{path}: a study needs at least two localities. Choose a finer layer or level.")
    polygons = repair(boundaries.geometry.to_numpy())
    if len(broken := boundaries.index[~(shapely.area(polygons) > 0)]):
        raise InputError(
            f"{path}: the polygon of {some(broken)} is missing, or invalid beyond repair: it encloses no area. "
            "Redraw it in a GIS."
        )
    return boundaries.set_geometry(gpd.GeoSeries(polygons, index=boundaries.index, crs=4326))


def _read_layer(path: Path, layer: str | None, level: int | None) -> gpd.GeoDataFrame:
    try:
        if path.suffix.lower() in (".parquet", ".geoparquet"):
            _refuse_too_many(path, pq.read_metadata(path).num_rows)
            features = gpd.read_parquet(path)
            return features.reset_index(drop=features.index.name is None)
        sources = {name: source for source in _datasets(path) for name, shape in pyogrio.list_layers(source) if shape}
        layer = _choose_layer(path, list(sources), layer, level)
        _refuse_too_many(path, pyogrio.read_info(sources[layer], layer=layer)["features"])
        return pyogrio.read_dataframe(sources[layer], layer=layer, force_2d=True, on_invalid="fix")
    except InputError:
        raise
    except (DataSourceError, DataLayerError, OSError, ValueError, zipfile.BadZipFile) as error:
        raise InputError(f"{path}: cannot be read as boundaries ({error}). Download or export it again.") from error


def _refuse_too_many(path: Path, features: int) -> None:
    if features > MOST_LOCALITIES:
        raise InputError(f"{path}: {features:,} features, over the limit of {MOST_LOCALITIES:,}. Use larger units.")


def _datasets(path: Path) -> list[str]:
    """The file itself, or the map files in a zip. Plain .json comes last, since it is as often metadata."""
    if path.suffix.lower() != ".zip":
        return [str(path)]
    with zipfile.ZipFile(path) as archive:
        names = [name for name in archive.namelist() if not name.startswith("__MACOSX")]
    for endings in ((".gpkg", ".shp"), (".geojson",), (".json",)):
        if found := [name for name in names if name.lower().endswith(endings)]:
            return [f"/vsizip/{path.resolve()}/{name}" for name in found]
    return [str(path)]


def _choose_layer(path: Path, layers: list[str], layer: str | None, level: int | None) -> str:
    if layer is not None:
        named = [name for name in layers if fold(name) == fold(layer)]
        if not named:
            raise InputError(f'{path}: no layer "{layer}" (boundaries.layer). {suggestion(layer, layers)}')
        return named[0]
    candidates = layers if level is None else [name for name in layers if name.endswith(f"_{level}")]
    if len(candidates) != 1:
        raise InputError(
            f"{path}: its map layers are {some(layers) or 'none'}. Name one in boundaries.layer, or set "
            "boundaries.level to a GADM level that it has."
        )
    return candidates[0]


def _text(features: gpd.GeoDataFrame, path: Path, column: str, setting: str) -> pd.Series:
    columns = features.columns.drop(features.geometry.name)
    named = [name for name in columns if fold(name) == fold(column)]
    if not named:
        raise InputError(f'{path}: no column "{column}" (boundaries.{setting}). {suggestion(column, columns)}')
    # Codes stored as numbers would otherwise end in ".0".
    return features[named[0]].convert_dtypes().astype("str").fillna("").str.strip().str.normalize("NFC")


def _label(features: gpd.GeoDataFrame, path: Path, column: str | None, usual: str, setting: str) -> pd.Series:
    if column is None and fold(usual) not in map(fold, features.columns):
        return pd.Series("", index=features.index)
    return _text(features, path, column or usual, setting)


def _in_degrees(features: gpd.GeoDataFrame, path: Path) -> gpd.GeoSeries:
    def on_the_globe(geometry: gpd.GeoSeries) -> bool:
        return not (np.abs(geometry.total_bounds) > [360, 90, 360, 90]).any()

    crs = features.crs or pyproj.CRS(4326)
    # Metres that all lie within 360 of the origin are degrees under a wrong label.
    if crs.is_geographic or (crs.is_projected and not on_the_globe(features.geometry)):
        geometry = features.geometry.set_crs(crs).to_crs(4326)
        if on_the_globe(geometry):
            return geometry
    raise InputError(
        f"{path}: its coordinate system ({crs.name if features.crs else 'none'}) does not fit its coordinates. "
        "Set it in a GIS, or put the .prj file beside the shapefile."
    )
