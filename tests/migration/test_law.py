import numpy as np
import pandas as pd
import pytest

from popflow.flows import FlowModel
from popflow.flows.pretrained import destinations
from popflow.flows.pretrained.law import migration_field
from popflow.migration.balancing import balance
from popflow.parameters import learnt_without

LAW = learnt_without("migration", None)


def zones_of(size, seed=0):
    random = np.random.default_rng(seed)
    lon, lat = random.uniform(0, 5, (2, size))
    people = random.lognormal(9, 1.3, size)
    return pd.DataFrame({"id": np.arange(size), "lon": lon, "lat": lat, "region": lon // 1, "population": people})


def all_flows(zones):
    return migration_field(zones, zones.population.to_numpy(), LAW, 1).rows(np.arange(len(zones)))


def test_neither_the_scale_of_the_people_nor_the_order_of_the_zones_changes_a_share():
    zones, order = zones_of(80), np.random.default_rng(1).permutation(80)
    flows = all_flows(zones)
    np.testing.assert_allclose(all_flows(zones.assign(population=zones.population * 1000)), flows, rtol=1e-3)
    np.testing.assert_allclose(all_flows(zones.iloc[order]), flows[np.ix_(order, order)], rtol=1e-3)


def test_the_pretrained_model_keeps_given_outflows_and_needs_no_flows():
    zones = zones_of(40).assign(movers=np.arange(40) * 10.0)
    flows = FlowModel.pretrained("migration").predict(zones, outflow="movers", smallest=0)
    np.testing.assert_allclose(flows.groupby("origin").flow.sum().sort_values()[-39:], zones.movers[1:])


def test_a_countrys_edition_differs_from_the_one_that_saw_it():
    assert learnt_without("migration", "KOR") != LAW == learnt_without("migration", "PHL")


def test_merging_far_zones_keeps_most_flows(monkeypatch):
    zones = zones_of(1500)
    exact = all_flows(zones)
    monkeypatch.setattr(destinations, "MOST_EXACT", 100)
    merged = all_flows(zones)
    assert np.minimum(exact, merged).sum() > 0.93
    np.testing.assert_allclose(merged.sum(axis=1), exact.sum(axis=1), rtol=0.1)


@pytest.mark.parametrize("size", [2, 3, 60])
@pytest.mark.parametrize("strength", [0, 0.003, 0.5])
def test_balanced_flows_carry_any_net_migration(size, strength):
    zones, random = zones_of(size), np.random.default_rng(2)
    people = zones.population.to_numpy()[:, None]
    net = people * random.standard_t(2, (size, 3)) * strength
    net -= people * net.sum(axis=0) / people.sum()
    field = migration_field(zones, people[:, 0], LAW, 1)
    found = balance(field, np.ones(net.shape), net, np.full(3, 0.02 * people.sum()))
    for year in range(3):
        flows = field.rows(np.arange(size)) * np.outer(found.by_origin[:, year], found.by_destination[:, year])
        np.testing.assert_allclose(flows.sum(axis=0) - flows.sum(axis=1), net[:, year], atol=1e-6 * people.sum())
        assert flows.sum() == pytest.approx(max(0.02 * people.sum(), 2 * net[:, year].clip(0).sum()))
