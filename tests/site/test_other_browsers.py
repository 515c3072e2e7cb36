import io

import numpy as np
import pytest

from descentlab import Experiment, Run
from descentlab.sharing.downloads import history_csv
from tests.driver import PLAYER
from tests.engines import firefox, webkit

TOUR = f"""
  const player = await until(() => find('{PLAYER}[data-epoch]'));
  const recorded = player.dataset.run;
  const speed = find('[aria-label="Speed"]');
  speed.value = "max";
  speed.dispatchEvent(new Event("change"));
  await press("New starting weights");
  await until(() => player.dataset.run !== recorded && find(".dl-chart .main-svg"));

  let saved;
  URL.createObjectURL = (blob) => ((saved = blob), "#");
  HTMLAnchorElement.prototype.click = () => {{}};
  await press("Save");
  await press("History");
  await until(() => saved);
  find("dialog[open]").close();

  find('[data-key="site-page"] [value="lessons"]').click();
  await until(() => find(".dl-lesson") && location.search.includes("lesson="));
  await until(() => navigator.serviceWorker.controller);
  find('[data-key="site-page"] [value="compare"]').click();
  await until(() => find('[data-race="true"] canvas[aria-label]'));
  return saved.text();
"""


@pytest.mark.parametrize("engine", [firefox, webkit])
def test_the_site_plays_trains_as_python_does_and_keeps_itself(engine, host, tmp_path):
    with engine(tmp_path) as run:
        saved = run(host.site, TOUR)
    native = Run(Experiment(seed=Experiment().seed + 1))
    native.finish()
    theirs, ours = (
        np.genfromtxt(io.StringIO(text), delimiter=",", skip_header=1)
        for text in (saved, history_csv(native))
    )
    np.testing.assert_allclose(theirs, ours, rtol=1e-9)
