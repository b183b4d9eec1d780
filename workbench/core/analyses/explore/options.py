"""Options that several charts have. Each declares its own, so that they stand in the order that suits its form."""

from typing import Any

from workbench.core.scope import columns
from workbench.core.spec import option


def colour_option() -> Any:
    return option("", "Colour by", offer=columns(), blank="Nothing")


def facet_option() -> Any:
    return option("", "A panel for each", offer=columns(), blank="Nothing")


def far_off_option() -> Any:
    help = "Values so far from the rest that all others would be squeezed together are otherwise set aside."
    return option(False, "Include far-off values", help, rare=True)
