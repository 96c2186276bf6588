"""Put a player's export together."""

from textwrap import indent

from searoom.codegen.genes import GeneFields
from searoom.codegen.library import OTHER_NAMES
from searoom.codegen.sources import Export
from searoom.codegen.translator.text import Names
from searoom.codegen.walk import Walk
from searoom.micro.export.formulas import LOCAL_NAMES, Formulas, trees_with
from searoom.micro.export.library import for_players
from searoom.micro.tactics import Tactics
from searoom.spatial.tree.leaves import Input

_PARTS = ("Units", "Field", "Commanding", "Sight", "Views", "Choosing")
_USE = """\
Make one object with the seconds between decisions, and add your units. Before each decision, \
bring their places, health, cooldowns and targets up to date. Let them decide, and each has a \
place to move to, and a foe to fire at or NOBODY. Or fill one unit's view and moves yourself, and \
choose.

The formulas show the genes as they were exported. The asker is the unit that decides, and a \
stride is how far it goes between two decisions. Units here have no least range, arc or splash, so \
the inputs for those are 0. It allocates only when there are more units or \
sides than ever before. Give each thread its own object."""


class PlayerExport:
    """The genes that the tactics name can be set at run time. The other terms are left out."""

    def __init__(self, tactics: Tactics) -> None:
        self.tactics, self._library = tactics, for_players()
        self._names = Names([*self._library.names(), *OTHER_NAMES, *LOCAL_NAMES])
        self.genes = GeneFields(tactics.named_genes, tactics.genes, self._names)

    def export(self, stem: str) -> Export:
        trees = trees_with([gene.name for gene in self.tactics.named_genes])
        formulas = Formulas(Walk(self.genes, self._names)).source(trees)
        definitions = self._library.with_source("\n".join([*self.genes.source(), formulas]))
        definitions.offered.add("NOBODY")
        read = {node.key for node in trees["move"].walk() if isinstance(node, Input)}
        settings = {
            f"READS_{key.replace(' ', '_').upper()}": key in read
            for key in ("room", "to goal", "to home")
        }
        about = (
            "A micro player: each unit scores the foes that it sees, its moves, and firing.\n\n"
            f"{indent(str(self.tactics), '  ')}\n\n{_USE}"
        )
        return Export(stem, about, definitions, [*_PARTS, *self.genes.parts()], settings)
