"""What users saved opens in every release with the same result. Never rewrite these fixtures."""

import json
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import pytest

from descentlab import InputError, Run
from descentlab.cli import main
from descentlab.sharing.files import read_experiment
from descentlab.sharing.links import from_query

V1 = Path(__file__).parents[1] / "fixtures" / "v1"
LINKS = json.loads((V1 / "links.json").read_text())  # link -> its final training loss
# flats has a subtotal, a unit and two spellings. garages has gaps among labels, and scores.
TABLES = [("flats", 9, 0.0014660530249390351), ("garages", 6, 0.0029209146726264386)]


def opened(link):
    return from_query(dict(parse_qsl(urlsplit(link).query, keep_blank_values=True)))


@pytest.mark.parametrize("link", LINKS, ids=lambda link: link.split("&")[0])
def test_a_version_1_link_gives_the_same_run(link):
    run = Run(opened(link))
    run.finish()
    assert run.metrics["train_loss"] == pytest.approx(LINKS[link], rel=1e-9)


def test_a_version_1_file_is_the_first_links_experiment():
    assert read_experiment((V1 / "experiment.json").read_bytes()) == opened(next(iter(LINKS)))


@pytest.mark.parametrize(("name", "rows", "loss"), TABLES)
def test_a_version_1_experiment_on_a_table_reads_it_as_it_did(name, rows, loss, capsys):
    saved, data = (str(V1 / f"{name}.{ending}") for ending in ("json", "csv"))
    assert main(["train", saved, "--data", data, "--json"]) == 0
    result = json.loads(capsys.readouterr().out)
    assert result["rows"]["used"] == rows
    assert result["metrics"]["train_loss"] == pytest.approx(loss, rel=1e-9)


def test_what_a_newer_release_saved_is_refused_as_such():
    with pytest.raises(InputError, match="newer release"):
        opened("/?v=2")
    with pytest.raises(InputError, match="reads version 1"):
        read_experiment(b'{"format": "descentlab-experiment", "version": 2}')


def test_what_course_pages_add_to_a_link_is_ignored():
    assert opened("/?dataset=xor&utm_source=course") == opened("/?dataset=xor")


@pytest.mark.parametrize("depth", [30, 900, 100_000])
@pytest.mark.parametrize("name", ["dataset", "hidden", "added", "changes", "table"])
def test_deep_nesting_is_refused_in_a_file_and_in_a_link(name, depth):
    nested = "[" * depth + "]" * depth
    with pytest.raises(InputError, match="more than 20 deep"):
        read_experiment(f'{{"{name}": {nested}}}'.encode())
    with pytest.raises(InputError, match=f"^{name} must be"):
        from_query({name: nested})
