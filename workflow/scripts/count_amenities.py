from datetime import date
from pathlib import Path

import geopandas as gpd

from job import load_censuses, log, running, write_json
from popflow.amenities.counting import count_amenities
from popflow.amenities.vocabulary import read_vocabulary
from popflow.errors import InputError
from popflow.inputs.census import decimal_year

with running() as job:
    points, vocabulary = gpd.read_parquet(job.input.points), read_vocabulary(Path(job.input.vocabulary))
    counts, tally = count_amenities(points, vocabulary, gpd.read_parquet(job.input.polygons), job.params.snap_m)
    log.info("Amenities: " + ", ".join(f"{number:,} {fate.replace('_', ' ')}" for fate, number in tally.items()))
    if not tally["inside"]:
        raise InputError("No amenity lies in any locality. Check that amenities.file covers the boundaries.")
    day = points.attrs["date"]
    census = job.params.census or load_censuses(job).nearest(decimal_year(date.fromisoformat(day)))
    counts.to_parquet(job.output.counts)
    write_json(
        {**tally, "empty": int((counts.sum(axis=1) == 0).sum()), "date": day, "census": census}, job.output.tally
    )
