import pandas as pd

from job import files_by_role, log, running, write_json
from popflow.geography.shapes import are_points, measure
from popflow.inputs.census import save_censuses
from popflow.inputs.localities import read_localities
from popflow.inputs.towns import read_towns, within_towns

with running() as job:
    files, settings, summary = files_by_role(job), job.params.settings, {}
    found = read_localities(files, settings["boundaries"], settings["census"])
    if "town_census" in files:
        towns = read_towns(files, settings)
        pd.DataFrame(towns.shapes.drop(columns="geometry")).to_parquet(job.output.towns)
        save_censuses(towns.counts, towns.vintages, job.output.town_censuses)
        found = within_towns(found, towns, files)
        summary = {
            "rests": int(found.shapes.is_rest.sum()),
            "rest_people": found.counts[found.shapes.is_rest].iloc[:, -1].sum(),
        }
    localities, days = measure(found.shapes), found.counts.columns
    for day, column in found.counts[days].items():
        log.info(f"{day}: {column.sum():,.0f} people in {column.count():,} of {len(column):,} localities")
    localities.to_parquet(job.output.polygons)
    pd.DataFrame(localities.drop(columns="geometry")).to_parquet(job.output.localities)
    save_censuses(found.counts, found.vintages, job.output.censuses)
    found.rows.to_parquet(job.output.rows)
    write_json(
        summary | {"used": list(days), "assumed": found.assumed, "points": are_points(localities)}, job.output.summary
    )
