import pandas as pd
import pytest

from popflow.errors import InputError
from popflow.inputs.components import read_components
from popflow.inputs.flows import read_pairs
from popflow.inputs.tables.days import days_in
from popflow.inputs.totals import read_totals


def test_components_end_with_their_last_month(tmp_path):
    (tmp_path / "c.csv").write_text("ID;Year;Births;Deaths;Net international migration\n1;2015;1.200;30;(4)\n")
    for month, end in ((12, 2016), (6, 2015 + 181 / 365)):
        assert read_components(tmp_path / "c.csv", pd.Index(["01"]), "id", month).iloc[0].tolist() == [
            "01",
            end,
            1200,
            30,
            -4,
        ]


def test_totals_name_regions_in_any_case_and_the_country_by_a_blank(tmp_path):
    path = tmp_path / "totals.csv"
    path.write_text("year,region,population\n2010,,5\n2030,NORTH,20\n2030,,50\n")
    assert read_totals(path, ["North"], 2020).to_numpy().tolist() == [["", 2030, 50], ["North", 2030, 20]]
    with pytest.raises(InputError, match=r'row 3: no region "NORTH"\. Did you mean "Northe"'):
        read_totals(path, ["Northe"], 2020)


def test_day_and_month_are_told_apart_by_the_whole_column():
    assert str(days_in(["01/05/2010", "15/08/2020"], "")["01/05/2010"]) == "2010-05-01"
    assert str(days_in(["01/05/2010", "08/15/2020"], "")["01/05/2010"]) == "2010-01-05"
    with pytest.raises(InputError, match="day or the month"):
        days_in(["01/05/2010", "2020-08-15"], "")


@pytest.mark.parametrize(
    "text",
    [
        "origin,destination,flow\n01,02,1200\n02,01,30\n",
        ",01,02,Grand Total\n01,<5,1200,1200\n02,30,,30\n",
        "Commuters, 2011\nTo;From;Trips\n01;02;30\n02;01;1.200\n01;01;..\nTotal;;1.230\n",
        'from \\ to,01,02,Total\n01,,"1,200","1,200"\n02,30,-,30\nTotal,30,"1,200","1,230"\n',
    ],
)
def test_flows_read_alike_from_a_list_or_a_matrix(tmp_path, text):
    (tmp_path / "flows.csv").write_text(text)
    assert read_pairs(tmp_path / "flows.csv", "flow").to_numpy().tolist() == [["01", "02", 1200], ["02", "01", 30]]
    (tmp_path / "flows.csv").write_text(text.replace("30", "3o0"))
    with pytest.raises(InputError, match=r'row 3: "3o0"'):
        read_pairs(tmp_path / "flows.csv", "flow")
