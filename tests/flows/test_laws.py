import pickle

import geopandas as gpd
import numpy as np
import pandas as pd
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st
from scipy import optimize
from TDLM import tdlm

from popflow.errors import InputError
from popflow.flows import FlowModel, pairs
from popflow.geography.neighbours import sort_neighbours
from popflow.radiation.law import Radiation
from tests.flows.simulated import distances, gravity_flows, intervening, law_weights, listed, matrix_of, zones_of

ZONES = zones_of()
FLOWS = gravity_flows(ZONES)
OBSERVED, MASS = matrix_of(FLOWS, ZONES), ZONES.population.to_numpy()
OUTFLOW, INFLOW = (pd.Series(OBSERVED.sum(axis=axis), ZONES.index) for axis in (1, 0))
TOTALS = {
    "none": {},
    "production": {"outflow": OUTFLOW},
    "attraction": {"inflow": INFLOW},
    "both": {"outflow": OUTFLOW, "inflow": INFLOW},
}
PLANTED = {
    "gravity-cutoff": {"destination_mass": 0.8, "exponent": 2.5, "cutoff": 12},
    "gravity-tanner": {"destination_mass": 1.1, "exponent": 1.2, "decay": 0.01},
    "stouffer": {"exponent": 1.3},
    "schneider": {"acceptance": 4e-5},
    "extended-radiation": {"alpha": 0.6},
    "priority-selection": {},
    "universal-opportunity": {"reach": 0.7, "exploring": 0.2},
    "generalized-radiation": {"shops": 0.6, "mass": -0.2},
}


def predicted(model, zones=ZONES, **given):
    return matrix_of(model.predict(zones, smallest=0, **given), zones)


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize(
    ("constraint", "their_model"), {"none": "UM", "production": "PCM", "attraction": "ACM", "both": "DCM"}.items()
)
@pytest.mark.parametrize(
    ("law", "their_law", "fixed"),
    [
        ("gravity-power", "GravPow", {"exponent": 1.8, "destination_mass": 1}),
        ("gravity-exponential", "GravExp", {"decay": 0.03, "destination_mass": 1}),
        ("schneider", "Schneider", {"acceptance": 3e-5}),
        ("radiation", "Rad", {}),
        ("extended-radiation", "RadExt", {"alpha": 0.4}),
    ],
)
def test_the_shared_laws_match_pytdlm(law, their_law, fixed, constraint, their_model):
    ours = predicted(
        FlowModel(law, constraint, fixed=fixed | {"origin_mass": 1}).fit(FLOWS, ZONES), **TOTALS[constraint]
    )
    arguments = their_law, MASS, MASS, distances(ZONES), intervening(ZONES, MASS), [*fixed.values(), 1][0]
    theirs = tdlm.run_law_model(
        *arguments,
        model=their_model,
        out_trips=OUTFLOW.to_numpy(),
        in_trips=INFLOW.to_numpy(),
        eps=1e-300,
        average=True,
        verbose=False,
    )[0]
    # PyTDLM stops balancing at an error of 1%, so its matrix is carried on from there.
    for _ in range(2000 * (constraint == "both")):
        theirs *= OUTFLOW.to_numpy()[:, None] / theirs.sum(axis=1, keepdims=True)
        theirs *= INFLOW.to_numpy() / theirs.sum(axis=0)
    np.testing.assert_allclose(ours, theirs, rtol=1e-6, atol=1e-200)


@pytest.mark.parametrize("law", PLANTED)
def test_a_law_recovers_its_own_flows_and_fits_others_by_likelihood(law):
    def expected(values):
        weights = law_weights(law, ZONES, values)
        return OUTFLOW.to_numpy()[:, None] * weights / weights.sum(axis=1, keepdims=True)

    model = FlowModel(law, features=["shops"]).fit(listed(expected(PLANTED[law]), ZONES), ZONES)
    assert model.coefficients.estimate.to_dict() == pytest.approx(PLANTED[law], rel=1e-6)
    np.testing.assert_allclose(predicted(model, outflow=OUTFLOW), expected(PLANTED[law]), rtol=1e-5)

    noisy = np.random.default_rng(0).poisson(
        expected(PLANTED[law]) * np.random.default_rng(1).gamma(9, 1 / 9, OBSERVED.shape)
    )
    found = model.fit(listed(noisy, ZONES), ZONES).coefficients.estimate

    def cost(factors):
        return -(noisy * np.log(expected(found * factors) + np.eye(len(ZONES)))).sum()

    if len(found):
        np.testing.assert_allclose(
            optimize.minimize(cost, np.full(len(found), 1.05), method="Nelder-Mead", tol=1e-7).x, 1, rtol=1e-4
        )


def test_tied_destinations_share_a_step_as_in_the_radiation_kernel():
    grid = ZONES[:25].assign(lon=np.arange(25) % 5 / 10, lat=(np.arange(25) // 5 - 2) / 10)
    mass = grid.population.to_numpy()
    kernel = Radiation(sort_neighbours(grid.lon, grid.lat)).pairs(mass, mass / (1 - mass / mass.sum()))
    ours = predicted(
        FlowModel("radiation").fit(FLOWS[FLOWS.isin(list(grid.index)).sum(axis=1) == 2], grid),
        grid,
        outflow="population",
    )
    np.testing.assert_allclose(ours[kernel.origin, kernel.destination], kernel.flow)


@given(st.sampled_from(["gravity-exponential", "gravity-power", "radiation"]), st.integers(0, 99))
def test_both_constraints_hold_where_some_zones_send_or_get_nobody(law, seed):
    zones = zones_of(25, seed)
    flows = gravity_flows(zones, seed).query("origin != 'z003' and destination != 'z007'")
    observed = pd.DataFrame(matrix_of(flows, zones), zones.index, zones.index)
    made = predicted(
        FlowModel(law, "both").fit(flows, zones), zones, outflow=observed.sum(axis=1), inflow=observed.sum()
    )
    np.testing.assert_allclose(
        [made.sum(axis=0), made.sum(axis=1)], [observed.sum(axis=0), observed.sum(axis=1)], rtol=1e-8
    )


@pytest.mark.parametrize("law", ["extended-radiation", "symbolic", "popflow", "deep-gravity"])
def test_row_order_and_threads_change_nothing(law, monkeypatch):
    monkeypatch.setattr(pairs, "PAIRS_AT_ONCE", 200)
    quick = {"symbolic": {"steps": 20}, "popflow": {"epochs": 2, "networks": 2}, "deep-gravity": {"epochs": 1}}.get(
        law, {}
    )
    one, other = (
        FlowModel(law, threads=threads, **quick).fit(FLOWS[::step], ZONES[::step]).predict(ZONES[::step], smallest=0)
        for threads, step in ((1, 1), (3, -1))
    )
    pd.testing.assert_frame_equal(one, other, check_exact=True)
    assert one.flow.sum() == pytest.approx(FLOWS.flow.sum())


def test_scores_follow_their_definitions():
    model = FlowModel("gravity-exponential").fit(FLOWS, ZONES, origins=ZONES.index[:15])
    made, seen, scores = (
        predicted(model, outflow=OUTFLOW)[15:],
        OBSERVED[15:],
        model.score(FLOWS, ZONES, origins=ZONES.index[15:]),
    )
    bins = np.floor(20 * np.log10(distances(ZONES)[15:] + 1e-9)).ravel()
    lengths = pd.DataFrame({"made": made.ravel(), "seen": seen.ravel()}).groupby(bins).sum()
    assert scores.to_dict() == pytest.approx(
        {
            "cpc": np.minimum(made, seen).sum() / seen.sum(),
            "rmse": np.sqrt(((made - seen) ** 2).sum() / (15 * 29)),
            "deviance": 2 * (seen[seen > 0] @ np.log(seen[seen > 0] / made[seen > 0])) / seen.sum(),
            "length_cpc": lengths.min(axis=1).sum() / seen.sum(),
            "trips": seen.sum(),
        }
    )


def test_huff_finds_what_draws_custom_from_travel_times_and_gives_market_shares():
    random = np.random.default_rng(0)
    stores = pd.DataFrame({"floor": random.uniform(1, 9, 7), "parking": random.uniform(1, 9, 7)}, index=list("abcdefg"))
    minutes = random.uniform(3, 40, (len(ZONES), 7))
    minutes[:10, 0] = np.nan
    draw = np.nan_to_num((stores.floor**1.2 * stores.parking**0.3).to_numpy() / minutes**2)
    trips, costs = (
        MASS[:, None] * draw / draw.sum(axis=1, keepdims=True),
        listed(minutes, ZONES, stores).rename(columns={"flow": "cost"}),
    )
    model = FlowModel("huff", attractiveness=["floor", "parking"]).fit(
        listed(trips, ZONES, stores), ZONES[["population"]], stores, costs=costs
    )
    assert model.coefficients.estimate.to_dict() == pytest.approx({"floor": 1.2, "parking": 0.3, "exponent": 2})
    model = pickle.loads(pickle.dumps(model))
    np.testing.assert_allclose(model.market_shares(ZONES, stores, costs=costs).share, trips.sum(axis=0) / trips.sum())
    assert (
        model.market_shares(ZONES, stores.assign(floor=stores.floor.mask(stores.index == "b", 0)), costs=costs).share[
            "b"
        ]
        < 1e-9
    )
    with pytest.raises(InputError, match="no row to h"):
        model.market_shares(ZONES, stores.rename({"g": "h"}), costs=costs)
    with pytest.raises(InputError, match="fitted with costs"):
        model.market_shares(ZONES, stores.assign(lon=1, lat=41))


@pytest.mark.parametrize("law", ["radiation", "generalized-radiation", "symbolic", "popflow"])
def test_trips_to_stores_add_up_and_some_origins_are_a_part_of_the_whole(law):
    stores, quick = ZONES[:7].rename(lambda name: f"store {name}"), {"symbolic": {"steps": 9}, "popflow": {"epochs": 1}}
    trips = listed(OBSERVED[:, :7], ZONES, stores)
    model = pickle.loads(pickle.dumps(FlowModel(law, "both", **quick.get(law, {})).fit(trips, ZONES, stores)))
    whole = model.predict(ZONES, stores)
    assert whole.flow.sum() == pytest.approx(trips.flow.sum(), rel=0.02)
    pd.testing.assert_frame_equal(
        model.predict(ZONES, stores, origins=["z000"]), whole[whole.origin == "z000"], rtol=1e-5
    )


def test_ids_read_as_numbers_match_and_unknown_ones_are_reported_with_their_share():
    zones = ZONES.rename(lambda name: name[1:])
    flows = FLOWS.assign(**{end: FLOWS[end].str[1:].astype(int) for end in ("origin", "destination")})
    lost = pd.DataFrame({"origin": [1], "destination": [999], "flow": [flows.flow.sum() / 3]})
    with pytest.warns(UserWarning, match=r"1 flows, with 25\.0% of the trips"):
        model = FlowModel().fit(pd.concat([flows, lost]), zones)
    pd.testing.assert_frame_equal(model.coefficients, FlowModel().fit(FLOWS, ZONES).coefficients)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: FlowModel("gravity"), "Did you mean"),
        (lambda: FlowModel("popflow", "none"), "needs the constraint"),
        (lambda: FlowModel(fixed={"beta": 2}).fit(FLOWS, ZONES), "parameters are .*exponent"),
        (lambda: FlowModel().fit(pd.concat([FLOWS, FLOWS[:1]]), ZONES), "twice"),
        (lambda: FlowModel().fit(FLOWS.assign(flow=-1), ZONES), "from zero up"),
        (lambda: FlowModel(mass="people").fit(FLOWS, ZONES), 'no column "people"'),
        (lambda: FlowModel().fit(FLOWS, ZONES, costs=FLOWS[1:].assign(cost=2)), "costs lack"),
        (lambda: FlowModel().fit(FLOWS, gpd.GeoDataFrame(geometry=[shapely.box(0, 0, 9e5, 9e5)])), "set_crs"),
        (lambda: FlowModel().predict(ZONES), "Call fit first"),
    ],
)
def test_a_fault_is_named(call, message):
    with pytest.raises(InputError, match=message):
        call()
