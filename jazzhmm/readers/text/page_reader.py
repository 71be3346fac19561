"""From a page of sorted lines to the bars of a chart."""

from collections.abc import Sequence

from jazzhmm.errors import ChartError, NotAChartError, Span, SymbolError, quoted
from jazzhmm.readers.builder import ChartBuilder
from jazzhmm.readers.heading import declare, declare_from_prose, headers, hinted_key, key_of
from jazzhmm.readers.note_names import NUMBERS, NUMERALS
from jazzhmm.readers.text.habits import find_habits
from jazzhmm.readers.text.items import Item, flattened
from jazzhmm.readers.text.layout import Layout
from jazzhmm.readers.text.lines import Kind, Line, names_a_section
from jazzhmm.readers.text.page import Page
from jazzhmm.readers.text.prose import warning_for
from jazzhmm.readers.text.references import form_in
from jazzhmm.readers.text.remarks import is_for_each, with_remarks
from jazzhmm.readers.text.rows import Rows
from jazzhmm.readers.text.syntax import parse_row

CHORDS_PER_SLIP = 6  # in a chart with fewer, a word that is no chord is an error and not a warning
_LONGEST_PART = 12  # bars. Under a stated form, a longer section may have its repeat written out already.


def read_page(page: Page, builder: ChartBuilder) -> None:
    prose = sum(line.kind == Kind.PROSE for line in page.lines)
    is_a_stray_word = prose > 1 and len(page.rows) == 1 and page.rows[0].text.strip() in ("A", "E")
    if prose and (not page.rows or is_a_stray_word):
        raise NotAChartError("not a chord chart: it has no rows of chords such as Dm7 G7 | Cmaj7")
    reader = PageReader(page, builder)
    for line in page.lines:
        reader.read(line)
    reader.finish()


class PageReader:
    """Reads a page a line at a time. `marked` has any chords that the chart has besides those of the page's rows."""

    def __init__(self, page: Page, builder: ChartBuilder, marked: Sequence[tuple[Line, Item]] = ()) -> None:
        self._page, self._builder = page, builder
        sounds = [*((row, item) for row in page.rows for item in _sounds(row)), *marked]
        chords: dict[str, Span] = {}
        for line, item in sounds:
            if item.kind == "chord" and item.text not in chords:
                chords[item.text] = line.span(item)
        slips = sum(item.kind == "slip" for _, item in sounds)
        self.habits = find_habits(chords, page.system, builder)
        self.rows = Rows(builder, self.habits, tolerant=len(sounds) - slips >= CHORDS_PER_SLIP * max(slips, 1))
        self._layout = Layout(page, builder)
        self._above: Line | None = None
        self._form: tuple[list[str], Line] | None = None  # one that is stated, and not yet played

    def read(self, line: Line) -> None:
        try:
            if line.kind in (Kind.ROW, Kind.SIGNS):
                self._row(line)
            elif line.kind in (Kind.HEADER, Kind.KEY):
                self._header(line)
            elif line.kind == Kind.FORM:
                self._play_form(line)
            else:
                self._pass_over(line)
        except ChartError as error:
            raise self.placed(error, line) from None
        self._above = line

    def placed(self, error: ChartError, line: Line) -> ChartError:
        """The error, with its line, column and bar, and any advice."""
        span, lines, message = error.span or line.span(), self._page.lines, error.message
        if isinstance(error, SymbolError):
            if len(lines) > 1 and line is lines[0] and not line.barred:
                message += '; if this line is a title, start it with "Title:"'
            elif not error.suggests:
                message += " (chords look like Dm7, G7b9 or Bb6/F)"
        bar = "" if line.kind == Kind.HEADER else f"bar {len(self._builder.bars) + 1}"
        return ChartError(message).marking(span).at(str(span), bar)

    def finish(self) -> None:
        self.rows.finish()
        if self._form and not any(bar.closes or bar.jump for bar in self._builder.bars):
            self._follow_form(*self._form)

    def _follow_form(self, letters: list[str], line: Line) -> None:
        """A stated form is played if it has more sections than are written, and it is plain how they fit it."""
        lengths = self.rows.sections.lengths_if_all_in(letters)  # which leaves out any introduction
        if not 1 < len(lengths or self.rows.sections.written) < len(letters):
            return
        if lengths and max(lengths) <= _LONGEST_PART:
            self._play(line, [Item("label", letter, 0, 0) for letter in letters])
            self.rows.finish()
        else:
            form = " ".join(letters)
            message = f"the sections are read as written; to play {form}, put only that on a line after them"
            self._builder.warn(message, line.span())

    def _row(self, line: Line) -> None:
        if line.label.lower() == "key":
            self._builder.warn("all of this line is read as chords; give the key a line of its own", line.span())
        if line.label and not self._builder.bars:
            self._take_key(line.label)
        elif line.label and self._page.system in (NUMERALS, NUMBERS):
            self.habits.key = hinted_key(line.label) or self.habits.key
        if line.kind == Kind.SIGNS and self._take_length(line):
            return
        if line.kind == Kind.ROW and self._above and self._builder.bars:
            self._check_is_one_tune(self._above, line)
        self.rows.add(line, self._layout.plain(line))

    def _check_is_one_tune(self, above: Line, row: Line) -> None:
        if above.kind == Kind.ROW and _has_a_title(above) and _has_a_title(row):
            message = f'{quoted(row.label)} is read as a section; if it starts another tune, begin it with "Title:"'
            self._builder.warn(message, row.span(row.items[0]))
        elif row.quoted != self._page.rows[0].quoted and (above.kind != Kind.ROW or above.quoted != row.quoted):
            self._builder.warn("the quoted rows and the others are read as one tune", row.span())

    def _header(self, line: Line) -> None:
        for name, value in [("key", line.text.strip())] if line.kind == Kind.KEY else headers(line.text.strip()):
            declare(self._builder, name, value, line.span())
            if name == "key" and self._builder.key and self._page.system in (NUMERALS, NUMBERS):
                self.habits.key = key_of(value)
            elif name == "form" and (letters := form_in(value)):
                self._form = letters, line
            elif name in ("prose", "title"):
                self._take_key(value, is_title=name == "title")
            elif name == "note" or (name == "tempo" and len(line.chords) > 1):
                self._pass_over(line)

    def _play_form(self, line: Line) -> None:
        """Above the sections it is kept until they have been read. After them it plays them."""
        labels = [item.text for item in line.items]
        self._form = None if self._builder.bars else (labels, line)
        if self._builder.bars:
            self._play(line, line.items)

    def _play(self, line: Line, labels: Sequence[Item]) -> None:
        self.rows.finish()
        self.rows.sections.forget_if_all_in([label.text for label in labels])
        self.rows.add(line, labels)

    def _pass_over(self, line: Line) -> None:
        if line.kind == Kind.PROSE and not self._builder.bars:
            self._take_key(line.text, is_title=line.text.split() == self._builder.title.split())
        if not self._take_length(line) and (message := warning_for(line, self._page, self._above)):
            self._builder.warn(message, line.span())

    def _take_key(self, text: str, is_title: bool = False) -> None:
        declare_from_prose(self._builder, text, is_title)
        self.habits.key = self._builder.key or self.habits.key or hinted_key(text)

    def _take_length(self, line: Line) -> bool:
        """`Two bars each` above a list of chords holds for them all."""
        if self._builder.bars or self._page.barred or line.kind == Kind.COMMENT:
            return False
        each = next(filter(is_for_each, parse_row(line.text.replace("(", " "))), None)
        self._layout.each = each or self._layout.each
        return bool(each)


def _has_a_title(row: Line) -> bool:
    """Whether its label is more like a tune's name than a section's."""
    is_a_name = len(row.label) > 4 and row.label[0].isupper() and not any(map(str.isdigit, row.label))
    return is_a_name and not names_a_section(row.label)


def _sounds(row: Line) -> list[Item]:
    items = flattened([item for item in with_remarks(row.items, row.text) if item.kind != "remark"])
    return [item for item in items if item.kind in ("chord", "slip", "simile")]
