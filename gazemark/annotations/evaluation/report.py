"""Scores as figures and as a plain table."""

from collections.abc import Mapping, Sequence

from gazemark.annotations.evaluation.scoring import Score

Figure = str | int | float | None


def figures(score: Score) -> dict[str, Figure]:
    counts = {"lesions": score.lesions, "labels": score.labels, "right": len(score.right), "unplaced": score.unplaced}
    shares = {"recall": score.recall, "precision": score.precision, "auc": score.auc}
    return {**counts, **{name: None if share is None else round(share, 4) for name, share in shares.items()}}


def table(rows: Sequence[Mapping[str, Figure]]) -> str:
    """The first column is text, and the rest are figures."""
    lines = [list(rows[0]), *([_text(name, figure) for name, figure in row.items()] for row in rows)]
    first, *widths = (max(map(len, column)) for column in zip(*lines, strict=True))
    return "\n".join("  ".join([name.ljust(first), *map(str.rjust, cells, widths)]) for name, *cells in lines)


def _text(name: str, figure: Figure) -> str:
    if isinstance(figure, float):
        return f"{figure:.2f}" if name == "auc" else f"{figure:.1%}"
    return "-" if figure is None else str(figure)
