"""The names of the arguments that matplotlib's calls take by position."""

POSITIONAL = {
    call: parameters.split()
    for calls, parameters in {
        "bar": "x height width bottom",
        "barh": "y width height left",
        "scatter": "x y s c marker",
        "hist": "x bins",
        "imshow": "X cmap",
        "text figtext": "x y s",
        "annotate": "text xy xytext xycoords textcoords",
        "arrow": "x y dx dy",
        "xlim set_xlim": "xmin xmax",
        "ylim set_ylim": "ymin ymax",
        "zlim set_zlim": "zmin zmax",
        "axis": "limits",
        "margins": "xmargin ymargin",
        "xticks yticks set_xticks set_yticks": "ticks labels",
        "set_xticklabels set_yticklabels": "labels",
        "xlabel": "xlabel",
        "ylabel": "ylabel",
        "xscale": "xscale",
        "yscale": "yscale",
        "title suptitle supxlabel supylabel": "title",
        "grid": "visible which axis",
        "tick_params": "axis",
        "subplots_adjust": "left bottom right top wspace hspace",
        "add_axes inset_axes axes set_position": "rect",
        "view_init": "elev azim",
        "set_label_coords": "x y",
        "Rectangle FancyBboxPatch Ellipse": "xy width height",
        "Circle": "xy radius",
        "FancyArrowPatch": "xy xy",
    }.items()
    for call in calls.split()
}
