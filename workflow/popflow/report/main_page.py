"""index.html, which leads to every part of the results."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import matplotlib

from popflow.report.atlas import Atlas
from popflow.report.explorer import explorer_data
from popflow.report.notes import amenity_caveat
from popflow.report.pages import write_page
from popflow.report.rule_graph import draw_rule_graph
from popflow.report.style import STYLE, save
from popflow.report.tables import published
from popflow.study.base_period import latest_base_period
from popflow.study.study import Study


def write_rule_graph(edges: Sequence[tuple[str, str]], path: Path) -> None:
    with matplotlib.rc_context(STYLE):
        save(draw_rule_graph(edges), path, "")


def write_main_page(
    page: Path, results: Sequence[Path], package: Mapping[str, Any], parts: Sequence[str], study: Study | None
) -> None:
    """`parts` are those that have a page. The forecast's, "report", is on this one, and needs the `study`."""
    shown: dict[str, Any] = {name: {} for name in parts}
    if study is not None:
        is_table = [path.parent == page.parent and path.suffix == ".csv" for path in results]
        tables = {path.stem: published(path) for path, kept in zip(results, is_table, strict=True) if kept}
        data = explorer_data(tables, study.localities, study.censuses, latest_base_period(study).gaps)
        data["amenityNote"] = None
        if study.amenities is not None:
            data["amenityNote"] = f"As mapped on {study.amenities.date}. {amenity_caveat(study.settings)}"
        shown["report"] = {"data": data, "atlas": Atlas(study.shapes, study.settings["boundaries"]["publish_gadm"])}
    write_page(page, results, package, parts=shown)
