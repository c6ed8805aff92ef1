"""The three censuses of the paper's experiment."""

from typing import NamedTuple

from popflow.errors import InputError, some
from popflow.study.study import Study


class PaperCensuses(NamedTuple):
    """Training fits the change from `base` to `calibration`, and the forecast from there is scored on `test`."""

    base: int
    calibration: int
    test: int


def paper_censuses(study: Study) -> PaperCensuses | None:
    """Those chosen in the settings, and otherwise the last full ones. None if there are too few to compare."""
    chosen, years, found = study.settings["paper"], study.censuses.years, {}
    if not any(chosen.values()) and (len(years) < 3 or not study.comparable(years[-3], years[-1])):
        return None
    for role in reversed(PaperCensuses._fields):
        year = chosen[role] or max(years, default=0)
        if year not in years:
            raise InputError(
                'Setting "paper" needs three censuses in order: base, calibration, test. Those that count most places '
                f"are {some(study.censuses.years, 30)}."
            )
        found[role], years = year, [earlier for earlier in years if earlier < year]
    return PaperCensuses(**found)


def replicated_censuses(study: Study) -> PaperCensuses:
    censuses = paper_censuses(study)
    if censuses is None:
        raise InputError("The replication needs three comparable censuses that count most places.")
    return censuses
