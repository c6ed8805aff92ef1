"""Time popflow beside its peers: python -m tests.benchmarks OUTPUT.csv"""

import sys
from pathlib import Path

import pandas as pd

from tests.benchmarks import extraction, training

rows = [row for module in (training, extraction) for row in module.run()]
table = pd.DataFrame(rows, columns=["name", "seconds", "peer", "peer_seconds"])
table["ratio"] = table.peer_seconds / table.seconds
Path(sys.argv[1]).parent.mkdir(parents=True, exist_ok=True)
table.to_csv(sys.argv[1], index=False, float_format="%.4g")
print(table.to_string(index=False, float_format="%.4g"))
