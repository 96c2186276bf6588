"""Genes as fields that can be set at run time."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from searoom.codegen.code import block, comment, method, number
from searoom.codegen.translator.text import Names
from searoom.codegen.variants import Picks
from searoom.codegen.vectors import Vectors
from searoom.genes import AnyGene, Choice, Gene, Negated

_FINITE = block(
    "if not abs(value) < math.inf:", ['raise ValueError("A gene should be a finite number.")']
)


class GeneFields:
    """A choice among words is held as the index of its option. Any other gene is its number."""

    def __init__(self, genes: Sequence[AnyGene], values: Mapping[str, Any], names: Names) -> None:
        self.values, own_names = values, Names(["gene_values"])
        self._fields = {gene.name: own_names.claim(gene.name, "gene") for gene in genes}
        self.words = [gene for gene in genes if isinstance(gene, Choice) and _has_words(gene)]
        self.numbers = [gene for gene in genes if gene not in self.words]
        self._options = {
            gene.name: [names.claim(f"{gene.name} {one}", "option").upper() for one in gene.options]
            for gene in self.words
        }

    def amount(self, value: Any) -> str:
        if isinstance(value, Negated):
            return f"-{self.amount(value.gene)}"
        if isinstance(value, Gene | Choice):
            return f"self.genes.{self._fields[value.name]}"
        return number(value)

    def test(self, picks: Picks) -> str:
        return " and ".join(f"{self.amount(c)} == {self._option(c, picks[c])}" for c in picks)

    def source(self) -> list[str]:
        if not self._fields:
            return []
        constants = [
            f"{name} = {index}"
            for names in self._options.values()
            for index, name in enumerate(names)
        ]
        genes = [*self.numbers, *self.words]
        ((usual, count),) = Counter(map(self._range, genes)).most_common(1)
        usual = usual if count > 3 else ""
        fields = [line for gene in genes for line in self._field(gene, usual)]
        about = comment(
            f"Change these at any time.{usual and f' Unless noted: {usual[0].lower()}{usual[1:]}'}"
        )
        methods = [method("__init__", "", "None", ["self.genes = GeneValues()"]), *self._setters()]
        return [
            *constants,
            block("class GeneValues(Record):", [*about, *fields]),
            block("class Genes(Part):", methods),
        ]

    def parts(self) -> list[str]:
        return ["Genes"] if self._fields else []

    def record(self, vectors: Vectors, values: Mapping[str, Any]) -> None:
        """Add the test vectors that set the genes by name."""
        if self.numbers:
            calls = (
                f"ai.set_gene({one.name!r}, numbers[{n}])" for n, one in enumerate(self.numbers)
            )
            code = "\n".join(f"self._expect(float({call}), 1.0)" for call in calls)
            vectors.add("set_genes", code, [values[gene.name] for gene in self.numbers])
        if self.words:
            lines = [
                block(
                    f"if numbers[{n}] == {index}:",
                    [f"self._expect(float(ai.set_option({gene.name!r}, {str(option)!r})), 1.0)"],
                )
                for n, gene in enumerate(self.words)
                for index, option in enumerate(gene.options)
            ]
            indices = [gene.options.index(values[gene.name]) for gene in self.words]
            vectors.add("set_options", "\n".join(lines), indices)

    def _option(self, gene: Choice, option: Any) -> str:
        if gene in self.words:
            return self._options[gene.name][gene.options.index(option)]
        return number(option)

    def _range(self, gene: AnyGene) -> str:
        if isinstance(gene, Gene):
            return f"From {gene.low:g} to {gene.high:g}."
        sort = "The constant for one of" if gene in self.words else "One of"
        return f"{sort} {', '.join(map(str, gene.options))}."

    def _field(self, gene: AnyGene, usual_range: str) -> list[str]:
        name, value = self._fields[gene.name], self.values[gene.name]
        about = "" if self._range(gene) == usual_range else self._range(gene)
        about = about if name == gene.name.replace(" ", "_") else f'"{gene.name}". {about}'
        if isinstance(gene, Choice) and gene in self.words:
            return [f"{name}: int = {self._option(gene, value)}", *comment(about)]
        return [f"{name}: float = {number(value)}", *comment(about)]

    def _setters(self) -> list[str]:
        numbers = [(f"name == {gene.name!r}", self.amount(gene), "value") for gene in self.numbers]
        words = [
            (f"name == {gene.name!r} and option == {str(one)!r}", self.amount(gene), name)
            for gene in self.words
            for one, name in zip(gene.options, self._options[gene.name], strict=True)
        ]
        about = "Sets a {} by its name in searoom. Returns false if there is none such."
        setters = [
            ("set_gene", "value: float", [_FINITE], numbers, "gene"),
            ("set_option", "option: Text", [], words, "choice among words"),
        ]
        return [
            method(
                name,
                f"name: Text, {parameter}",
                "bool",
                [*checks, *map(_case, cases), "return False"],
                about.format(noun),
            )
            for name, parameter, checks, cases, noun in setters
            if cases
        ]


def _case(case: tuple[str, str, str]) -> str:
    test, field, value = case
    return block(f"if {test}:", [f"{field} = {value}", "return True"])


def _has_words(choice: Choice) -> bool:
    return any(isinstance(option, str) for option in choice.options)
