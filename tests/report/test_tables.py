import pandas as pd

from popflow.report.tables import write_csv


def test_text_never_becomes_a_formula_and_numbers_keep_their_sign(tmp_path):
    write_csv(pd.DataFrame({"name": ["=1+1", "@x", "Bato", None], "change": [-1.5, 2, 3, 4]}), tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_text().split() == ["name,change", "'=1+1,-1.5", "'@x,2.0", "Bato,3.0", ",4.0"]
