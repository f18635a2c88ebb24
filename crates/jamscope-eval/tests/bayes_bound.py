"""Computes the Bayes bound in the paper's world, and prints it as `bayes_bound.csv`.

It shares no code with jamscope, and takes another route: it lists every set of channels that a
policy could jam, where jamscope sums over them in closed form. It needs NumPy, and about a minute.

The recogniser is told when each spell of a policy begins, so spells are independent, and a whole
array of them is simulated and scored at once.
"""

from itertools import combinations

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
CHANNELS, WIDTH, HOLD, SLOTS = 12, 3, 10, 900_000
# It stands in for zero, whose logarithm would turn a product with zero into NaN.
NEVER = 1e-30


def all_sets(size: int) -> Floats:
    """A row of bits for each set of so many channels."""
    members = combinations(range(CHANNELS), size)
    return np.array([np.isin(range(CHANNELS), chosen) for chosen in members], float)


def sweeps(spell: int) -> Floats:
    """The jammed bits, for each starting channel and each slot."""
    first = np.arange(CHANNELS)[:, None] + WIDTH * np.arange(spell)
    return ((np.arange(CHANNELS) - first[..., None]) % CHANNELS < WIDTH).astype(float)


def log_mean(logs: Floats) -> Floats:
    """The logarithm of the mean over the last axis."""
    most = logs.max(-1)
    return most + np.log(np.exp(logs - most[..., None]).mean(-1))


def log_likelihoods(weights: Floats, used: Floats, users: int) -> Floats:
    """Each policy's log-likelihood of a spell so far, from each cell's log-odds of being jammed."""
    spell = weights.shape[1]
    sweeping = log_mean(np.einsum("stc,ftc->stf", weights, sweeps(spell)).cumsum(1))
    random = log_mean(weights @ all_sets(users).T).cumsum(1)
    fast = (weights * used[:, 1:]).sum(-1).cumsum(1)
    delayed = (weights * used[:, :-1]).sum(-1).cumsum(1)
    combat = np.zeros(fast.shape)
    for start in range(0, spell, HOLD):
        hold = slice(start, start + HOLD)
        before = combat[:, start - 1, None] if start else 0.0
        combat[:, hold] = before + log_mean(weights[:, hold].cumsum(1) @ all_sets(WIDTH).T)
    return np.stack([sweeping, random, fast, delayed, combat])


def accuracy(
    users: int, spell: int, false_alarm: float, miss: float, rng: np.random.Generator
) -> float:
    """The share of slots that are called rightly, over 9,000 slots of each policy."""
    spells = 9_000 // spell
    # The users' first slot is the one before the spell, which a delayed reaction answers.
    used = rng.choice(all_sets(users), (spells, spell + 1))
    holds = rng.choice(all_sets(WIDTH), (spells, spell // HOLD + 1))
    jammed_by_policy = [
        rng.choice(sweeps(spell), spells),
        rng.choice(all_sets(users), (spells, spell)),
        used[:, 1:],
        used[:, :-1],
        holds.repeat(HOLD, 1)[:, :spell],
    ]
    if_high = np.log((1 - miss) / max(false_alarm, NEVER))
    if_low = np.log(max(miss, NEVER) / (1 - false_alarm))
    right = []
    for policy, jammed in enumerate(jammed_by_policy):
        high = rng.random(jammed.shape) < np.where(jammed, 1 - miss, false_alarm)
        weights = np.array([if_low, if_high])[high.astype(int)]
        called = log_likelihoods(weights, used, users).argmax(0)
        right.append(called == policy)
    return float(np.mean(right))


def main() -> None:
    rng = np.random.default_rng(1)
    print("users,switch_every,false_alarm,miss,accuracy")
    for false_alarm, miss in [(0.0, 0.0), (0.05, 0.1)]:
        for spell in [5, 45]:
            for users in range(1, 5):
                runs = [
                    accuracy(users, spell, false_alarm, miss, rng) for _ in range(SLOTS // 45_000)
                ]
                print(f"{users},{spell},{false_alarm},{miss},{np.mean(runs):.4f}")


if __name__ == "__main__":
    main()
