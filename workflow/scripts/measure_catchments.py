import geopandas as gpd

from job import running
from popflow.geography.residents import catchment_shares

with running() as job:
    catchment_shares(gpd.read_parquet(job.input.polygons), job.params.radii_km).to_parquet(job.output.catchments)
