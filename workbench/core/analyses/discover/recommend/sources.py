"""Where the ratings and the titles are, guessed where the columns' names allow."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, Self

from workbench.core.analyses.discover.recommend.ratings import Ratings, read_ratings
from workbench.core.analyses.subject import Subject
from workbench.core.errors import Refusal
from workbench.core.frames import ColumnType, require
from workbench.core.lazy import np, pd
from workbench.core.names import looks_like_id
from workbench.core.notes import Note
from workbench.core.schema import Schema, level_of
from workbench.core.scope import Scope, other_tables
from workbench.core.spec import Offer, Spec, Values, option
from workbench.core.table import Table
from workbench.core.words import count, unused

USER = re.compile(r"user|customer|member|reviewer|reader|critic|person|^uid$|사용자|고객|회원|유저", re.I)
ITEM = re.compile(r"item|movie|film|product|book|isbn|asin|song|track|game|anime|title|^iid$|영화|상품|도서|제품", re.I)
RATING = re.compile(r"rating|score|stars|^rate$|평점|별점|점수", re.I)
TITLE = re.compile(r"title|name|제목|이름|명$", re.I)
KEYS: tuple[ColumnType, ...] = ("number", "category", "text")


def _schema(values: Values, scope: Scope, field: str) -> Schema:
    return scope.schema_in(values, field if values[field] else None)


def _columns_of(field: str, *types: ColumnType) -> Offer:
    """Of the table that the field holds, or of this one."""
    return lambda values, scope: {name: name for name in _schema(values, scope, field).names(*types)}


def _has_others(_values: Values, scope: Scope) -> bool:
    return bool(scope.others)


class Sources(Spec):
    ratings: Table | None = option(
        None, "Ratings are in", offer=other_tables, blank="This table", when=_has_others, rare=True
    )
    user: str = option("", "User column", offer=_columns_of("ratings", *KEYS))
    item: str = option("", "Item column", offer=_columns_of("ratings", *KEYS))
    rating: str = option("", "Rating column", offer=_columns_of("ratings", "number"))
    titled: bool = option(True, "Show titles", "Open the file that has them, and they are found.", rare=True)
    titles: Table | None = option(
        None, "Titles are in", offer=other_tables, blank="This table", when={"titled": True}, rare=True
    )
    lookup: str = option("", "Their item column", offer=_columns_of("titles", *KEYS), when={"titled": True}, rare=True)
    named: str = option("", "Their title column", offer=_columns_of("titles", *KEYS), when={"titled": True}, rare=True)

    def guessed(self, scope: Scope) -> Self:
        values: dict[str, Any] = dict(self)
        tables: list[tuple[Table | None, Schema]] = [(None, scope.schema), *scope.others]
        for field in ("ratings", "titles"):  # It may have been closed.
            values[field] = next((t for t, _ in scope.others if values[field] and t.id == values[field].id), None)
        if not (values["ratings"] or self.user or self.item or self.rating):
            values["ratings"] = next((table for table, schema in tables if all(_roles(schema).values())), None)
        rated = _schema(values, scope, "ratings")
        values |= {role: name for role, name in _roles(rated).items() if values[role] not in rated.by_name}
        if not {values["lookup"], values["named"]} <= set(_schema(values, scope, "titles").by_name):
            offers = ((table, *_title_pair(schema, values["item"], schema is rated)) for table, schema in tables)
            if values["titles"]:
                lookup, named = _title_pair(_schema(values, scope, "titles"), values["item"], False)
                values |= {"lookup": values["lookup"] or lookup, "named": values["named"] or named}
            elif found := next((offer for offer in offers if all(offer[1:])), None):
                values["titles"], values["lookup"], values["named"] = found
        return self.but(**values)

    def shelf(self, subject: Subject) -> Shelf:
        rated = Subject(subject.workspace, self.ratings) if self.ratings else subject
        names = [self.user, self.item, self.rating]
        if len(set(names) - {""}) < 3:
            raise Refusal("Choose three different columns: the user, the item and the rating.")
        require(rated.frame, names)
        require(rated.frame, [self.rating], "number")
        ratings = rated.remember(("ratings", names), lambda: read_ratings(rated.frame, *names))
        titles = subject.workspace.frame(self.titles) if self.titles else subject.frame
        usable = self.titled and {self.lookup, self.named} <= set(titles.columns) and self.lookup != self.named
        key = ("shelf", rated.owner, names, self.titles and self.titles.key, usable, self.lookup, self.named)
        return subject.remember(
            key, lambda: Shelf(self, rated, ratings, titles[[self.lookup, self.named]] if usable else None)
        )


@lru_cache(8)
def _roles(schema: Schema) -> dict[str, str]:
    """By their names, or in a table of three or four columns by their order."""
    keys = [name for name in schema.names(*KEYS) if not schema.by_name[name].unique]
    keys.sort(key=lambda name: not looks_like_id(name))
    rating = next((name for name in schema.names("number") if RATING.search(name) and not looks_like_id(name)), "")
    user = next((name for name in keys if USER.search(name) and name != rating), "")
    item = next((name for name in keys if ITEM.search(name) and name not in (user, rating)), "")
    first = schema.names()[:3]
    if not (user or item or rating) and len(schema.columns) in (3, 4) and set(first) <= set(keys):
        stars = schema.by_name[first[2]]
        if stars.type == "number" and stars.distinct <= 21:
            user, item, rating = first
    return {"user": user, "item": item, "rating": rating}


@lru_cache(8)
def _title_pair(schema: Schema, item: str, has_ratings: bool) -> tuple[str, str]:
    def plain(name: str) -> str:
        return re.sub(r"[\W_]", "", name).casefold()

    if not item:
        return "", ""
    wanted = plain(item)
    same = [name for name in schema.names(*KEYS) if plain(name) == wanted]
    lookup = next(iter(same or [name for name in schema.names(*KEYS) if plain(name) == "id"]), "")
    labels = [name for name in schema.names("text", "category") if name != lookup and not USER.search(name)]
    fitting = [name for name in labels if TITLE.search(name)] or ([] if has_ratings or not same else labels)
    return lookup, next(iter(fitting), "")


@dataclass(frozen=True)
class Shelf:
    """The ratings, with the names that their users and items go by."""

    sources: Sources
    subject: Subject  # Of the table that has the ratings.
    ratings: Ratings
    catalogue: pd.DataFrame | None  # An item column and a title column.

    @cached_property
    def user_labels(self) -> np.ndarray:
        return np.array([level_of(user) for user in self.ratings.users], object)

    @cached_property
    def item_labels(self) -> np.ndarray:
        return np.array([level_of(item) for item in self.ratings.items], object)

    @cached_property
    def titles(self) -> np.ndarray:
        """Matched as text, so that 1 finds “1”. An item with no title keeps its own label."""
        if self.catalogue is None:
            return self.item_labels
        pairs = self.catalogue.dropna().drop_duplicates(self.catalogue.columns[0]).itertuples(index=False)
        known = {level_of(key).strip(): str(title) for key, title in pairs}
        return np.array([known.get(label.strip(), label) for label in self.item_labels], object)

    def find_user(self, text: str) -> int | None:
        wanted, labels = text.strip(), self.user_labels.tolist()
        if wanted in labels or not wanted:
            return labels.index(wanted) if wanted else 0
        return next((n for n, label in enumerate(labels) if label.casefold() == wanted.casefold()), None)

    def find_item(self, text: str) -> int:
        """By its label or its title; or else the most rated title that has all the words."""
        wanted = text.strip().casefold()
        order = np.argsort(-self.ratings.popularity, kind="stable").tolist()
        labels, titles = [label.casefold() for label in self.item_labels], [t.casefold() for t in self.titles]
        exact = (item for item in order if wanted in (labels[item], titles[item]))
        loose = (item for item in order if all(word in titles[item] for word in wanted.split()))
        if (found := next(exact, next(loose, None))) is None:
            raise Refusal(f"No rated item is called “{text}”. Type part of a title, or an item's own label.")
        return found

    def listed(self, items: Any, figures: dict[str, Any]) -> pd.DataFrame:
        """A table of items, with their titles first."""
        items = np.asarray(items, int)
        table = pd.DataFrame({name: np.asarray(values) for name, values in figures.items()})
        if self.catalogue is None:
            table.insert(0, unused(self.sources.item, table.columns), self.item_labels[items])
        else:
            table.insert(0, "Title", self.titles[items])
            table[unused(self.sources.item, table.columns)] = self.item_labels[items]
        return table

    @property
    def basis(self) -> str:
        ratings, rows = self.ratings, len(self.subject.frame)
        said = f"From {count(len(ratings.value), 'rating')} of {count(len(ratings.items), 'item')}"
        said += f" by {count(len(ratings.users), 'user')}, in {self.subject.table.name}."
        if gaps := rows - len(ratings.value) - ratings.repeats:
            said += f" {count(gaps, 'row')} with gaps left out."
        if self.catalogue is None and self.sources.titled and ratings.items.dtype.kind in "if":
            said += " To see titles, open the file that has them."
        return said

    @property
    def notes(self) -> list[Note]:
        message = (
            f"{count(self.ratings.repeats, 'repeated rating')}: where a user rated an item again, the last row counts."
        )
        return [Note(topic="repeats", message=message)] if self.ratings.repeats else []
