import shutil
import subprocess
from pathlib import Path

import pytest

from tests.driver import needs


@pytest.mark.parametrize(
    "path", sorted(Path(__file__).parent.glob("*.test.js")), ids=lambda p: p.name
)
def test_the_players_logic_in_node(path):
    needs(shutil.which("node"), "Node.js")
    result = subprocess.run(["node", "--test", path], capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stdout
