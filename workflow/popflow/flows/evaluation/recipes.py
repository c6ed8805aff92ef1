"""The flow models that a study tries, each a law with its constraint and estimator."""

from popflow.errors import InputError, suggestion
from popflow.flows.catalogue import LAWS
from popflow.study.files import Settings, has

PLAIN = {
    "law": "radiation",
    "constraint": "production",
    "estimator": "poisson",
    "censored": False,
    "features": True,
    "options": {},
}
STANDARD_MODELS: Settings = {
    **{name: {"law": name} for name in LAWS if name != "migration"},
    "gravity-power-unconstrained": {"law": "gravity-power", "constraint": "none"},
    "gravity-power-attraction": {"law": "gravity-power", "constraint": "attraction"},
    "gravity-power-doubly-constrained": {"law": "gravity-power", "constraint": "both"},
    "gravity-power-log-linear": {"law": "gravity-power", "estimator": "log-linear"},
    "gravity-power-least-squares": {"law": "gravity-power", "estimator": "least-squares"},
}
CENSORED_MODELS: Settings = {
    f"{law}-censored": {"law": law, "censored": True} for law in ("gravity-power", "extended-radiation")
}


MIGRATION_MODELS: Settings = {
    "migration": {"law": "migration", "features": False},
    "migration-with-features": {"law": "migration"},
}


def flow_recipes(settings: Settings) -> dict[str, Settings]:
    """The standard models and then the study's own, from a study's settings."""
    flows = settings["flows"]
    standard: Settings = STANDARD_MODELS | (CENSORED_MODELS if flows["suppressed_below"] else {})
    if has(settings, "census") and not (flows["costs"] or flows["destinations"] or flows["within"]):
        standard |= MIGRATION_MODELS
    recipes = {name: PLAIN | recipe for name, recipe in standard.items()} | flows["models"]
    for setting, name in [*(("only", name) for name in flows["only"]), ("predict_with", flows["predict_with"])]:
        if name not in recipes:
            raise InputError(f'Setting "flows.{setting}": no model "{name}". {suggestion(name, recipes)}')
    for name, recipe in recipes.items():
        if recipe["censored"] and not flows["suppressed_below"]:
            raise InputError(f'Setting "flows.models.{name}.censored" needs flows.suppressed_below.')
    return recipes
