import numpy as np
import pandas as pd
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from popflow.geography.neighbours import sort_neighbours
from popflow.radiation.law import Radiation
from popflow.replication.listing import list_flows
from tests.oracles import radiation_flows

seeds = st.integers(0, 2**32 - 1)


def country(seed, size=14, realisations=3):
    """Half of the seeds give a grid across the antimeridian, full of ties and of shared centres."""
    random = np.random.default_rng(seed)
    points = random.integers(-2, 3, (size, 2)).astype(float) if seed % 2 else random.uniform(-2, 2, (size, 2))
    points[:, 0] = points[:, 0] % 360 - 180
    return points, *(torch.tensor(random.lognormal(0, 1.5, (size, realisations))) for _ in range(2))


def law_on(points, threads=1):
    return Radiation(sort_neighbours(*points.T), threads)


@given(seeds, st.integers(2, 14))
def test_flows_match_a_triple_loop(seed, size):
    points, pull, movers = country(seed, size)
    law = law_on(points)
    arrivals, departures = law(pull, movers)
    for lane in range(pull.shape[1]):
        expected = radiation_flows(points, pull[:, lane].numpy(), movers[:, lane].numpy())
        np.testing.assert_allclose(arrivals[:, lane], expected.sum(axis=0), rtol=1e-10)
        np.testing.assert_allclose(departures[:, lane], expected.sum(axis=1), rtol=1e-10)
        pairs = law.pairs(pull[:, lane].numpy(), movers[:, lane].numpy())
        assert len(pairs) == size * (size - 1)
        np.testing.assert_allclose(pairs.flow, expected[pairs.origin, pairs.destination], rtol=1e-10)


def test_the_grid_has_ties():
    assert sort_neighbours(*country(1)[0].T).tied.sum() > 20


@pytest.mark.parametrize(("seed", "realisations"), [(0, 2), (1, 2), (3, 9)])
def test_gradients_pass_gradcheck(seed, realisations):
    points, pull, movers = country(seed, 9, realisations)
    assert torch.autograd.gradcheck(law_on(points), (pull.requires_grad_(), movers.requires_grad_()))


def outputs_and_gradients(law, pull, movers):
    pull, movers = pull.clone().requires_grad_(), movers.clone().requires_grad_()
    arrivals, departures = law(pull, movers)
    return arrivals.detach(), *torch.autograd.grad((arrivals - departures).square().sum(), (pull, movers))


def test_single_precision_follows_double():
    points, pull, movers = country(4, 800, 20)
    law = law_on(points)
    single, double = outputs_and_gradients(law, pull.float(), movers.float()), outputs_and_gradients(law, pull, movers)
    for rough, exact in zip(single, double, strict=True):
        assert (rough - exact).norm() < 1e-4 * exact.norm()


@given(seeds)
def test_people_are_conserved(seed):
    points, pull, movers = country(seed, 60, 11)
    arrivals, departures = law_on(points)(pull, movers)
    np.testing.assert_allclose(arrivals.sum(dim=0), departures.sum(dim=0), rtol=1e-12)


@given(seeds)
def test_flows_do_not_depend_on_row_order(seed):
    points, pull, movers = country(seed, 40)
    order = np.random.default_rng(seed).permutation(40)
    shuffled = law_on(points[order])(pull[order], movers[order])[0]
    np.testing.assert_allclose(shuffled, law_on(points)(pull, movers)[0][order], rtol=1e-11)


def test_any_number_of_threads_gives_the_same_bits():
    points, pull, movers = country(5, 300, 37)
    results = [outputs_and_gradients(law_on(points, threads), pull.float(), movers.float()) for threads in (1, 2, 7)]
    assert all(torch.equal(a, b) for other in results[1:] for a, b in zip(results[0], other, strict=True))


def test_the_tape_holds_nothing_larger_than_the_inputs():
    points, pull, movers = country(6, 200)
    sizes = []
    with torch.autograd.graph.saved_tensors_hooks(lambda saved: sizes.append(saved.numel()) or saved, lambda x: x):
        law_on(points)(pull.requires_grad_(), movers.requires_grad_())
    assert max(sizes) == pull.numel()


def test_listed_flows_add_up_to_all_arrivals_and_departures():
    points, pull, movers = country(8, 20, 1)
    pull, movers, ids = pull.numpy()[:, 0], 30 * movers.numpy()[:, 0], pd.Index(list("abcdefghijklmnopqrst"))
    flows, expected = list_flows(law_on(points), ids, pull, movers), radiation_flows(points, pull, movers)
    assert len(flows.dropna()) == (expected >= 1).sum() < 380
    np.testing.assert_allclose(flows.groupby("origin").flow.sum(), expected.sum(axis=1))
    np.testing.assert_allclose(flows.groupby("destination").flow.sum(), expected.sum(axis=0))
