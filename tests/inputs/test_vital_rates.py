import numpy as np
import pytest

from popflow.errors import InputError
from popflow.inputs.vital_rates import natural_growth, read_vital_rates

CLEAN = "year,births_per_1000,deaths_per_1000\n2010,26.564,5.482\n2011,30,10\n"


def read(tmp_path, text):
    (tmp_path / "rates.csv").write_text(text)
    return read_vital_rates(tmp_path / "rates.csv")


@pytest.mark.parametrize(
    "text", [CLEAN, CLEAN.replace(",", ";").replace(".", ","), CLEAN.replace("_", " ").title(), CLEAN + "2012,,\n"]
)
def test_rates_are_per_person(tmp_path, text):
    np.testing.assert_allclose(read(tmp_path, text), [[0.026564, 0.005482], [0.03, 0.01]])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN + "2011,1,1\n", "row 4: duplicate year 2011"),
        (CLEAN.replace("26.564", "26564"), "row 2: a rate is over"),
        (CLEAN.replace("26.564", "2.6").replace("30", "3"), "per 1,000"),
        (CLEAN.replace("2011", "11"), "not a year"),
    ],
)
def test_a_fault_is_named(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, text)


def test_rates_that_ended_long_ago_are_refused(tmp_path):
    read(tmp_path, CLEAN)
    with pytest.raises(InputError, match="end in 2011"):
        read_vital_rates(tmp_path / "rates.csv", last_census=2030)


def test_growth_compounds_over_parts_of_years(tmp_path):
    assert natural_growth(read(tmp_path, CLEAN), 2010.75, 2011.5) == pytest.approx(1.021082**0.25 * 1.02**0.5)
