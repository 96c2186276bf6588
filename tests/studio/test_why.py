from searoom.spatial import Input, minimum
from searoom.spatial.tree.formula import spelt_out

A, B, C = Input("a"), Input("b").named("m × n"), Input("c")
OPERATIONS = [
    (A * B / C, "quotient"),
    (A * (B / C), "product"),
    (A / B * C, "product"),
    (B / (A + C), "quotient"),
    (A > 2 * B, "1 if first > second"),
    (A * C >= B, "1 if first ≥ second"),
    (A * C >= 2, "1 if at least 2"),
    ((A * C) ** 2, "power 2"),
    (minimum(A * C, B), "minimum"),
    (abs(A * C), "absolute"),
]


def test_a_branchs_operation_is_read_from_its_formula(page, studio):
    page.goto(studio.address)
    cases = [
        [
            [{"label": it.name or it.operator, "detail": spelt_out(it)} for it in tree.children],
            {"weights": [], "detail": spelt_out(tree), "children": [*range(len(tree.children))]},
        ]
        for tree, _ in OPERATIONS
    ]
    found = page.evaluate(
        """async (cases) => {
            const { operationOf } = await import("studio/watch/why.js");
            return cases.map(([nodes, node]) => operationOf(nodes, node));
        }""",
        cases,
    )
    assert found == [operation for _, operation in OPERATIONS]
