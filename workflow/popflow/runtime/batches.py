"""The models of a comparison, grouped into jobs."""

from popflow.flows.catalogue import LAWS
from popflow.study.files import Settings, has
from popflow.study.settings import uses_amenities
from popflow.trajectories.catalogue import GENERATORS, MODELS


def grid(settings: Settings) -> list[dict[str, Settings]]:
    """The replication's models by name, in a batch for each feature set that the study's inputs allow."""
    replication, batches = settings["replication"], []
    for features in replication["feature_sets"]:
        raw = ["none"] if features in replication["unnormalised"] else []
        if has(settings, "amenities") or not uses_amenities(features):
            names = dict.fromkeys([*raw, *replication["normalisations"]])
            batches.append(
                {f"{' + '.join(features)}/{name}": {"features": features, "normalisation": name} for name in names}
            )
    return batches


def mobility_batches(settings: Settings) -> dict[str, list[str]]:
    """Each learnt generator is a batch, and the other models are one."""
    batches: dict[str, list[str]] = {}
    for name in settings["trajectories"]["only"] or MODELS:
        batches.setdefault(name if name in GENERATORS else "walkers", []).append(name)
    return batches


def flow_batches(settings: Settings) -> dict[str, Settings]:
    """The flow models to try. Each learner is a batch, and the closed forms are one."""
    batches: dict[str, Settings] = {}
    for name, model in settings["flows"]["models"].items():
        if name in (settings["flows"]["only"] or [name]):
            batches.setdefault(name if LAWS[model["law"]].is_slow else "closed-forms", {})[name] = model
    return batches
