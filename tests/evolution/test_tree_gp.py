import numpy as np

from searoom.evolution import Gradient, Space
from searoom.evolution.tree_gp import Grammar, TreeGp, codes_of, cross, grow, prune, varied

# 0, 1, negate, add, and the sum of three.
GRAMMAR = Grammar((0, 0, 1, 2, 3), 15)
FIRST = [[4, 0, 2, 0, 3, 0, 0], [0]]


def value_of(code):
    """Fails unless the code is exactly one tree."""
    stack = []
    for symbol in reversed(code):
        children = [stack.pop() for _ in range(GRAMMAR.arities[symbol])]
        stack.append(symbol if symbol < 2 else -children[0] if symbol == 2 else sum(children))
    (value,) = stack
    return value


def test_each_operator_gives_a_whole_tree_and_does_what_it_says():
    random, code = np.random.default_rng(0), FIRST[0]
    grown = [grow(GRAMMAR, random, code) for _ in range(200)]
    pruned = [prune(GRAMMAR, random, code) for _ in range(200)]
    crossed = [cross(GRAMMAR, random, code, [3, 1, 1]) for _ in range(200)]
    assert {len(tree) - len(code) for tree in grown} == {1, 2}
    assert {len(tree) for tree in pruned} == {1, 2, 3, 5, 6, 7}
    assert {abs(value_of(tree)) for tree in crossed} == {1, 2}
    assert {value_of(tree) for tree in grown + pruned} == {-1, 0, 1}


def test_no_line_of_descent_passes_the_size_limit():
    random, shapes = np.random.default_rng(0), [FIRST]
    for _ in range(3000):
        shapes.append(
            varied(GRAMMAR, random, max(shapes[-5:], key=lambda s: len(s[0])), shapes[-1])
        )
    assert max(len(code) for shape in shapes for code in shape) == 15
    assert len({value_of(code) for shape in shapes for code in shape}) > 3


def test_shapes_and_numbers_are_found_together():
    random, space = np.random.default_rng(0), Space(np.zeros(2, int), np.full(2, 99))
    breeder = TreeGp(Gradient(space, random), GRAMMAR, FIRST, random)

    def misses(genome):
        first, second = map(value_of, codes_of(genome[2:].reshape(2, -1)))
        return abs(first - 3) + abs(second + 1), np.abs(genome[:2] - 80).sum()

    for _ in range(300):
        breeder.tell(np.array([-np.dot(misses(genome), (1, 0.01)) for genome in breeder.ask()]))
    shapes, numbers = misses(breeder.best())
    assert shapes == 0
    assert numbers < 8
