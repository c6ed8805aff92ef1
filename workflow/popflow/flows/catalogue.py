"""The families of flow models. A new law is one row here."""

from collections.abc import Sequence
from dataclasses import dataclass
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

from popflow.flows.laws import gravity, opportunities

if TYPE_CHECKING:
    from popflow.flows.learner import Learner


@dataclass(frozen=True)
class Entry:
    """The class of a law's `learner`, which is named and not imported since its libraries are slow to load.

    It is made from these `arguments` and the user's choice of its `options`. One that `has_own_loss` takes no
    estimator. A law that `is_slow` to fit gets a job of its own.
    """

    learner: str
    arguments: Sequence[Any] = ()
    options: Sequence[str] = ()
    has_own_loss: bool = False
    is_slow: bool = False

    def new(self, **options: Any) -> "Learner":
        return resolve_name(self.learner)(*self.arguments, **options)


def _closed_form(law: object) -> Entry:
    return Entry("popflow.flows.estimation.closed_form:ClosedForm", [law])


def _network(learner: str, *options: str) -> Entry:
    return Entry(learner, options=["epochs", "destinations", *options], has_own_loss=True, is_slow=True)


LAWS = {
    "gravity-power": _closed_form(gravity.POWER),
    "gravity-exponential": _closed_form(gravity.EXPONENTIAL),
    "gravity-cutoff": _closed_form(gravity.CUTOFF),
    "gravity-tanner": _closed_form(gravity.TANNER),
    "huff": _closed_form(gravity.HUFF),
    "stouffer": _closed_form(opportunities.STOUFFER),
    "schneider": _closed_form(opportunities.SCHNEIDER),
    "radiation": _closed_form(opportunities.RADIATION),
    "extended-radiation": _closed_form(opportunities.EXTENDED_RADIATION),
    "priority-selection": _closed_form(opportunities.PRIORITY),
    "universal-opportunity": _closed_form(opportunities.UNIVERSAL),
    "generalized-radiation": _closed_form(opportunities.GeneralizedRadiation()),
    "migration": Entry("popflow.flows.pretrained.learner:PretrainedMigration", options=["country"], has_own_loss=True),
    "symbolic": Entry("popflow.flows.learners.symbolic:Symbolic", options=["steps"], is_slow=True),
    "deep-gravity": _network("popflow.flows.learners.deep_gravity:DeepGravity", "learning_rate"),
    "popflow": _network("popflow.flows.learners.correction:Correction", "networks"),
}
# Whether each origin's total is given, and each destination's.
CONSTRAINTS = {"none": (False, False), "production": (True, False), "attraction": (False, True), "both": (True, True)}
