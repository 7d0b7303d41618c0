"""The stamp on the header's Models button, which tells when an open page is out of date."""

import hashlib

from fastapi import APIRouter

from ui.page.access import OWNER_ONLY
from ui.page.site import TheSite

router = APIRouter(dependencies=OWNER_ONLY)


@router.get("/seats/stamp")
def stamp(site: TheSite) -> str:
    """A hash of what the Models drawer shows. It covers whether a key is set, never the key."""
    seats = [(each.model_dump(), site.runner.keys.has(each)) for each in site.seats.values()]
    return hashlib.sha256(repr([seats, site.limits.model_dump()]).encode()).hexdigest()[:16]
