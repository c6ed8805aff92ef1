"""Recognising the tables of a results folder of format 1 (release 0.2.0).

That release's `forecast` and `amenities` targets recorded no checksums, so their tables are known by their columns.
"""

import sqlite3
from contextlib import closing
from pathlib import Path

FORMAT_1_VERSION = "0.2.0"
FORECAST = "id,name,year,population,low80,high80,low95,high95"
COLUMNS = {
    "forecast.csv": FORECAST,
    "regions.csv": FORECAST,
    "towns.csv": FORECAST,
    "ablations.csv": "protocol,launch,target,part,weight,mape,mape_without,difference,difference_low95,"
    "difference_high95,note",
    "amenities.csv": "id,year,amenity,count,source",
    "amenity_coverage.csv": "region,date,amenities,per_10000,localities_mapped,of_latest",
    "backcast_models.csv": "amenity,model,test_r2,chosen",
    "backtests.csv": "model,protocol,launch,target,id,predicted,observed,low80,high80,low95,high95",
    "census_rows.csv": "name,parent,people,id,how",
    "components.csv": "id,year,births,deaths,arrivals,departures,residual",
    "flagged_counts.csv": "id,name,year,count,expected,kind",
    "flows.parquet": "model,year,origin,destination,flow",
    "scenario_flows.parquet": "scenario,year,origin,destination,change",
    "scenarios.csv": "scenario,id,year,change,low80,high80,note",
    "scores.csv": "model,protocol,launch,target,n,mape,median_ape,bias,weighted_ape,coverage80,coverage95,intervals,"
    "best_baseline,difference,difference_low95,difference_high95,note,zeros",
    "scores_by_group.csv": "model,protocol,launch,target,grouping,group,n,mape,median_ape,bias,weighted_ape,"
    "coverage80,coverage95,note",
    "weights.csv": "model,feature,mean,sd,placebo_p,effect",
}
LAYER, LAST_OF_LAYER = "localities.gpkg", ["low80", "high80", "low95", "high95", "growth_percent"]


def format_1_tables(folder: Path) -> set[str]:
    """The names of the files in the folder that are laid out just as that release wrote them."""
    found = {name for name, columns in COLUMNS.items() if _has_columns(folder / name, columns)}
    return found | {LAYER} if _is_layer(folder / LAYER) else found


def _has_columns(path: Path, columns: str) -> bool:
    if not path.is_file():
        return False
    if path.suffix == ".csv":
        header = f"{columns}\n".encode("utf-8-sig")
        with path.open("rb") as file:
            return file.read(len(header)) == header
    from pyarrow.parquet import read_schema  # Slow to import, and most runs find no such file.

    try:
        return read_schema(path).names == columns.split(",")
    except ValueError:
        return False


def _is_layer(path: Path) -> bool:
    try:
        with closing(sqlite3.connect(f"{path.resolve().as_uri()}?immutable=1&mode=ro", uri=True)) as database:
            layers = [name for (name,) in database.execute("SELECT table_name FROM gpkg_contents")]
            columns = [name for (name,) in database.execute("SELECT name FROM pragma_table_info('localities')")]
    except sqlite3.Error:
        return False
    return layers == ["localities"] and columns[-len(LAST_OF_LAYER) :] == LAST_OF_LAYER
