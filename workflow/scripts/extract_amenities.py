from pathlib import Path

from popflow.amenities.of_study import extract_points
from popflow.amenities.osm.store import reuse_or_make
from popflow.amenities.vocabulary import read_vocabulary, tags_of
from popflow.runtime.job import running

with running() as job:
    osm, vocabulary, day = (
        Path(job.input.osm),
        read_vocabulary(Path(job.input.vocabulary)),
        job.settings["amenities"]["date"],
    )

    def extract() -> None:
        points, yearly = extract_points(osm, vocabulary, day, job.threads, progress=True)
        job.save(points=points, yearly=yearly)

    folder = Path(job.params.cache or osm.parent).expanduser() / "extracts"
    reuse_or_make(folder, osm, [tags_of(vocabulary), day, job.params.code], list(map(Path, job.output)), extract)
