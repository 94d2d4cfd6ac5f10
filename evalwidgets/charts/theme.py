"""The palette. A hue stands for the actual class, with errors in its pale form; models have hues of their own."""

# Each colour in the light theme, then in the dark one. Model hues start from Okabe and Ito's colour-blind-safe set,
# darkened or lightened until they are legible as text.
PALETTE: dict[str, tuple[str, str]] = {
    "paper": ("#ffffff", "#171b21"),
    "ink": ("#1d2530", "#e8ecf1"),
    "muted": ("#5c6775", "#9fabb9"),
    "faint": ("#98a2ae", "#6b7785"),
    "border": ("#d5dae0", "#39424e"),
    "grid": ("#e9ecf0", "#272e37"),
    "tint": ("#eef4fb", "#1e2a39"),
    "caution": ("#fdf4dc", "#372e16"),
    "danger": ("#c0262d", "#ff8f8f"),
    "positive": ("#c25100", "#f08a3c"),
    "positive-pale": ("#f5d3b8", "#5e3d24"),
    "negative": ("#556e88", "#93acc7"),
    "negative-pale": ("#d2dae3", "#374556"),
    "model-0": ("#006eae", "#56b4e9"),
    "model-1": ("#b0468a", "#e58fc3"),
    "model-2": ("#007f5f", "#3fcfa2"),
    "model-3": ("#946800", "#e9c04a"),
    "model-4": ("#6652c4", "#ab9dff"),
    "model-5": ("#8a4f38", "#d9a58f"),
    "model-6": ("#00798a", "#5fd3e2"),
    "model-7": ("#5f7414", "#b3cc5c"),
}
_MODEL_HUES = sum(name.startswith("model-") for name in PALETTE)


def model_color(index: int) -> str:
    """The palette key of the model at `index`."""
    return f"model-{index % _MODEL_HUES}"


def light(color: str) -> str:
    """The colour to print on paper."""
    return PALETTE[color][0]


def css_variables() -> str:
    """The palette as custom properties that follow the page's `color-scheme`."""
    return ".ew{" + "".join(f"--ew-{name}:light-dark({day},{night});" for name, (day, night) in PALETTE.items()) + "}"
