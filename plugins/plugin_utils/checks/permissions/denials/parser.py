"""All the wordings together."""

from operator import itemgetter

from . import audit, escalations, escapes, sentences
from .denial import Denial

NODE_PREFIX = "system:node:"


def parse(text: str) -> list[Denial]:
    """Each denial that a grant could cure, once, in the order of the text. Those in audit events come last."""
    text = escapes.without_colours(text)
    audited = list(dict.fromkeys(audit.find(text)))
    text = escapes.flattened(text)
    worded = sorted((*sentences.find(text), *sentences.find_traced(text), *escalations.find(text)), key=itemgetter(0))
    # The node authorizer uses RBAC's sentence, at times with no reason that would tell them apart.
    return [
        denial
        for denial in dict.fromkeys([*map(itemgetter(1), worded), *audited])
        if (denial.resource or denial.path) and not denial.user.startswith(NODE_PREFIX)
    ]
