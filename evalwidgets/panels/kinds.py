"""Each chart or table on its own, by the name that `plot` knows it by."""

from collections.abc import Callable, Sequence

from evalwidgets.charts.curves import Series, roc_chart
from evalwidgets.charts.distributions import distribution_chart
from evalwidgets.panels.blocks import Block, Matrix, Metrics, Plot, Query, Row, Stack
from evalwidgets.panels.comparison import comparison_view
from evalwidgets.panels.scene import Scene
from evalwidgets.panels.subject import Model

Builder = Callable[[Scene, Sequence[Model], tuple[str, ...]], Block]


def _series(models: Sequence[Model]) -> list[Series]:
    return [model.series for model in models]


def _side_by_side(models: Sequence[Model], block: Callable[[Model], Block], width: int) -> Block:
    if len(models) == 1:
        return block(models[0])
    return Row(tuple(Stack((block(model),), model.name) for model in models), (width,) * len(models))


def _pair(scene: Scene) -> tuple[Model, Model]:
    a, b = (scene.subject.find(name) for name in scene.subject.comparison.names[:2])
    return a, b


KINDS: dict[str, Builder] = {
    "roc": lambda scene, models, keys: Plot(roc_chart(_series(models))),
    "distributions": lambda scene, models, keys: _side_by_side(
        models, lambda m: Plot(distribution_chart(m.series)), 380
    ),
    "matrix": lambda scene, models, keys: _side_by_side(models, lambda m: Matrix(m.index), 340),
    "metrics": lambda scene, models, keys: _side_by_side(models, lambda m: Metrics(m.index, keys), 400),
    "differences": lambda scene, models, keys: Query("paired", tuple(m.index for m in _pair(scene)), keys=keys),
    "comparison": lambda scene, models, keys: comparison_view(scene, *_pair(scene), keys),
}
