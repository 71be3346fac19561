"""What a report says of one grammar's evaluation."""

from collections.abc import Iterator
from typing import Any

from jazzhmm.corpora.gold import EFFECTS
from jazzhmm.errors import counted
from jazzhmm.evaluation import published
from jazzhmm.evaluation.blocks import CONFUSIONS, TEST_HEADER, Block, Heading, Plot, Table, tested
from jazzhmm.evaluation.calibration import SURE
from jazzhmm.evaluation.changes import change_blocks
from jazzhmm.evaluation.comparison import PARSED


def blocks(summary: dict[str, Any], shown: int | None = None) -> Iterator[Block]:
    """`shown` limits each list of changed tunes."""
    systems = summary["systems"]
    method = f"{summary['folds']}-fold cross-validation of tonal-space paths, in per cent"
    if summary["split"]:
        method += f", on shuffled split {summary['split']}"
    if summary["extra_tunes"]:
        method += f", training on {summary['extra_tunes']} more tunes"
    yield [
        f"Corpus: {summary['corpus']}, {summary['tunes']} tunes and {summary['chords']:,} chords",
        f"Grammar: {summary['grammar']}",
        method,
    ]
    yield _scores(summary)
    yield [*_remarks(summary), _standing(summary)]
    figures = {name: (system["f"], system["f_interval"]) for name, system in systems.items()}
    yield Plot("Each system's F, with its 95% interval", "interval_figure", (figures, "tonal-space F"))
    for name, system in systems.items():
        if system["calibration"]:
            yield Plot(
                f"How far the confidences of {name} are borne out", "calibration_figure", (system["calibration"],)
            )
    if differences := summary["system_differences"]:
        yield Heading("Differences between systems")
        rows = [[f"F({each['system']}) - F({each['against']})", *tested(each["f"])] for each in differences]
        yield Table([["systems", "difference", *TEST_HEADER], *rows], range(1, 4))
        if "grammarless" in systems:
            yield ["A difference from the grammarless model is what the grammar adds, with that way of scoring it."]
    yield from _departures(summary["departures"])
    yield from change_blocks(summary, shown) if summary["against"] else _confusions(systems)


def _scores(summary: dict[str, Any]) -> Table:
    header = ["system", "P", "R", "F", "95% interval", "dependency F", "tags", "coverage"]
    noted = ["2011 P", "2011 R", "2011 F"] if summary["reference"] else []
    rows = [header + noted]
    for name, system in summary["systems"].items():
        earlier = [f"{figure:.1f}" for figure in system.get("published", {}).values()]
        rows.append(
            [
                name,
                *(f"{system[figure]:.2f}" for figure in ("precision", "recall", "f")),
                "{:.1f}-{:.1f}".format(*system["f_interval"]),
                *("-" if name == "grammarless" else f"{system[figure]:.2f}" for figure in PARSED),
                f"{system['coverage']:.1f}",
                *(earlier or ["-"] * len(noted)),
            ]
        )
    return Table(rows, range(1, len(rows[0])))


def _departures(departures: list[dict[str, Any]]) -> Iterator[Block]:
    if departures:
        yield Heading("Annotations that the edit affects")
    for effect, wording in EFFECTS.items():
        if details := [f"  {each['detail']}" for each in departures if each["effect"] == effect]:
            yield [f"The annotation of {counted(len(details), 'tune')} {wording}:", *details]


def _confusions(systems: dict[str, Any]) -> Iterator[Block]:
    if name := next((name for name, system in systems.items() if system["confusions"]), None):
        yield Heading(f"Commonest confusions of {name}")
        rows = [[each["gold"], each["found"], str(each["count"])] for each in systems[name]["confusions"][:CONFUSIONS]]
        yield Table([["annotated", "taken for", "chords"], *rows], [2])


def _remarks(summary: dict[str, Any]) -> Iterator[str]:
    if summary["reference"] and summary["extra_tunes"]:
        yield "Extra tunes whose labellers had read this corpus, as the bundled ones' had, make this no held-out score."
    if tagger := summary["supertagger"]:
        yield f"The supertagger alone gives {tagger['tag_accuracy']:.2f}% of chords their entry."
    for name, system in summary["systems"].items():
        if (found := system["calibration"]) and found["sure_share"]:
            yield (
                f"{name} gives {found['sure_share']:.1%} of chords a confidence of {SURE} or more, and"
                f" {found['sure_accuracy']:.1%} of those are right. Its calibration error is {found['error']:.3f}."
            )


def _standing(summary: dict[str, Any]) -> str:
    if summary["reference"]:
        return (
            "The 2011 columns are Granroth-Wilding's note. His thesis reached"
            f" F {published.RECORD.f} and dependency F {published.RECORD_DEPENDENCY_F},"
            f" and F {published.THESIS_GRAMMARLESS.f} with no grammar."
        )
    labelled = "The bundled corpus is model-labelled. " if summary["corpus"] == "bundled" else ""
    return f"{labelled}These are not the reference scores: for those, use --corpus reference."
