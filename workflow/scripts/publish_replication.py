from pathlib import Path

import pandas as pd

from job import load_study, read_json, running, write_json
from popflow.forecast.paper.censuses import replicated_censuses
from popflow.report.notes import amenity_caveat
from popflow.report.package import describe, with_resources
from popflow.report.pages import write_page
from popflow.report.replication import LABEL, AmenityResults, write_replication

with running() as job:
    study, files, settings, amenities = load_study(job), job.input, job.params.settings, None
    if files.counts:
        population = study.censuses.filled()[read_json(files.tally)["census"]]
        amenities = AmenityResults(
            pd.read_parquet(files.counts), population, pd.read_parquet(files.models), pd.read_parquet(files.placebo)
        )
    paths = {name: Path(path) for name, path in job.output.items() if name not in ("package", "page")}
    errors, weights = (
        pd.concat(map(pd.read_parquet, parts), ignore_index=True) for parts in (files.errors, files.weights)
    )
    sizes, caveat = (
        (study.censuses.counts[replicated_censuses(study, settings["paper"]).base], study.localities.area_km2),
        amenity_caveat(settings),
    )
    write_replication(paths, errors, weights, pd.read_parquet(files.sensitivity), sizes, amenities, caveat)
    sources = dict(zip(job.params.roles, map(Path, files.sources), strict=True))
    package = describe(sources, settings, list(filter(None, [caveat, LABEL])))
    write_page(Path(job.output.page), list(paths.values()), package)
    write_json(with_resources(package, Path(job.output.package).parent, list(paths.values())), job.output.package)
