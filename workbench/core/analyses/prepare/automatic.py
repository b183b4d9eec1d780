"""Automatic preparation (core/models/automatic.py) in words, for the columns that the feature steps leave."""

from collections.abc import Iterator

from workbench.core.schema import Column, Schema
from workbench.core.words import listing, shorten

FEW_LEVELS = 24
WORDS = {
    "Numbers": "Gaps and infinities become the median, with a was-missing flag. Linear and distance models get them "
    "on one scale, unless a step of yours has scaled them. Trees get them plain.",
    "Categories": "Linear and distance models get a column for each (one-hot). Trees get one column, ordered by the "
    "target. A gap is a category too.",
    "Many-valued categories": "Each becomes its mean of the target, cross-fitted. Linear and distance models also get "
    "a column for each of the commonest.",
    "Dates": "Each becomes a count of days, and its month, weekday and hour.",
    "Text": "Sentences become the TF-IDF weights of their commonest words. Single words count as categories.",
}


def _treatment(column: Column) -> str:
    if column.type in ("number", "boolean", "date"):
        return "Dates" if column.type == "date" else "Numbers"
    if column.distinct <= FEW_LEVELS:
        return "Categories"
    return "Text" if column.type == "text" else "Many-valued categories"


def in_words(schema: Schema) -> Iterator[tuple[str, str, str]]:
    """For each treatment that some column gets: its name, those columns, and what is done."""
    for treatment, words in WORDS.items():
        if names := [shorten(column.name, 18) for column in schema.columns if _treatment(column) == treatment]:
            yield treatment, listing(names, 4), words
