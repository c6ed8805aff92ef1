import pandas as pd

from popflow.report.tables import publish


def test_text_never_becomes_a_formula_and_numbers_keep_their_sign(tmp_path):
    table = pd.DataFrame({"sd": 0, "model": "a", "feature": ["=1+1", "@x", None], "mean": [-1.5, 2, 3]})
    publish(table, tmp_path / "weights.csv")
    lines = (tmp_path / "weights.csv").read_text().split()
    assert lines == ["model,feature,mean,sd", "a,'=1+1,-1.5,0", "a,'@x,2.0,0", "a,,3.0,0"]
