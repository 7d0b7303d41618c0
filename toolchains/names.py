"""The toolchains' names, and the suffixes by which their programs are known."""

SUFFIXES = {
    "matplotlib": (),
    "svg": (".svg",),
    "python": (".py",),
}
NAMES = tuple(SUFFIXES)
