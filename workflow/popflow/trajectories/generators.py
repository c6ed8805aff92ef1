"""Learnt generators: an LSTM, the same trained further against a critic, and a transformer."""

import copy
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
import pandas as pd
import torch
from torch import Tensor, nn

from popflow.flows.learners.networks import one_thread
from popflow.trajectories.encoding import WAIT_BINS, WIDTH, WINDOW, Batch, Encoding, Network, Reader, part_of
from popflow.trajectories.plan import Crowd, Plan
from popflow.trajectories.tracks import Tracks, hour_of_week

WINDOWS_AT_ONCE, PEOPLE_AT_ONCE = 32, 2000
# Training is checked this often on a tenth of the people, and stops after this many checks bring nothing.
STEPS_A_CHECK, PATIENCE = 25, 6
ADVERSARIAL_STEPS, ADVERSARIAL_LENGTH = 150, 12


@contextmanager
def _seeded(seed: int) -> Iterator[None]:
    with one_thread(), torch.random.fork_rng([]):
        torch.manual_seed(seed)
        yield


class Generator:
    def __init__(self, name: str, places: pd.DataFrame, tracks: Tracks, seed: int, steps: int = 1500) -> None:
        self._encoding, movers = Encoding(places, tracks), np.flatnonzero(np.diff(tracks.starts) > 1)
        aside = np.isin(tracks.person, np.random.default_rng(seed).permutation(movers)[: len(movers) // 10])
        training = self._encoding.windows(tracks.where(~aside))
        with _seeded(seed):
            self._network = Network(self._encoding, name == "transformer")
            done = self._train(
                training, self._encoding.windows(tracks.where(aside)) if aside.any() else training, int(steps)
            )
            if name == "lstm-gan":
                self._train_against_a_critic(
                    training, Crowd.of(tracks, len(places)), min(ADVERSARIAL_STEPS, int(steps))
                )
        self._network.eval()
        self.parameters = {"weights": sum(each.numel() for each in self._network.parameters()), "steps": done}

    @torch.no_grad()
    def log_chances(self, tracks: Tracks) -> np.ndarray:
        with one_thread():
            return self._score(self._encoding.windows(tracks))[:, 0].double().numpy()

    def simulate(self, plan: Plan, _threads: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        rows, random = [], np.random.default_rng([plan.seed, 1])
        with one_thread():
            for first in range(0, len(plan.firsts), PEOPLE_AT_ONCE):
                some = slice(first, first + PEOPLE_AT_ONCE)
                for people, clock, tokens in self._steps(plan.firsts[some], plan.begins[some], plan.ends[some], random):
                    rows.append(np.c_[first + people, clock, tokens[:, -1, 0]].astype(np.int64))
        person, times, places = np.vstack(rows).T
        order = np.argsort(person, kind="stable")
        return np.r_[0, np.bincount(person).cumsum()], times[order], places[order].astype(np.int32)

    def _steps(
        self, firsts: np.ndarray, clock: np.ndarray, ends: np.ndarray, random: np.random.Generator
    ) -> Iterator[tuple[np.ndarray, np.ndarray, Tensor]]:
        """Visit by visit: the people who are not past their end, their times, and their latest visits."""
        people, counts, edges = (
            np.arange(len(firsts)),
            torch.zeros(len(firsts), self._encoding.size),
            self._encoding.log_edges,
        )
        tokens = torch.from_numpy(np.c_[firsts, np.full(len(firsts), WAIT_BINS), hour_of_week(clock)])[:, None]
        while len(people):
            yield people, clock, tokens
            here = tokens[:, -1, 0]
            counts[torch.arange(len(people)), here] += 1
            with torch.no_grad():
                logs = self._network.next_visit(self._network.reader(tokens)[:, -1], here, counts)
            place, wait = ((each.numpy() + random.gumbel(size=each.shape)).argmax(axis=1) for each in logs)
            clock = clock + np.maximum(np.exp(random.uniform(edges[wait], edges[wait + 1])), 1)
            # As in training, a window starts afresh from its last visit.
            tokens = torch.cat([tokens, torch.from_numpy(np.c_[place, wait, hour_of_week(clock)])[:, None]], dim=1)
            tokens, going = tokens[:, -1:] if tokens.shape[1] == WINDOW else tokens, clock <= ends[people]
            people, clock, tokens, counts = people[going], clock[going], tokens[going], counts[going]

    def _score(self, windows: Batch) -> Tensor:
        return torch.cat([self._network(part_of(windows, rows)) for rows in torch.arange(len(windows.real)).split(256)])

    def _loss(self, training: Batch) -> Tensor:
        return (
            -self._network(part_of(training, torch.randint(len(training.real), (WINDOWS_AT_ONCE,)))).sum(dim=1).mean()
        )

    def _train(self, training: Batch, checking: Batch, steps: int) -> int:
        """Returns the step whose weights are kept."""
        network = self._network
        optimiser = torch.optim.AdamW(network.parameters(), 3e-3, weight_decay=0.1, fused=True)
        best = (-np.inf, 0, network.state_dict())
        for step in range(1, steps + 1):
            _descend(optimiser, self._loss(training))
            if step % STEPS_A_CHECK == 0 or step == steps:
                with torch.no_grad():
                    network.eval()
                    score = float(self._score(checking).mean())
                    network.train()
                best = (score, step, copy.deepcopy(network.state_dict())) if score > best[0] else best
                if step - best[1] >= PATIENCE * STEPS_A_CHECK:
                    break
        network.load_state_dict(best[2])
        return best[1]

    def _train_against_a_critic(self, training: Batch, crowd: Crowd, steps: int) -> None:
        """A second LSTM learns to tell made-up starts of tracks from real ones, visit by visit. The generator is
        rewarded, by REINFORCE, for what makes it seem more real, while likelihood holds it steady."""
        critic, random = (
            nn.Sequential(Reader(self._encoding.size, False), nn.Linear(WIDTH, 1)),
            np.random.default_rng(0),
        )
        optimisers = [
            torch.optim.Adam(each.parameters(), rate, fused=True)
            for each, rate in ((critic, 3e-3), (self._network, 3e-4))
        ]
        openings = torch.nonzero(training.before.sum(dim=1) == 0)[:, 0]
        for _ in range(steps):
            true = part_of(training, openings[torch.randint(len(openings), (2 * WINDOWS_AT_ONCE,))])
            real = true.real[:, :ADVERSARIAL_LENGTH]
            plan = crowd.plan(len(real), None, None, int(random.integers(2**31)))
            self._network.eval()
            made = self._steps(plan.firsts, plan.begins, plan.ends + np.inf, random)
            false = next(tokens for *_, tokens in made if tokens.shape[1] == real.shape[1])
            self._network.train()
            verdicts = critic(torch.cat([true.tokens[:, :ADVERSARIAL_LENGTH], false]))[..., 0].split(len(real))
            _descend(
                optimisers[0], (nn.functional.softplus(-verdicts[0]) + nn.functional.softplus(verdicts[1]))[real].mean()
            )
            gains = (verdicts[1].detach().diff(dim=1) * real[:, 1:]).flip(1).cumsum(1).flip(1)[real[:, 1:]]
            logs = self._network(Batch(false, real, torch.zeros(len(real), self._encoding.size))).sum(dim=1)
            _descend(optimisers[1], self._loss(training) - ((gains - gains.mean()) * logs).mean())


def _descend(optimiser: torch.optim.Optimizer, loss: Tensor) -> None:
    optimiser.zero_grad()
    loss.backward()
    optimiser.step()
