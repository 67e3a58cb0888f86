"""The job of drift.py on aihwkit's own C++ tile: with_aihwkit.py PART. It prints three times, and the corrections."""

import sys
import time

import numpy as np
import torch
from aihwkit.simulator.configs import ConstantStepDevice, DriftParameter, SingleRPUConfig
from aihwkit.simulator.tiles import AnalogTile

from tests.benchmarks.plain import activity

STEP, TRIAL_S = 1 / 30, 2.8  # a pulse, where the stops are at ±1; and the machine time of a trial


def train(part, trials=20_000):
    firing, labels = activity(512, trials)
    lies = np.random.default_rng(1).random(trials) < 0.2
    device = ConstantStepDevice(dw_min=STEP, dw_min_dtod=0.1, dw_min_std=0.3 * (part == "write noise"))
    device.w_min, device.w_max, device.w_min_dtod, device.w_max_dtod = -1, 1, 0, 0
    device.lifetime, device.drift = 8 * 3600 / TRIAL_S, DriftParameter(nu=0.068, t_0=20, nu_dtod=0.2)
    config = SingleRPUConfig(device=device)
    config.forward.is_perfect, config.update.desired_bl = True, 1
    whole = AnalogTile(1, 512, config)
    whole.set_weights(torch.zeros(1, 512))
    whole.set_learning_rate(STEP)
    tile, corrections = whole.tile, 0
    errors = {sign: torch.tensor([[-float(sign)]]) for sign in (1, -1)}
    for card, sign in zip(torch.from_numpy(firing)[:, None], (2 * (labels ^ lies) - 1).tolist(), strict=True):
        if tile.forward(card, False, False, False, True).item() * sign <= STEP / 2:
            tile.update(card, errors[sign], False, False, False)
            corrections += 1
        if part == "decay":
            tile.decay_weights(1.0)
        elif part == "power law":
            tile.drift_weights(TRIAL_S)
    return corrections


if __name__ == "__main__":
    for _ in range(3):
        began = time.perf_counter()
        made = train(sys.argv[1])
        print(time.perf_counter() - began)
    print(made)
