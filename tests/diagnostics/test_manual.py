from pathlib import Path

import tcgui

PAGE = (Path(__file__).parents[2] / "docs/diagnostics.md").read_text(encoding="utf-8")


def test_every_doubt_about_a_cell_is_explained():
    doubts = [r for r in tcgui.Reason if r.status in (tcgui.Status.WEAK, tcgui.Status.UNDETERMINED)]
    assert [r.name for r in doubts if f"| `{r.name}` | {r.status.name.lower()} |" not in PAGE] == []
