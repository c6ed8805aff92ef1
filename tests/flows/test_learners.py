import re

import numpy as np
import pandas as pd
import pytest
import shapely

from popflow.flows import FlowModel
from popflow.geography.borders import border_shares
from tests.flows.simulated import distances, gravity_flows, listed, zones_of

ZONES = zones_of(120)


@pytest.mark.parametrize("seed", range(2))
def test_symbolic_regression_recovers_a_planted_gravity_law(seed):
    formula = FlowModel("symbolic", seed=seed, steps=600).fit(gravity_flows(ZONES, seed), ZONES).formula
    powers = {name: float(power) for name, power in re.findall(r"(\S+)\^(\S+)", formula)}
    assert formula.count("*") == 1
    assert powers == pytest.approx({"n": 0.8, "d": -1.7}, abs=0.01)


@pytest.mark.parametrize(
    ("law", "options"), [("popflow", {"networks": 1}), ("deep-gravity", {"epochs": 15, "destinations": 32})]
)
def test_a_network_learns_what_gravity_cannot_see(law, options):
    zones = ZONES.assign(area_km2=50)
    draw = (
        zones.population.to_numpy() * np.where(zones.shops > 5, 6, 1) / (5 + distances(zones)) ** 2 * (1 - np.eye(120))
    )
    flows = listed(np.random.default_rng(0).poisson(3000 * draw / draw.sum(axis=1, keepdims=True)), zones)
    scores = [
        model.fit(flows, zones, origins=zones.index[:80]).score(flows, zones, origins=zones.index[80:]).cpc
        for model in (FlowModel(law, features=["shops"], **options), FlowModel("gravity-cutoff"))
    ]
    assert scores[0] > scores[1] + 0.08


def test_borders_are_shared_by_length():
    squares = ZONES[:3].assign(geometry=[shapely.box(0, 0, 1, 1), shapely.box(1, 0, 3, 1), shapely.box(5, 0, 6, 1)])
    np.testing.assert_allclose(border_shares(squares).toarray(), [[0, 1 / 4, 0], [1 / 6, 0, 0], [0, 0, 0]], atol=0.01)


@pytest.mark.parametrize(
    ("law", "options"),
    [
        ("generalized-radiation", {}),
        ("symbolic", {"steps": 30}),
        ("deep-gravity", {"epochs": 1, "destinations": 8}),
        ("popflow", {"epochs": 1, "networks": 2}),
    ],
)
def test_a_saved_model_predicts_as_it_did(tmp_path, law, options):
    model = FlowModel(law, features=["shops"], **options).fit(gravity_flows(ZONES, 0), ZONES)
    model.save(tmp_path / "model.zip")
    loaded = FlowModel.load(tmp_path / "model.zip")
    pd.testing.assert_frame_equal(loaded.predict(ZONES[:50]), model.predict(ZONES[:50]))
    assert loaded.formula == model.formula
