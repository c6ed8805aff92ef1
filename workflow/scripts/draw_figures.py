from pathlib import Path

import geopandas as gpd

from job import load_study, running
from popflow.forecast.base_period import latest_base_period
from popflow.report.atlas import Atlas
from popflow.report.forecast_figures import draw_figures
from popflow.report.notes import SIMULATED, amenity_caveat
from popflow.report.tables import published

with running() as job:
    tables, settings = {path.stem: published(path) for path in map(Path, job.input.tables)}, job.params.settings
    atlas = Atlas(gpd.read_parquet(job.input.polygons), job.params.publish_gadm)
    caveats = {"all": SIMULATED * settings["simulated"], "amenities": amenity_caveat(settings)}
    draw_figures(
        {path.stem: path for path in map(Path, job.output)},
        tables,
        latest_base_period(load_study(job)).gaps,
        atlas,
        caveats,
    )
