"""Matching a table's ids to the boundaries'."""

import pandas as pd


def match_ids(given: pd.Series, ids: pd.Index) -> pd.Series:
    """Each given id as the boundaries spell it, or NaN.

    Letter case and the leading zeros that a spreadsheet drops are forgiven wherever that leaves one candidate.
    """
    known = ids.to_series()
    loose = pd.Series(known.to_numpy(), index=_loosen(known))
    loose = loose[~loose.index.duplicated(keep=False)]
    return given.where(given.isin(ids), _loosen(given).map(loose))


def _loosen(ids: pd.Series) -> pd.Series:
    return ids.str.normalize("NFKC").str.casefold().str.replace(r"^0*(\d+?)(?:\.0+)?$", r"\1", regex=True)
