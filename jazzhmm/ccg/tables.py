"""A grammar compiled to integer tables for CKY, so that its chart holds only numbers."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from jazzhmm.arrays import Truths
from jazzhmm.ccg.categories import Category, tonic
from jazzhmm.ccg.closure import Closure, Products
from jazzhmm.ccg.lexicon import Entry
from jazzhmm.ccg.normal_form import Case, Shapes, find_shapes
from jazzhmm.ccg.preferences import Settlement, settle
from jazzhmm.ccg.rules import Rule
from jazzhmm.ccg.syntax import Syntax
from jazzhmm.errors import GrammarError, located

# One way to combine two categories. `more` says whether the next row is another way for the same two.
PRODUCT = np.dtype([("rule", np.int16), ("case", np.int16), ("result", np.int16), ("more", np.bool_)], align=True)


class TableArrays(NamedTuple):
    """For C categories, R combinators with K cases between them, S shapes and L lexical categories."""

    lexical_category: NDArray[np.int32]  # (12, L) the number of each on each root
    kind: NDArray[np.int32]  # (C,)
    first_product: NDArray[np.int32]  # (C, C) the pair's first row of `products`, or 0 if it has none
    products: NDArray[np.void]  # rows of PRODUCT
    coordinates: Truths  # (R,)
    shape_after: NDArray[np.int16]  # (K, S, S) the result's shape, or -1 where the normal form forbids it
    useful: Truths  # (2, S) whether a shape can serve inside the tune, and at its end


@dataclass(frozen=True, eq=False)
class Tables:
    """`entries` has each lexical category's entry, and `tonics` the number of a tonic's category on each root."""

    entries: tuple[Entry, ...]
    rules: tuple[Rule, ...]
    categories: list[Category]
    tonics: list[int]
    arrays: TableArrays
    settlement: Settlement
    warnings: tuple[str, ...]


def compile_tables(syntax: Syntax, packaged: Syntax, weights: Mapping[str, float]) -> Tables:
    """`weights` are those of the combinators that have one."""
    entries, rules = tuple(syntax.entries.values()), tuple(syntax.combinators.values())
    categories, products = syntax.closure.categories, syntax.closure.distinct_products(weights)
    cases, first_product, rows = _product_table(syntax.closure, products)
    with located(syntax.source):
        settlement, shapes = _normal_form(settle(syntax, packaged, products), cases, rules)

    shape_after = np.full((len(cases), shapes.total, shapes.total), -1, dtype=np.int16)
    for combination, shape in shapes.after.items():
        shape_after[combination] = shape
    numbers = {category: number for number, category in enumerate(categories)}
    arrays = TableArrays(
        np.array([[numbers[category] for category in row] for row in syntax.lexical.categories], dtype=np.int32),
        np.array([category.kind for category in categories], dtype=np.int32),
        first_product,
        rows,
        np.array([rule.coordinates for rule in rules], dtype=bool),
        shape_after,
        np.array([[shape in part for shape in range(shapes.total)] for part in (shapes.inner, shapes.final)]),
    )
    owners = tuple(entries[owner] for owner in syntax.lexical.owners)
    tonics = [numbers[tonic(root)] for root in range(12)]
    return Tables(owners, rules, categories, tonics, arrays, settlement, tuple(_warnings(syntax.source, settlement)))


def _warnings(source: str, settlement: Settlement) -> Iterator[str]:
    """Where the normal form may leave several derivations of one reading."""
    for reason in dict.fromkeys(settlement.set_aside.values()):
        lines = ", ".join(str(preference.line) for preference, why in settlement.set_aside.items() if why == reason)
        yield f"{source}, line {lines}: this preference is set aside, {reason}"
    if settlement.ungoverned:
        names = ", ".join(settlement.ungoverned)
        yield f"{source}: the preferences do not cover {names}, so CKY's sums may count some readings more than once"


def _normal_form(settlement: Settlement, cases: list[Case], rules: tuple[Rule, ...]) -> tuple[Settlement, Shapes]:
    """If the adapted preferences need too many shapes, only the stated ones are followed."""
    try:
        return settlement, find_shapes(cases, {*settlement.stated, *settlement.adapted})
    except GrammarError:
        labels = {node.label for tree in settlement.adapted for node in tree.nodes()}
        ungoverned = [rule.name for rule in rules if rule.label in labels or rule.name in settlement.ungoverned]
        return settlement._replace(adapted=[], ungoverned=ungoverned), find_shapes(cases, {*settlement.stated})


def _product_table(
    closure: Closure, products: Mapping[str, Products]
) -> tuple[list[Case], NDArray[np.int32], NDArray[np.void]]:
    """The cases of the combinators, and the arrays `first_product` and `products`."""
    families, family_of = closure.families
    cube, size = (len(families),) * 3, len(closure.categories)

    cases: list[Case] = []
    pairs, rows = [np.array([-1])], [np.zeros(1, dtype=PRODUCT)]  # row 0 stands for no product
    for rule, (label, (left, right, result)) in enumerate(products.items()):
        codes = np.ravel_multi_index((family_of[left], family_of[right], family_of[result]), cube)
        occurs = np.bincount(codes) > 0
        own = np.zeros(len(result), dtype=PRODUCT)
        own["rule"], own["case"], own["result"] = rule, len(cases) + (np.cumsum(occurs) - 1)[codes], result
        for numbers in zip(*np.unravel_index(np.flatnonzero(occurs), cube), strict=True):
            cases.append(Case(label, *(families[number] for number in numbers)))
        pairs.append(left * size + right)
        rows.append(own)

    order = np.argsort(np.concatenate(pairs), kind="stable")
    pair, table = np.concatenate(pairs)[order], np.concatenate(rows)[order]
    table["more"][:-1] = pair[1:] == pair[:-1]
    starts = np.flatnonzero(~table["more"][:-1]) + 1
    first_product = np.zeros(size * size, dtype=np.int32)
    first_product[pair[starts]] = starts
    return cases, first_product.reshape(size, size), table
