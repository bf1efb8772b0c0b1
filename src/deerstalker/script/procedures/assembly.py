"""Puts a procedure's blocks together as Python: for each place, one function that plays on to the next.

def make(keep, bonus):
    def ask3(state): return roll(d20)
    def go3(state, answer): ...; return (4, face)
    keep([(ask3, go3, questions), ...])
    ...; return (3,)
"""

from __future__ import annotations

from fractions import Fraction
from typing import Any

from deerstalker.script.procedures.blocks import Block, Jump, Place
from deerstalker.script.procedures.cutter import Cutter
from deerstalker.script.procedures.facts import Facts
from deerstalker.script.procedures.uses import gives_a_list
from deerstalker.script.syntax.kinds import ANY, DECK, INT, LIST, RANGE, SIMPLE, TUPLE, WORD, shape
from deerstalker.script.syntax.scopes import parameters
from deerstalker.script.syntax.terms import spelt

_DEEPEST = 40  # the most indentation at which a block is written in place


class Assembly:
    """`kinds` are those of the arguments and outer values. If `bold`, the variables have kinds too."""

    def __init__(self, numbers: dict[Fraction, str], facts: Facts, kinds: dict[Any, int], bold: bool) -> None:
        kinds = dict(kinds)
        while (cutter := Cutter(numbers, facts, kinds, bold)).stale or not self._settle(cutter):
            pass
        self.facts, self._cutter, self.places, self.guessed = facts, cutter, cutter.places, cutter.guessed
        self.reads_early = bool(cutter.readings)
        self._called: list[Block] = []
        self.entry_steps = self._steps(cutter.entry)
        self.lines = self._written()

    def _settle(self, cutter: Cutter) -> bool:
        """Find where play must stop, and what is live. False if some segment is not worth playing apart."""
        self._blocks = _reachable(cutter.entry)
        for place in cutter.places:
            if place.verb == "while":
                place.stops = place in _reachable(place.onward, stopping=True)
        _find_what_is_live(self._blocks)
        function = cutter.function
        self._unset = cutter.entry.live - {*map(spelt, [*parameters(function), *function.boxed])}
        segments = [place for place in cutter.places if place.end and place in self._blocks]
        useless = [place.node for place in segments if not place.sums and place.live <= place.inside.live]
        useless += [place.node for place in segments if place.sums & self._unset]  # nothing to add to
        useless += [
            place.node
            for place in segments
            if place.is_in_any_order and not place.inside.live | place.end.live <= place.sums
        ]
        cutter.facts.together.update(useless)
        return not useless

    def _steps(self, block: Block) -> int:
        steps = sum([part.steps for part in _reachable(block, stopping=True) if not part.stops])
        return steps // 2 if self._cutter.typed else steps

    def _written(self) -> list[str]:
        function, parts = self.facts.function, []
        lines: list[str] = []
        for place in self.places:
            is_used = place.stops and place in self._blocks
            write = self._segment if place.end else self._place
            parts.append(write(place, lines) if is_used and place.verb != "end" else "None")
            if place.enter and place.enter.is_one_segment and is_used:
                self._find_the_sum(place.enter, place)
        body = [f" {name} = $UNSET" for name in sorted(self._unset)]
        given = [*map(spelt, parameters(function))]
        body += [
            f" {(box := spelt(name))} = [{box if box in given else '$UNSET'}]"
            for name in sorted(function.boxed)
        ]
        self._write(self._cutter.entry, " ", body, self._unset)
        for block in self._called:
            lines.append(f" def $block{self._blocks[block]}({', '.join(sorted(block.live))}):")
            self._write(block, "  ", lines, block.live & self._unset)
        cells = [scope.tag + spelt(name) for name, scope in function.outer.items() if scope.parent]
        return [
            *[f"{name} = ({text})" for name, text in self._cutter.literals.items()],
            f"def $make({', '.join(['$keep', *given, *cells])}):",
            *[f" if {name} is $UNSET: del {name}" for name in cells],
            *lines,
            f" $keep([None, None, None, {', '.join(parts)}])",
            *body,
        ]

    def _find_the_sum(self, enter: Place, turn: Place) -> None:
        body = self.places[self.places.index(enter) + 1]
        if body.end and len(added := body.end.live) == 1 and added <= body.sums and body.inside.live <= added:
            enter.adds_to = 1 + sorted(turn.live).index(*added)

    def _segment(self, place: Place, lines: list[str]) -> str:
        """A segment is asked for what it reads, opens with that, and goes on with its changes."""
        number, end, onward, names = place.number, place.end, place.onward, sorted(place.live)
        read = place.reads = place.inside.live - place.sums
        ask = "".join([f"$s[{1 + names.index(name)}], " for name in sorted(read)])
        lines += [f" def $open{number}($s):", *self._thawing(place, read)]
        lines += [f"  {name} = 0" for name in sorted(place.sums)]
        self._write(place.inside, "  ", lines, read & self._unset)
        place.steps += self._steps(onward)
        lines += [
            f" def $go{number}($s, $v):",
            *self._thawing(place, onward.live - end.live | end.live & place.sums),
        ]
        for at, name in enumerate(sorted(end.live), 1):
            lines.append(
                f"  {name} += $v[{at}]"
                if name in place.sums
                else f"  {name} = {self._thawed(name, f'$v[{at}]')}"
            )
        self._write(onward, "  ", lines, onward.live & self._unset)
        return f"(lambda $s: ({ask}), $go{number}, $open{number})"

    def _place(self, place: Place, lines: list[str]) -> str:
        number, onward, tame = place.number, place.onward, self.facts.tame
        place.steps += self._steps(onward)
        place.is_last_draw = place.verb == "draw" and (
            not place.subject or (tame and place.subject not in onward.live)
        )
        if place.reads:
            lines += [f" def $ask{number}($s):", *self._thawing(place, place.reads)]
            lines += [f"  if {name} is $UNSET: del {name}" for name in sorted(place.reads & self._unset)]
            lines.append(f"  return ({place.ask})")
        needed = onward.live - {place.name, *place.readings}
        if place.subject and not place.is_last_draw:
            needed = needed - {place.subject} if tame else needed | place.reads
        is_direct = (
            place.verb in ("roll", "choose", "throw")
            and not (place.subject or place.readings)
            and place.name not in place.live
            and (place.is_tallied or not gives_a_list(place.node))
        )
        lines += [
            f" def $go{number}($s, {place.name if is_direct else '$v'}):",
            *self._thawing(place, needed),
        ]
        if place.readings:
            lines.append(f"  {', '.join(place.readings)}, = $v")
        elif place.name and not is_direct:
            lines += ["  " + line for line in self._answering(place)]
        self._write(onward, "  ", lines, needed & self._unset)
        ask = f"$ask{number}" if place.reads else f"lambda $s: {place.ask}" if place.ask else "None"
        questions = place.questions[place.verb == "draw" and not place.is_last_draw]
        more = (
            place.questions[0]
            if place.is_tallied and place.verb == "draw" and not place.is_last_draw
            else None
        )
        if place.settled:
            lines += [f" def $narrow{number}($s):", *self._thawing(place, {*place.settled})]
            lines.append(f"  return {place.narrowed}")
            more = f"$narrow{number}"
        if place.readings:
            lines += [f" def $read{number}($v):", *["  " + line for line in self._answering(place)]]
            place.has_plain_readings = all(_is_hashed(self._kind(name)) for name in place.readings)
            self._write(place.reading, "  ", lines, set())
            lines.append(f"  return {', '.join(place.readings)},")
            return f"({ask}, $go{number}, {questions}, {more}, $read{number})"
        return f"({ask}, $go{number}, {questions}{f', {more}' if more else ''})"

    def _answering(self, place: Place) -> list[str]:
        answer, lines = "$v", []
        is_listed = gives_a_list(place.node) and not place.is_tallied
        if place.verb == "draw":
            answer = "$v[0]"
            if not place.is_last_draw:
                deck = place.subject
                lines = [f"{deck} = $Deck($v[1])" if self.facts.tame else f"$leave({deck}, $v[1])"]
        elif place.subject:  # an option may be one of the state's own lists
            answer = f"$listed({place.subject})[$v]"
        return [
            *lines,
            f"{place.name} = {f'[*{answer}]' if is_listed else answer}",
        ]

    def _write(self, block: Block, indent: str, lines: list[str], unset: set[str]) -> None:
        """`unset` are the variables that may hold UNSET, and must be made to have no value at all."""
        lines += [f"{indent}if {name} is $UNSET: del {name}" for name in sorted(unset)]
        for line in block.lines:
            if type(line) is Jump:
                self._jump(line, indent + line.indent, lines)
            elif line.lstrip(" ")[0] == "#":  # a statement that begins with its place in the script
                mark, rest = line.split("\n", 1)
                lines.append(f"{mark}\n{indent}{rest}")
            else:
                lines.append(indent + line)

    def _jump(self, jump: Jump, indent: str, lines: list[str]) -> None:
        to = jump.to
        is_small = len(to.lines) == 1 and type(to.lines[0]) is Jump
        if not to.stops and (is_small or (to.sources == 1 and len(indent) < _DEEPEST)):
            if is_small and not to.lines[0].to.stops:
                to.lines[0].to.sources += to.sources > 1
            return self._write(to, indent, lines, set())
        for name in sorted(to.live & self._unset - jump.assigned):
            lines += [f"{indent}try: {name}", f"{indent}except $_NameError: {name} = $UNSET"]
        if not isinstance(to, Place) or not to.stops:
            if to not in self._called:
                self._called.append(to)
            return lines.append(f"{indent}return $block{self._blocks[to]}({', '.join(sorted(to.live))})")
        state = f"({to.number}, {', '.join(self._freezing(to))})"
        if to.enter and jump.turns:
            state = f"({to.enter.number}, {jump.turns}, {state})"
        return lines.append(f"{indent}return {state}")

    # States

    def _kind(self, name: str) -> int:
        return self._cutter.kinds.get(self._cutter.variables[name], ANY)

    def _slots(self, place: Place) -> tuple[list[str], list[str]]:
        """The variables that a state holds one by one, and those that must be frozen together."""
        names = sorted(place.live)
        together = [] if self.facts.tame else [name for name in names if not _is_hashed(self._kind(name))]
        return [name for name in names if name not in together], together

    def _freezing(self, place: Place) -> list[str]:
        apart, together = self._slots(place)
        place.variables = [self._cutter.variables[name][1] for name in (*apart, *together)]
        place.is_bundled = bool(together)
        parts = [self._unless_unset(name, name, self._frozen(name)) for name in apart]
        return [*parts, f"$freeze_all({', '.join(together)})"] if together else parts

    def _thawing(self, place: Place, needed: set[str]) -> list[str]:
        apart, together = self._slots(place)
        lines = (
            [f"  $_, {''.join([name + ', ' for name in apart])}{'$all' if together else ''} = $s"]
            if needed
            else []
        )
        for name in apart:
            if name in needed and not _is_hashed(self._kind(name)):
                lines.append(f"  {name} = {self._thawed(name, name)}")
        if needed.intersection(together):
            lines.append(f"  {', '.join(together)}, = $thaw_all($all)")
        return lines

    def _frozen(self, name: str) -> str:
        if _is_hashed(kind := self._kind(name)):
            return name
        if kind == DECK:
            return f"$pile({name})"
        if name in self._cutter.loose or self.facts.is_unordered_variable(name):
            name = f"$_sorted({name})" if kind in (LIST | INT, LIST | WORD) else f"$loosened({name})"
        return f"(*{name},)" if shape(kind) == LIST else f"$freeze({name})"

    def _thawed(self, name: str, frozen: str) -> str:
        if _is_hashed(kind := self._kind(name)):
            return frozen
        form = "[*{}]" if shape(kind) == LIST else "$Deck({})" if kind == DECK else "$thaw({})"
        return self._unless_unset(name, frozen, form.format(frozen))

    def _unless_unset(self, name: str, value: str, made: str) -> str:
        return f"$UNSET if {value} is $UNSET else {made}" if name in self._unset and made != value else made


def _is_hashed(kind: int) -> bool:
    """Whether a state can hold such a value just as it is."""
    return kind <= SIMPLE or shape(kind) == TUPLE or kind == RANGE


def _reachable(start: Block, stopping: bool = False) -> dict[Block, int]:
    """The blocks that `start` leads to, numbered; if `stopping`, only as far as the next places."""
    blocks, found = [start], {start: 0}
    for block in blocks:
        for jump in () if stopping and block.stops else block.jumps:
            if jump.to not in found:
                found[jump.to] = len(blocks)
                blocks.append(jump.to)
    return found


def _find_what_is_live(blocks: dict[Block, int]) -> None:
    for block in blocks:
        block.live = set(block.reads)
        for jump in block.jumps if block.only is None else ():
            jump.to.sources += 1
    growing = True
    while growing:
        growing = False
        for block in reversed(blocks):
            for jump in block.jumps:
                more = jump.to.live - jump.assigned - block.live
                if more := more if block.only is None else more & block.only:
                    block.live |= more
                    growing = True
