"""Every speed figure beside its peer from the same run, and then the headline ones. Needs Linux.

With `headline`, it measures only those.
"""

import argparse
from collections.abc import Sequence
from statistics import median

import flag_speed
import lagoon_speed
import micro_share
import trees
from smax import smax_rate


def show_the_rest() -> None:
    """These import peers that the headline figures do without."""
    import env_speed
    import maps
    import paths
    import protocol
    import queries
    import sight

    for benchmark in (env_speed, maps, queries, sight, protocol):
        benchmark.main()
    small, large = paths.main()
    print(f"find_path at 64² and 256²  {small:.1f}× and {large:.1f}× pyastar2d")


def span(values: Sequence[float], form: str = ".1f") -> str:
    return f"{min(values):{form}} to {max(values):{form}}"


def main(*, is_headline: bool) -> None:
    smax = smax_rate()
    print(f"SMAX  {smax:,.0f} simulated seconds per CPU-second")
    flag = flag_speed.main(smax, is_headline=is_headline)
    lagoon, lagoon_compile = lagoon_speed.main(smax, is_headline=is_headline)
    tree, share = trees.main(), micro_share.main()
    if not is_headline:
        show_the_rest()
    classic, frontier, crowded = (lagoon[n] for n in ("classic rules", "frontier", "100 ships"))
    rows = [
        ("Work", "Measured", "Needed", "Goal"),
        ("---",) * 4,
        ("Flag, two-rows", f"{span(flag.rates)}× SMAX", "25×", "50×"),
        (
            "Time from the command to a champion that wins 99% there, warm",
            f"{span(flag.run_seconds)} s, with a median of {median(flag.run_seconds):.1f}; "
            f"they win {span(flag.wins, '.1%')}",
            "4 s",
            "2 s",
        ),
        (
            "Lagoon, classic; frontier",
            f"{classic:.2f}×; {frontier:.2f}× SMAX; {crowded:.2f}× at 100 ships",
            "1×; 0.5×",
            "1× at 100 ships",
        ),
        ("A 12-node tree on 128²", f"{tree:.1f}× NumPy", "10×", "20×"),
        (
            "First compile: flag; Lagoon",
            f"{flag.compile_seconds:.1f} s; {lagoon_compile:.0f} s",
            "no longer than 9.5 s; 36 s",
            "3 s; 10 s",
        ),
        ("`micro`'s share of a SMAX run", f"{share:.1%}", "under 15%", ""),
    ]
    print("", *(f"| {' | '.join(row)} |" for row in rows), sep="\n")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", nargs="?", choices=["headline"])
    main(is_headline=parser.parse_args().part == "headline")
