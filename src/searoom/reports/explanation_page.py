"""The page that explains one player. A run's report has the same sections."""

from collections.abc import Mapping

from searoom.reports.explanation import Explanation, points
from searoom.reports.habit_words import habit_sentences, mix_words
from searoom.reports.pages import render_page

PAGE_WORDS = {"points": points, "mix_words": mix_words, "habit_sentences": habit_sentences}


def render_explanation(
    explanation: Explanation, title: str, formulas: Mapping[str, str], links: Mapping[str, str]
) -> str:
    values = {"explanation": explanation, "formulas": formulas, "words": PAGE_WORDS}
    return render_page("explained.html", title=title, links=links, **values)
