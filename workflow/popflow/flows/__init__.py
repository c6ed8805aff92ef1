"""Origin-destination models. `FlowModel` fits any of them to observed flows."""

from popflow import lazy_names

__getattr__ = lazy_names(__name__, {"FlowModel": "popflow.flows.model:FlowModel"})
