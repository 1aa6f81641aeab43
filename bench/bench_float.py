"""How near exported fits come to the best, in float, on the public data sets."""

import os
import sys
from pathlib import Path

from harness import RAVINE, report

sys.path.append(str(Path(__file__).resolve().parent.parent / "tests/cli"))
from firmware import real_data  # noqa: E402


def run(folder):
    if "RAVINE_REFERENCE_DATA" not in os.environ:
        print("skipped: needs RAVINE_REFERENCE_DATA")
        return
    reference = Path(os.environ["RAVINE_REFERENCE_DATA"]).resolve()
    paths = sorted((reference / "rdatasets").glob("*.csv"))
    for loss in "squared", "huber":
        found = [real_data.table_excess(RAVINE, folder, path, loss) for path in paths]
        accepted = [excess for excess in found if excess is not None]
        figure = f"{len(accepted)} of {len(paths)} accepted; worst {max(accepted):.1e}"
        met = len(accepted) >= 0.95 * len(paths) and max(accepted) < 1e-4
        report(f"Rdatasets, {loss}", figure, "95%, 1e-4", met)
    for model, loss in real_data.SENSOR_FITS:
        found = real_data.sample_excesses(RAVINE, folder, reference, model, loss, 300)
        worst, agreed = max(excess for _, excess in found), sum(agrees for agrees, _ in found)
        figure = f"worst {worst:.1e}; {agreed} verdicts as ravine's"
        work = f"300 sensor samples, {model[:9]}..., {loss}"
        report(work, figure, "1e-4, all", worst < 1e-4 and agreed == 300)
