from popflow.report.replication import Experiments, publish_replication
from popflow.runtime.job import running

with running() as job:
    done = Experiments(job.load_each("batches"), job.load("sensitivity"), job.load("models"), job.load("placebo"))
    publish_replication(job.paths(), job.study(), done, job.sources())
