from pathlib import Path
from typing import Any

import geopandas as gpd
import matplotlib

from job import load_study, read_json, running
from popflow.forecast.base_period import latest_base_period
from popflow.report.atlas import Atlas
from popflow.report.explorer import explorer_data
from popflow.report.notes import amenity_caveat
from popflow.report.package import describe_results
from popflow.report.pages import write_page
from popflow.report.rule_graph import draw_rule_graph
from popflow.report.style import STYLE, save
from popflow.report.tables import published

with running() as job:
    files, settings, folder = job.input, job.params.settings, Path(job.output.page).parent
    results = [*map(Path, files.results), Path(job.output.graph)]
    parts: dict[str, Any] = {name: {} for name in job.params.parts}
    if "report" in parts:
        tables = {
            path.stem: published(path)
            for path in results
            if path.parent == folder and path.suffix in (".csv", ".parquet")
        }
        localities = gpd.read_parquet(files.polygons)
        study = load_study(job)
        data = explorer_data(tables, localities, study.censuses, latest_base_period(study).gaps)
        mapped = f"As mapped on {read_json(files.tally)['date']}. {amenity_caveat(settings)}" if files.tally else None
        parts["report"] = {
            "data": data | {"amenityNote": mapped},
            "atlas": Atlas(localities, settings["boundaries"]["publish_gadm"]),
        }
    with matplotlib.rc_context(STYLE):
        save(draw_rule_graph(job.params.graph), Path(job.output.graph), "")
    sources = dict(zip(job.params.roles, map(Path, files.sources), strict=True))
    write_page(Path(job.output.page), results, describe_results(sources, settings, results), parts=parts)
