"""The benchmark, on simulated countries and on the real ones."""

import numpy as np
import pandas as pd
import pytest

from popflow import HOME
from popflow.benchmark.migration_data import observed_migration
from popflow.benchmark.migration_scores import score_migration
from popflow.study.settings import complete
from popflow.study.study_file import StudyFile
from tests.migration.test_law import zones_of
from tests.oracles import radiation_flows
from tests.workflow.runner import snakemake


def test_a_new_folder_is_scored_and_its_true_law_wins(tmp_path):
    zones, folder = zones_of(30), tmp_path / "data" / "migration" / "atlantis"
    folder.mkdir(parents=True)
    zones.to_csv(folder / "zones.csv", index=False)
    people = zones.population.to_numpy()
    flows = pd.DataFrame(radiation_flows(zones[["lon", "lat"]].to_numpy(), people, people)).stack()
    flows.rename_axis(["origin", "destination"]).rename("flow").to_csv(folder / "migration.csv.gz")
    snakemake(tmp_path, "data=data", options=["benchmark"])
    scores = pd.read_csv(tmp_path / "out" / "migration.csv").set_index(["country", "given", "model"]).cpc
    assert scores["atlantis", "outflows", "radiation"] == pytest.approx(1, abs=0.01)
    assert 0.3 < scores["atlantis", "total", "migration"] < 0.9


def test_the_law_meets_its_target_on_countries_that_it_did_not_see(shared):
    settings = complete(StudyFile(HOME / "config" / "benchmark.yaml").settings | {"data": str(shared)})
    scores = score_migration(observed_migration(settings), 1).query("given == 'total'")
    means = scores.groupby("model").cpc.mean()
    assert means["migration"] >= 0.63
    assert means["radiation"] == pytest.approx(0.424, abs=0.01)
    assert np.all(scores.groupby("model").size() == 5)
