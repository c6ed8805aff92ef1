"""Every input of a study, read once before any long job, with all the faults reported together."""

from collections.abc import Mapping
from pathlib import Path

import pandas as pd
import shapely

from popflow.amenities.osm_check import check_osm_file
from popflow.amenities.vocabulary import read_vocabulary
from popflow.errors import Problems
from popflow.forecast.features import check_feature
from popflow.forecast.impossible_counts import check_counts
from popflow.forecast.paper.censuses import paper_censuses
from popflow.forecast.study import LONGEST_HORIZON, Study
from popflow.geography.shapes import measure
from popflow.inputs.boundaries import boundaries_of
from popflow.inputs.census import Censuses
from popflow.inputs.components import read_components
from popflow.inputs.fixes import read_fixes, read_friends
from popflow.inputs.flows import read_pairs
from popflow.inputs.localities import Localities, read_localities
from popflow.inputs.scenarios import read_scenarios
from popflow.inputs.totals import read_totals
from popflow.inputs.towns import read_towns, within_towns
from popflow.inputs.vital_rates import NO_RATES, read_vital_rates
from popflow.settings import region_column
from popflow.study_files import Settings


def check_inputs(files: Mapping[str, Path], settings: Settings) -> None:
    """A file that depends on a faulty one is checked as far as it can be without it."""
    problems, places, censuses, types = Problems(), None, None, None
    if "census" in files:
        with problems.noted():
            localities = read_localities(files, settings["boundaries"], settings["census"])
            if "town_census" in files:
                towns = read_towns(files, settings)
                check_counts(_study_of(towns, settings["town_census"]), files["town_census"], "town_census")
                localities = within_towns(localities, towns, files)
            study = _study_of(localities, settings["census"])
            check_counts(study, files["census"])
            places, censuses = study.localities, study.censuses
    if places is None and "boundaries" in files:
        with problems.noted():
            places = boundaries_of(files["boundaries"], settings["boundaries"])
    last_census = censuses.years[-1] if censuses else None
    if "vital_rates" in files:
        with problems.noted():
            read_vital_rates(files["vital_rates"], last_census)
    if "components" in files and places is not None:
        with problems.noted():
            options = settings["census"]["id"] or "id", settings["components"]["last_month"]
            read_components(files["components"], places.index, *options, settings["boundaries"]["exclude"])
    if "amenities" in files:
        with problems.noted():
            land = None if places is None else shapely.box(*places.total_bounds)
            check_osm_file(files["amenities"], settings["amenities"]["date"], land)
        with problems.noted():
            types = list(read_vocabulary(files["vocabulary"]).amenity.unique())
    if types is not None or "amenities" not in files:
        _check_features(settings, types, problems)
    if places is not None and censuses is not None:
        _check_forecast(files, settings, study, types, problems)
    if "flows" in files:
        _check_flows(files, settings, places, censuses, types or [], problems)
    if "trajectories" in files:
        with problems.noted():
            read_fixes(
                files["trajectories"], settings["trajectories"]["time_zone"], settings["trajectories"]["recorded_in"]
            )
    if "friends" in files:
        with problems.noted():
            read_friends(files["friends"])
    problems.stop_if_any()


def _study_of(localities: Localities, census: Settings) -> Study:
    censuses = Censuses.from_table(localities.counts, localities.vintages)
    return Study(measure(localities.shapes), censuses, NO_RATES, census["breaks"], confirmed=census["confirmed"])


def _check_flows(
    files: Mapping[str, Path],
    settings: Settings,
    places: pd.DataFrame | None,
    censuses: Censuses | None,
    types: list[str],
    problems: Problems,
) -> None:
    from popflow.flows.study import census_features, read_flow_study, read_new_zones  # Numba is slow to import.

    with problems.noted():
        if "census" in files and (places is None or censuses is None):
            read_pairs(files["flows"], "flow")
            return
        known = (
            None if places is None or censuses is None else census_features(places, censuses, settings["flows"]["year"])
        )
        study = read_flow_study(files, settings, None if known is None else known.assign(**dict.fromkeys(types, 1)))
        for name, recipe in settings["flows"]["models"].items():
            with problems.noted(f'Setting "flows.models.{name}": '):
                study.model(recipe, 0)
        if "predict" in files:
            read_new_zones(files["predict"], study, settings["boundaries"])


def _check_features(settings: Settings, types: list[str] | None, problems: Problems) -> None:
    listed = {f"models.{name}.features": model["features"] for name, model in settings["models"].items()}
    if types is not None:
        listed["replication.feature_sets"] = [
            name for names in settings["replication"]["feature_sets"] for name in names
        ]
    for setting, names in listed.items():
        for name in names:
            with problems.noted(f'Setting "{setting}": '):
                check_feature(name, types or [])


def _check_forecast(
    files: Mapping[str, Path], settings: Settings, study: Study, types: list[str] | None, problems: Problems
) -> None:
    last_census = study.censuses.years[-1]
    if "totals" in files:
        with problems.noted():
            read_totals(files["totals"], study.localities.region, last_census, region_column(settings))
    if types is not None or "amenities" not in files:
        with problems.noted():
            # The real counts come later. Until then every type is plentiful, and varies.
            plenty = pd.DataFrame({name: range(10**9, 10**9 + len(study.localities)) for name in types or []})
            years = range(last_census, last_census + (settings["forecast"]["horizon_years"] or LONGEST_HORIZON) + 1)
            read_scenarios(
                settings["scenarios"],
                study.localities,
                plenty.set_axis(study.localities.index) if types else plenty,
                years,
            )
    with problems.noted():
        study.check_backtests(**settings["backtests"])
    with problems.noted():
        paper_censuses(study, settings["paper"])
    if settings["amenities"]["census"] not in [None, *study.censuses.years]:
        problems.messages.append(
            f'Setting "amenities.census": {settings["amenities"]["census"]} counts only some places. Choose another.'
        )
