"""What exported trees are like, beyond their values."""

import math
import re

import pytest
from gdtoolkit.parser import parser as godot_4

from searoom import Choice, Gene
from searoom.codegen.languages import LANGUAGES
from searoom.spatial import (
    Asker,
    Compare,
    Distance,
    Influence,
    Input,
    Minimum,
    Product,
    Sum,
    Target,
    Terrain,
)

import toolchains

ODD_LABELS = [
    *('*/ "\\', "a\nb\u2028c\rd\x85e", "??/", "</script><!--", "${x}`'%s {0}{{", "森😀", "\u202e"),
    *("class", "func", "range", "self", "constructor", "__proto__", "to string", "errno", "x"),
    *("1st", "a_1", "a1", "A 1", "evaluate", "cell", "entity", "script", "None", "min", "\\"),
]
THREAT = Influence("them", radius=Gene("caution", 1, 9, default=4), weight="damage").named("threat")
RAID = Influence(kind="chest", radius=6).named("loot") - Gene("fear", 0, 5, default=2) * THREAT


def source_of(tree, language, folder, **terms):
    names = toolchains.write(folder, *toolchains.of_tree(tree, **terms), language)
    return (folder / names.export).read_text(encoding="utf-8")


@pytest.fixture(scope="module")
def odd():
    """Every sort of name that a user gives is odd, and each node reads its own."""
    terms = [
        Gene(word, 0, 2) * (Influence(word, word, radius=5, weight=word) + Input(word)).named(word)
        for word in ODD_LABELS
    ]
    chosen = Distance(kind=Choice("pick ??", ODD_LABELS[:4]))
    return toolchains.of_tree(Sum((*terms, chosen)), parts=["queries"], name="Math #1 é")


@pytest.mark.parametrize("language", LANGUAGES)
def test_labels_stay_text_whatever_they_hold(odd, language, tmp_path):
    names = toolchains.check(tmp_path, *odd, language)
    assert "</script" not in (tmp_path / names.export).read_text() or language != "javascript"


def test_godot_4s_grammar_takes_the_export_and_its_runner(odd, tmp_path):
    names = toolchains.write(tmp_path, *odd, "gdscript")
    for name in names.export, names.runner:
        assert godot_4.parse((tmp_path / name).read_text(encoding="utf-8")).children


def test_cpp_includes_two_headers_in_two_files(odd, tmp_path):
    first = toolchains.write(tmp_path, *odd, "c").export
    second = toolchains.write(tmp_path, *toolchains.of_tree(RAID, name="raid"), "c").export
    includes = f'#include "{first}"\n#include "{second}"\n#include "{second}"\n'
    (tmp_path / "other.cpp").write_text(includes)
    (tmp_path / "main.cpp").write_text(
        includes + "int main() { raid_destroy(raid_create(2, 2, 1, 0, 0)); }"
    )
    toolchains.succeed(tmp_path, "g++", "-std=c++20", *toolchains.WARNINGS, "main.cpp", "other.cpp")
    toolchains.succeed(tmp_path, "./a.out")


@pytest.mark.parametrize("language", ["c", "gdscript"])
def test_choices_among_words_are_made_at_run_time(language, tmp_path):
    influence = Influence(
        relation=Choice("who", ["friend", "foe"]),
        skip_self=Choice("alone", [True, False]),
        radius=Choice("reach", [2, 5.5]),
        spread=Choice("spread", ["straight", "walking"]),
        weight=Choice("by", ["health", "damage"]),
    )
    sides = (
        Input(Choice("map", ["a", "b"]), infinity=3),
        Target(Choice("by", ["health", "damage"])),
    )
    tree = (
        influence + Compare(sides, Choice("sign", ["<", ">="])) + Distance(Choice("side", [4, -7]))
    )
    toolchains.check(tmp_path, *toolchains.of_tree(tree, games=6), language)


def test_an_empty_list_of_labels_builds_with_no_warning(tmp_path):
    toolchains.check(tmp_path, *toolchains.of_tree(Distance(()), parts=["map"], games=1), "csharp")


@pytest.mark.parametrize("language", ["c", "gdscript"])
def test_the_files_name_clashes_with_no_variable_and_no_class_of_godots(language, tmp_path):
    inputs = Input("vector2 need grid") + Input("vector2 fail")
    tree = inputs + Minimum((Terrain(), inputs.named("vector2 min")))
    made = toolchains.of_tree(tree, parts=["map"], games=1, name="vector2")
    toolchains.check(tmp_path, *made, language)


def test_the_largest_and_deepest_trees_export(tmp_path):
    deep = Asker("health")
    for level in range(15):
        deep = abs(deep - Gene(f"step {level}", 0, 1))
    wide = Sum(tuple(Distance() for _ in range(500)), tuple(range(500)))
    long = Product(tuple(Terrain() for _ in range(300)))
    curve = Distance().curve([(x, math.sin(x)) for x in range(64)])
    tree = Sum((deep, wide, long, curve))
    toolchains.check(tmp_path, *toolchains.of_tree(tree, parts=["map"], games=1), "javascript")


def test_a_memory_is_kept_for_each_side_and_forgets_where_it_is_told_to(tmp_path):
    seen = Influence(relation="friend", radius=3)
    tree = Influence(relation="foe", radius=4).remember(2, unless=seen) + RAID.remember(0)
    toolchains.check(tmp_path, *toolchains.of_tree(tree), "c", toolchains.SANITISERS)


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_runner_fails_on_an_export_that_was_changed(language, tmp_path):
    names = toolchains.write(tmp_path, *toolchains.of_tree(RAID, parts=["map"]), language)
    file = tmp_path / names.export
    file.write_text(re.sub(r"(?i)(fear(: float)? = 2)(\.0)?", r"\1.000001", file.read_text()))
    done = toolchains.run(tmp_path, *toolchains.runner_command(tmp_path, language, names))
    assert (done.returncode, done.stdout.count("differs")) == (1, 3)


def test_it_has_the_trees_names_and_formula_and_only_the_helpers_that_it_uses(tmp_path):
    text = source_of(RAID, "c", tmp_path, parts=["map"])
    assert "//     loot - $fear * threat\n" in text
    assert "self->loot_map[cell] - self->genes.fear * self->threat_map[cell]" in text
    assert "MADE_SIDE_THEM" in text
    assert re.findall("smooth|query|objective|cost|wrapped|heap|quadratic", text) == []
    assert len(text.splitlines()) < 410


def test_a_warm_frame_allocates_nothing_and_all_is_freed(tmp_path):
    tree = (RAID.remember(3) + Distance(around_walls=True) + Distance()).smooth()
    source_of(tree, "c", tmp_path)
    (tmp_path / "main.c").write_text("""
        #include <stdlib.h>
        static int allocations, held;
        #define calloc(a, b) (allocations++, held++, calloc(a, b))
        #define free(a) (held--, free(a))
        #define realloc(a, b) (allocations++, realloc(a, b))
        #include "made.h"
        int main(void) {
            Made *ai = made_create(20, 30, 1, 0, 0);
            for (int frame = 0; frame < 4; frame++) {
                allocations = 0;
                made_clear_entities(ai);
                made_clear_queries(ai);
                for (int unit = 0; unit < 300 - frame; unit++) {
                    made_add_entity(ai, unit % 29, unit % 19 + frame)->kind = MADE_KIND_CHEST;
                    made_add_query(ai, unit % 7, frame, unit, -1);
                }
                made_evaluate_queries(ai, frame);
                made_find_objectives(ai, made_evaluate(ai, frame), 2, 0, 9);
                printf("%d", allocations > 0);
            }
            made_destroy(ai);
            printf(", %d held", held);
        }
    """)
    toolchains.succeed(tmp_path, "gcc", "main.c", "-lm")
    assert toolchains.succeed(tmp_path, "./a.out") == "1000, 0 held"
