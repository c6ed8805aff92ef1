"""Ways to turn amenity types into features. Each names its features, and lists the types that each adds up."""

from collections.abc import Callable, Mapping

import numpy as np
import pandas as pd
from scipy.cluster import hierarchy

Sums = dict[str, list[str]]


def every_type(counts: pd.DataFrame, keys: Mapping[str, str]) -> Sums:
    return {name: [name] for name in counts}


def total(counts: pd.DataFrame, keys: Mapping[str, str]) -> Sums:
    return {"points-of-interest": list(counts)}


def by_key(counts: pd.DataFrame, keys: Mapping[str, str]) -> Sums:
    return {
        f"{key}=any": [name for name in counts if keys.get(name, "amenity") == key]
        for key in sorted({keys.get(name, "amenity") for name in counts})
    }


def merged(counts: pd.DataFrame, keys: Mapping[str, str]) -> Sums:
    return {"+".join(cluster): cluster for cluster in _clusters(counts)}


def representatives(counts: pd.DataFrame, keys: Mapping[str, str]) -> Sums:
    """From each cluster, the type nearest to its centre."""
    profiles = [_profiles(counts[cluster]) for cluster in _clusters(counts)]
    chosen = [(profile.sub(profile.mean(axis=1), axis=0) ** 2).sum().round(6).idxmin() for profile in profiles]
    return {name: [name] for name in chosen}


def _profiles(counts: pd.DataFrame) -> pd.DataFrame:
    logged = np.log1p(counts)
    return (logged - logged.mean()) / logged.std()


def _clusters(counts: pd.DataFrame) -> list[list[str]]:
    """Ward's clustering of the types by where they are found, cut at √(2 × types) clusters."""
    if counts.shape[1] < 3:
        return [[name] for name in counts]
    labels = hierarchy.fcluster(hierarchy.ward(_profiles(counts).T), int((2 * counts.shape[1]) ** 0.5), "maxclust")
    return [list(counts.columns[labels == label]) for label in pd.unique(labels)]


REDUCTIONS: dict[str, Callable[[pd.DataFrame, Mapping[str, str]], Sums]] = {
    "amenities": every_type,
    "points-of-interest": total,
    "amenities-by-key": by_key,
    "amenities-merged": merged,
    "amenities-representative": representatives,
}
