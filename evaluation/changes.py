"""What a report says of the change from one grammar to another."""

from collections.abc import Iterator
from typing import Any

from jazzhmm.errors import counted
from jazzhmm.evaluation.blocks import CONFUSIONS, LABELS, TEST_HEADER, Block, Heading, Plot, Table, tested
from jazzhmm.evaluation.limits import SIGNIFICANT

_CHORDS = 4  # of each tune, where lists are cut short


def change_blocks(summary: dict[str, Any], shown: int | None) -> Iterator[Block]:
    against = summary["against"]
    reported: dict[str, Any] = {}
    for name, system in against["systems"].items():
        yield Heading(f"{name}: {summary['grammar']} against {against['grammar']}")
        if not (system["better"] or system["worse"] or system["level"]):
            yield ["No analysis changed.", *_limits(system)]
        elif twin := next((other for other, figures in reported.items() if figures == system), None):
            yield [f"The same as {twin}."]
        else:
            after = [tune["f"] for tune in summary["systems"][name]["tunes"]]
            yield from _metrics(system)
            yield Plot("Each tune's F. Those above the line got better.", "tunes_figure", (system["f_before"], after))
            yield from _tunes(system, shown)
            yield from _confusions(system["confusions"])
        reported[name] = system


def _metrics(system: dict[str, Any]) -> Iterator[Block]:
    changes = {label: system[metric] for metric, label in LABELS.items()}
    if system["f_without_added"]:
        changes["F, where both derive"] = system["f_without_added"]
    rows = [[label, f"{c['before']:.2f}", f"{c['after']:.2f}", *tested(c)] for label, c in changes.items()]
    yield Table([["metric", "before", "after", "change", *TEST_HEADER], *rows], range(1, 6))
    tunes = f"{counted(len(system['better']), 'tune')} got better and {len(system['worse'])} worse"
    if system["level"]:
        tunes += f", and {len(system['level'])} changed but scored the same"
    yield [
        f"F shows {_verdict(system['f'])}, and dependency F {_verdict(system['dependency_f'])}"
        f" (paired test, at the {SIGNIFICANT:.0%} level).",
        f"{tunes}.",
        *_limits(system),
    ]
    figures = {label: (change["change"], change["interval"]) for label, change in changes.items()}
    yield Plot("The change in each metric, with its 95% interval", "interval_figure", (figures, "change", True))


def _limits(system: dict[str, Any]) -> list[str]:
    """Those of the first release's evaluations were not recorded."""
    return [f"Limit: {limit}." for limit in system.get("limits", ())]


def _verdict(change: dict[str, Any]) -> str:
    if change["p"] >= SIGNIFICANT:
        return "no significant change"
    return f"a significant {'gain' if change['change'] > 0 else 'loss'}"


def _tunes(system: dict[str, Any], shown: int | None) -> Iterator[Block]:
    for direction in ("better", "worse"):
        tunes = system[direction]
        rows = [[direction, "F", "bar", "chord", "annotated", "before", "after"]]
        for tune in tunes[:shown]:
            chords = [_chord(chord) for chord in tune["chords"]] or [["", "", "", "", "another path"]]
            if shown and len(chords) > _CHORDS + 1:
                chords[_CHORDS:] = [["", f"{len(chords) - _CHORDS} more", "", "", ""]]
            first = [tune["title"], f"{tune['before']['f']:.1f} to {tune['after']['f']:.1f}"]
            rows.append([*first, *chords[0]])
            rows += [["", "", *chord] for chord in chords[1:]]
        if tunes:
            yield Table(rows, (1, 2))
        if shown and len(tunes) > shown:
            yield [f"{len(tunes) - shown} more got {direction}: --format html or json lists them all."]


def _chord(chord: dict[str, Any]) -> list[str]:
    """Where a chord keeps its entry, what changed is the chord that it resolves to, counted from 1."""
    sides = chord["before"], chord["after"]
    cells = [side["entry"] or side["function"] or "-" for side in sides]
    if cells[0] == cells[1]:
        targets = (side["resolves_to"] for side in sides)
        cells = [cells[0] + ("" if target is None else f" to chord {target + 1}") for target in targets]
    return [str(chord["bar"]), chord["symbol"], chord["gold"], *cells]


def _confusions(confusions: list[dict[str, Any]]) -> Iterator[Block]:
    """The commonest, and those that changed most."""
    moved = sorted(confusions, key=lambda each: -abs(each["after"] - each["before"]))[: CONFUSIONS // 2]
    chosen = [each for number, each in enumerate(confusions) if number < CONFUSIONS or each in moved]
    if rows := [[each["gold"], each["found"], str(each["before"]), str(each["after"])] for each in chosen]:
        yield Table([["annotated", "taken for", "chords before", "after"], *rows], (2, 3))
