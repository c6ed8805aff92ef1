from pathlib import Path

import geopandas as gpd
import pandas as pd

from job import running
from popflow.report.layer import write_layer

with running() as job:
    localities, forecast = gpd.read_parquet(job.input.polygons), pd.read_parquet(job.input.forecast)
    write_layer(localities, forecast, job.params.publish_gadm, Path(job.output.layer))
