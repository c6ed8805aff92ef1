"""The law with far destinations merged, and the form of both laws that a GPU runs."""

import numpy as np
import pytest
import torch

from popflow.geography.sphere import unit_vectors
from popflow.radiation import law as radiation
from popflow.radiation.merged import MergedRadiation
from tests.oracles import radiation_arrivals, radiation_flows
from tests.radiation.test_radiation import country, law_on, outputs_and_gradients
from tests.studies import clustered_villages


def test_arrivals_are_near_exact():
    points, people = clustered_villages(4000)
    law = MergedRadiation(points)
    exact = sum(radiation_arrivals(points, people, people, some) for some in np.arange(4000).reshape(-1, 100))
    errors = abs(law.totals(people, people)[0] / exact - 1)
    assert 0 < errors.mean() < 0.005
    assert np.quantile(errors, 0.99) < 0.03


@pytest.mark.parametrize("seed", [0, 1])
def test_with_nothing_to_merge_it_is_the_triple_loop(seed):
    points, pull, movers = country(seed, realisations=1)
    arrivals, _ = MergedRadiation(unit_vectors(*points.T))(pull, movers)
    np.testing.assert_allclose(arrivals[:, 0], radiation_flows(points, pull[:, 0].numpy(), movers[:, 0].numpy()).sum(0))


@pytest.mark.parametrize("seed", range(4))
def test_people_are_conserved_and_pairs_add_up_on_any_threads(seed):
    points, pull, movers = country(seed, 300)
    laws = [MergedRadiation(unit_vectors(*points.T), threads, entries=32) for threads in (1, 3)]
    arrivals, departures = laws[0](pull, movers)
    np.testing.assert_allclose(arrivals.sum(dim=0), departures.sum(dim=0), rtol=1e-12)
    pairs = laws[0].pairs(pull[:, 0].numpy(), movers[:, 0].numpy())
    np.testing.assert_allclose(pairs.groupby("destination").flow.sum(), arrivals[:, 0])
    np.testing.assert_allclose(pairs.groupby("origin").flow.sum(), departures[:, 0])
    assert all(map(torch.equal, *(outputs_and_gradients(law, pull, movers) for law in laws)))


def test_row_order_changes_nothing():
    points, people = clustered_villages(500)
    forward, backward = (
        MergedRadiation(points[::step], entries=32).totals(people[::step], people[::step])[0] for step in (1, -1)
    )
    np.testing.assert_allclose(forward, backward[::-1], rtol=1e-12)


def test_gradients_pass_gradcheck():
    points, pull, movers = country(0, 40, 1)
    law = MergedRadiation(unit_vectors(*points.T), entries=12)
    assert torch.autograd.gradcheck(law, (pull.requires_grad_(), movers.requires_grad_()))


@pytest.mark.parametrize("seed", [0, 1])
@pytest.mark.parametrize("merged", [False, True])
@pytest.mark.parametrize("device", ["cpu", "cuda"])
def test_the_gpu_form_agrees_with_the_scans(device, merged, seed, monkeypatch):
    if device == "cuda" and not torch.cuda.is_available():
        pytest.skip("There is no CUDA device.")
    points, pull, movers = country(seed, 90)
    law = MergedRadiation(unit_vectors(*points.T), entries=24) if merged else law_on(points)
    expected = outputs_and_gradients(law, pull, movers)
    monkeypatch.setattr(radiation, "device_for", lambda _: device)
    monkeypatch.setattr("popflow.radiation.on_device.VALUES_AT_ONCE", 2000)
    torch.testing.assert_close(outputs_and_gradients(law, pull, movers), expected)
