"""Turns a seed into a Java program whose threads share data, with the same result under any schedule.

Each shared variable is changed by one commutative operation, under one lock or atomically. The rest is
handed from thread to thread, or belongs to one of them.
"""

import random
from collections.abc import Callable

TYPES = ["byte", "short", "char", "int", "long"]


class Writer:
    def __init__(self, seed: int) -> None:
        self.dice = random.Random(seed)
        self.names = 0
        self.operators = [self.dice.choice(["+=", "^=", "-="]) for _ in TYPES]

    def name(self) -> str:
        self.names += 1
        return f"v{self.names}"

    def value(self, depth: int = 2) -> str:
        """An int that depends only on what is the thread's own."""
        if depth == 0:
            return self.dice.choice(["id", "round", "x", str(self.dice.randrange(1, 1000))])
        return f"({self.value(depth - 1)} {self.dice.choice('+-*^|&')} {self.value(depth - 1)})"

    def update(self, account: str) -> str:
        kind = self.dice.randrange(len(TYPES))
        place = self.dice.choice([f"{TYPES[kind]}Field", f"{TYPES[kind]}s[{self.value(1)} & 7]"])
        return f"{account}.{place} {self.operators[kind]} {self.value()};"

    def locked(self) -> str:
        account, index = self.name(), self.dice.choice(["0", "1", f"{self.value(1)} & 1"])
        inside = " ".join(self.update(account) for _ in range(self.dice.randint(1, 3)))
        block = f"synchronized ({account}) {{ {inside} }}"
        return f"Account {account} = accounts[{index}]; " + self.dice.choice([
            block,
            f"{block} x += 3; {block}",
            f"synchronized ({account}) {{ {block}"
            f" synchronized (accounts[2]) {{ {self.update('accounts[2]')} }} }}",
            f"try {{ synchronized ({account}) {{ {inside} x += 1000 / ({self.value(1)} & 3); {inside} }} }}"
            " catch (ArithmeticException e) { x++; }",
            f"{account}.add({self.value()});",
            f"lock.lock(); try {{ {self.update('underLock')} }} finally {{ lock.unlock(); }}",
        ])

    def atomic(self) -> str:
        seen = self.name()
        return self.dice.choice([
            f"total.addAndGet({self.value()});",
            f"long {seen}; do {seen} = total.get();"
            f" while (!total.compareAndSet({seen}, {seen} + {self.value()}));",
            f"BYTES.getAndAdd(counters, {self.value(1)} & 7, (byte) {self.value()});",
            f"map.merge({self.value()} & 63, (long) {self.value()}, Long::sum);",
        ])

    def published(self) -> str:
        """It is locked before it escapes, and escapes on only some paths."""
        node = self.name()
        return (f"Node {node} = new Node({self.value()}); synchronized ({node}) {{ {node}.rest[1] = x;"
                f" if (({self.value()} & {self.dice.choice([1, 7, 63])}) == 0) push({node});"
                f" {node}.rest[0] += id; }}"
                f" x += {node}.value;")

    def sliced(self) -> str:
        """The slices touch, so a vector store that is too wide undoes a neighbour's."""
        kind, index, length = self.dice.choice(TYPES), self.name(), self.dice.choice([3, 17, 67, 130])
        test = self.dice.choice(["", f"if (({index} & 3) != 0) ", f"if (own[{index}] < 99) "])
        return (f"{{ {kind}[] own = slices{length}.{kind}s; for (int {index} = id * {length};"
                f" {index} < (id + 1) * {length}; {index}++)"
                f" {test}own[{index}] += {index} + {self.value(1)}; }}")

    def handed_on(self) -> str:
        way = self.dice.choice(["passVolatile", "passReleased", "passMonitor"])
        return f"x ^= {way}(id, {self.value()});"

    def repeated(self) -> str:
        index, count = self.name(), self.dice.choice([2, 5, 40])
        body = self.dice.choice([self.locked, self.atomic, self.published])()
        return f"for (int {index} = 0; {index} < {count}; {index}++) {{ x += {index}; {body} }}"

    def method(self, number: int) -> str:
        kinds: list[Callable[[], str]] = [self.locked, self.locked, self.atomic, self.published, self.sliced,
                                          self.repeated]
        lines = [self.dice.choice(kinds)() for _ in range(self.dice.randint(2, 5))]
        if self.dice.random() < 0.3:
            lines.append(f"if (round == {self.dice.randrange(40, 64)} + id) {{ {self.locked()} }}")
        if self.dice.random() < 0.2:
            lines.insert(self.dice.randrange(len(lines)), self.handed_on())
        return "\n    ".join([f"  int m{number}(int id, int round, int x) {{", *lines, "return x;\n  }"])


METHODS = 12


def program(seed: int) -> str:
    writer = Writer(seed)
    calls = " ".join(f"x = m{number}(id, round, x);" for number in range(METHODS))
    return "\n".join([f"package threaded;\npublic class Program{seed} extends Shared {{",
                      *map(writer.method, range(METHODS)),
                      f"  int run(int id, int round, int x) {{ {calls} return x; }}\n}}\n"])
