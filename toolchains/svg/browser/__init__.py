"""What a browser makes of an SVG, said in the plain SVG that any renderer draws.

`mending.mend` does the whole of it, inside a worker. The preview, the trace and every exported file
start from the tree that it leaves.
"""
