"""Files shaped like GADM's downloads, with invented content."""

import zipfile

import geopandas as gpd


def write_gadm(folder, level_2, version, country="PHL"):
    """Save a level-2 frame in 4.1's columns as that version publishes it, and return the path."""
    old = version == "3.6"
    path = folder / (f"gadm36_{country}.gpkg" if old else f"gadm41_{country}.gpkg")
    level_2 = level_2.rename(columns={"COUNTRY": "NAME_0"}) if old else level_2
    for level in range(3):
        columns = [column for column in level_2 if not column[-1].isdigit() or int(column[-1]) <= level]
        layer = gpd.GeoDataFrame(level_2[columns]).dissolve(f"GID_{level}", as_index=False) if level < 2 else level_2
        layer.to_file(path, layer=f"gadm36_{country}_{level}" if old else f"ADM_ADM_{level}")
    if not old:
        return path
    with zipfile.ZipFile(folder / f"gadm36_{country}_gpkg.zip", "w") as archive:
        archive.writestr("license.txt", "Invented for a test.")
        archive.write(path, path.name)
    path.unlink()
    return folder / f"gadm36_{country}_gpkg.zip"
