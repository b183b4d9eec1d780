"""What a column's name says about its contents."""

import re
from functools import lru_cache

_ID = re.compile(
    r"(?i:(^|[\W_])(id|no|key|idx|uuid|code|zip|zipcode|postcode|row ?(names?|num\w*))\.?$|^id[\W_]|^(row.?)?index$)"
    r"|[a-z]I[dD]$|(번호|연번|순번|아이디|학번|사번|코드)$"
)


@lru_cache(20_000)
def looks_like_id(name: object) -> bool:
    """Whether the name says that the values are labels, as in `user_id`, `zip` or `고객번호`, and not amounts."""
    return bool(_ID.search(str(name).strip()))
