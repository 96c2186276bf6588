import numpy as np

from searoom.evolution import Space
from searoom.evolution.annealed_nes import AnnealedGradient
from searoom.evolution.tree_gp import Grammar, changed, codes_of, cross, graft, grow, prune
from searoom.evolution.tree_trials import TreeTrials

# 0, 1, negate, add, and the sum of three.
GRAMMAR = Grammar((0, 0, 1, 2, 3), 15, grafts=[(3, [2, 1])])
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
    assert value_of(graft(GRAMMAR, random, code)) == value_of(code) - 1
    assert {len(tree) - len(code) for tree in grown} == {1, 2}
    assert {len(tree) for tree in pruned} == {1, 2, 3, 5, 6, 7}
    assert {abs(value_of(tree)) for tree in crossed} == {1, 2}
    assert {value_of(tree) for tree in grown + pruned} == {-1, 0, 1}


def test_no_line_of_descent_passes_the_size_limit():
    random, codes = np.random.default_rng(0), [FIRST[0]]
    for _ in range(3000):
        codes.append(changed(GRAMMAR, random, max(codes[-5:], key=len), FIRST))
    assert max(map(len, codes)) == 15
    assert len(set(map(value_of, codes))) > 3


def test_shapes_and_numbers_are_found_together():
    random, space = np.random.default_rng(0), Space(np.zeros(2, int), np.full(2, 99))
    breeder = TreeTrials(AnnealedGradient(space, random), GRAMMAR, FIRST, random)

    def misses(genome):
        first, second = map(value_of, codes_of(genome[2:].reshape(2, -1)))
        return abs(first - 3) + abs(second + 1), np.abs(genome[:2] - 80).sum()

    for _ in range(300):
        breeder.tell(np.array([-np.dot(misses(genome), (1, 0.01)) for genome in breeder.ask()]))
    shapes, numbers = misses(breeder.best())
    assert shapes == 0
    assert numbers < 8


def test_luck_alone_seldom_changes_a_shape():
    random, space = np.random.default_rng(0), Space(np.zeros(2, int), np.full(2, 99))
    breeder, changes = TreeTrials(AnnealedGradient(space, random), GRAMMAR, FIRST, random), 0
    for _ in range(300):
        before = breeder.best()[2:]
        breeder.tell(random.normal(size=len(breeder.ask())))
        changes += not np.array_equal(before, breeder.best()[2:])
    assert changes <= 4
