"""Each tune's instances, made once for all the trainings that have that tune."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from threading import Lock

from jazzhmm.corpora.gold import Gold
from jazzhmm.corpora.rewriting import Rewritten
from jazzhmm.models.crf.instances import Instance, Recipe, instance
from jazzhmm.models.crf.versions import versions

MAX_BYTES = 300_000_000  # of trellises, which is enough for about 300 tunes; the others are laid out in every pass

Groups = list[list[Instance]]


@dataclass
class _Slot:
    tune: Gold
    groups: Groups | None = None
    lock: Lock = field(default_factory=Lock)


class Stock:
    """Trainings on several threads may share one, and then share the work of filling it."""

    def __init__(self) -> None:
        self._slots: dict[tuple[int, Recipe, int | None], _Slot] = {}
        self._room = MAX_BYTES

    def groups(self, tunes: Sequence[Gold], recipe: Recipe, seed: int | None, check: Callable[[], object]) -> Groups:
        """The instances of each group of the tunes' versions. With no `seed`, tunes are not rewritten.

        `check` is called before each tune.
        """
        # Tunes go by identity, as two that compare equal may still differ in their sections.
        slots = [self._slots.setdefault((id(tune), recipe, seed), _Slot(tune)) for tune in tunes]
        for waits in (False, True):  # at first, pass over a tune that another thread is at
            for slot in slots:
                check()
                if slot.lock.acquire(blocking=waits):
                    try:
                        if slot.groups is None:
                            slot.groups = self._made(slot.tune, recipe, seed)
                    finally:
                        slot.lock.release()
        return [group for slot in slots for group in slot.groups or () if group]

    def _made(self, tune: Gold, recipe: Recipe, seed: int | None) -> Groups:
        groups = [[Rewritten.of(tune)]] if seed is None else versions(tune, seed)
        return [[self._kept(made) for version in group if (made := instance(version, recipe))] for group in groups]

    def _kept(self, made: Instance) -> Instance:
        self._room -= made.trellis.size if made.trellis else 0
        return made if self._room >= 0 else made._replace(trellis=None)
