"""Lists what differs between a render and its target. `docs/findings.md` tells how."""
