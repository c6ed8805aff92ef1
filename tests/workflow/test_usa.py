import pytest

from tests.workflow.checks import check_forecast, check_targets, read
from tests.workflow.runner import HOME, snakemake


@pytest.fixture(scope="module")
def results(shared, tmp_path_factory):
    folder = tmp_path_factory.mktemp("usa")
    snakemake(
        folder, f"data={shared / 'usa'}", "training={realisations: 1, steps: 10}", study=HOME / "config" / "usa.yaml"
    )
    return folder / "out"


def test_the_headline_meets_its_targets(results):
    check_targets(results, 2015, 2020, 3108, mape=2.6)


def test_the_listed_backtests_stop_at_the_break(results):
    scores = read(results, "scores.csv")
    assert set(zip(scores.launch, scores.target, strict=True)) == {
        (2004, 2009),
        (2010, 2015),
        (2010, 2020),
        (2015, 2020),
    }


def test_the_forecast_adds_up_and_starts_from_the_last_count(results, shared):
    check_forecast(results, 3108, range(2020, 2031))
    counted = read(shared / "usa", "population.csv").sort_values("fips")["2020"]
    assert list(read(results, "forecast.csv").query("year == 2020").population) == pytest.approx(list(counted))
