"""Time the dashboard in a real JupyterLab at 10⁶ rows: `PYTHONPATH=tests python benchmarks/responsiveness.py`."""

import statistics
from collections.abc import Callable
from pathlib import Path

from browser.lab import Notebook, open_lab

SET_UP = f"""
import sys
sys.path.insert(0, {str(Path(__file__).parent.resolve())!r})
import ipywidgets, matplotlib.pyplot as plt, time
import evalwidgets as ew
from sklearn import metrics
from speed import MILLION, least_times, rows, seven_calls
truth, scores, _ = rows(MILLION)
"""
INTERACT = """
fpr, tpr, _ = metrics.roc_curve(truth, scores)
@ipywidgets.interact(threshold=(0.0, 1.0, 0.01))
def draw(threshold=0.1):
    (tn, fp), (fn, tp) = metrics.confusion_matrix(truth, scores >= threshold)
    plt.plot(fpr, tpr)
    plt.plot(fp / (fp + tn), tp / (tp + fn), "o")
    plt.show()
"""
# A task queued from an animation frame runs once that frame has been laid out and painted.
DRAG = """async (svg) => {
  const { x, y, width, height } = svg.getBoundingClientRect();
  const times = [];
  for (let step = 0; step < 120; step++) {
    // Chromium delivers pointer moves at the start of a frame, so this is what each one has to fit into.
    await new Promise(requestAnimationFrame);
    const start = performance.now();
    const at = { clientX: x + width * (0.2 + step / 200), clientY: y + height * (0.5 - step / 300) };
    svg.dispatchEvent(new PointerEvent("pointermove", at));
    await new Promise((done) => setTimeout(done));
    times.push(performance.now() - start);
  }
  return times;
}"""
WATCH = """([selector]) => {
  const painted = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  const [before, start] = [new Set(document.querySelectorAll(selector)), performance.now()];
  window.appeared = (async () => {
    const fresh = (each) => !before.has(each) && each.complete !== false;
    while (![...document.querySelectorAll(selector)].some(fresh)) await painted();
    await painted();
    return performance.now() - start;
  })();
}"""


def until_painted(notebook: Notebook, selector: str, act: Callable[[], object]) -> float:
    """The milliseconds from an action until a new element of a kind is on screen."""
    notebook.page.evaluate(WATCH, [selector])
    act()
    return notebook.page.evaluate("window.appeared")


def main() -> None:
    """Print both lines of the table."""
    with open_lab(width=1200, height=1400) as notebook:
        notebook.run(SET_UP)
        call = "ew.explore(truth, scores)"
        calls = [until_painted(notebook, ".ew-chart", lambda: notebook.start(call)) for _ in range(6)]
        seven = 1000 * notebook.value("least_times(lambda: seven_calls(truth, scores), runs=3)[0]")

        chart = notebook.run(call).get_by_role("group", name="ROC curve")
        marker = chart.get_by_role("slider")
        marker.hover()
        before = marker.get_attribute("aria-valuenow")
        notebook.page.mouse.down()
        moves = chart.evaluate(DRAG)
        assert marker.get_attribute("aria-valuenow") != before
        notebook.page.mouse.up()

        slider = notebook.run(INTERACT).get_by_role("slider")
        notebook.page.wait_for_timeout(2000)
        slider.focus()
        steps = [
            until_painted(notebook, ".jp-OutputArea img", lambda: notebook.page.keyboard.press("ArrowRight"))
            for _ in range(9)
        ]

    for job, peer, ours, theirs in (
        (
            "Input to paint in a drag, whole dashboard",
            "`interact` with matplotlib",
            statistics.median(moves),
            statistics.median(steps),
        ),
        (
            "Call to first paint of `explore`, PNG included",
            "seven scikit-learn calls",
            statistics.median(calls[1:]),
            seven,
        ),
    ):
        print(f"| {job}, 10⁶ rows | {peer} | {ours:,.0f} ms | {theirs:,.0f} ms | {theirs / ours:.1f}× |")
    print(f"The slowest twentieth of the moves took {statistics.quantiles(moves, n=20)[-1]:.0f} ms or more.")
    print(f"A kernel's first call, which also imports the widgets, took {calls[0]:,.0f} ms.")


if __name__ == "__main__":
    main()
