"""The player's look-up of each activation, run in Node, against NumPy."""

import json
import shutil
import subprocess
from pathlib import Path

import numpy as np

from descentlab.figures.inside import activation_table
from descentlab.model.activations import ACTIVATIONS
from tests.driver import needs

LOOK_UP = Path(__file__).with_name("look_up.js")


def test_the_player_finds_every_activation_at_any_size_of_input():
    needs(shutil.which("node"), "Node.js")
    sizes = np.append(np.geomspace(1e-3, 1e7, 300), np.pi * np.arange(6)).astype(np.float32)
    z = np.append(sizes, -sizes).astype(float)
    asked = {"z": z.tolist(), "tables": {name: activation_table(name) for name in ACTIVATIONS}}
    answer = subprocess.run(
        ["node", LOOK_UP], input=json.dumps(asked), capture_output=True, text=True, check=True
    )
    found = json.loads(answer.stdout)
    for name, activation in ACTIVATIONS.items():
        expected = np.empty_like(z)
        activation.apply(z, expected)
        # The slope past a table's end comes from two float32 samples, which is good to 0.2%.
        np.testing.assert_allclose(found[name], expected, rtol=2e-3, atol=2e-4, err_msg=name)
