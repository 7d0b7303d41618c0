"""The frame around the views. The address says which one shows; see `router.js`."""

import gradio as gr

from toolchains import sandbox
from ui.checkup import sandbox_advice
from ui.page import seats_button, start
from ui.page.access import authorize
from ui.page.components import QUIETLY, panel, script
from ui.page.discover import DiscoverView
from ui.page.markup import render
from ui.page.models import ModelsView
from ui.page.site import Site

_FORMS_KEPT = 50  # Gradio copies all its components for each visit, and would keep 10,000 copies
_WEIGHTS = (400, 700)  # the semibold files that Gradio ships have no Latin letters

THEME = gr.themes.Base(
    font=[gr.themes.LocalFont("IBM Plex Sans", _WEIGHTS), "system-ui", "sans-serif"],
    font_mono=[gr.themes.LocalFont("IBM Plex Mono", _WEIGHTS), "ui-monospace", "monospace"],
)


def layout(site: Site) -> gr.Blocks:
    blocks = gr.Blocks(title="PairCoder", analytics_enabled=False, fill_width=True)
    with blocks, gr.Column(elem_id="app"):
        with gr.Row(elem_id="header"):
            panel(render("header"), "frame")
            seats = panel(module="seats", elem_id="seats-button")
        with gr.Row(elem_id="banner", visible=False) as banner:
            warning = panel()
            consent = gr.Button("Run programs with my own rights", size="sm", scale=0)
        panel(start.page(), "start", elem_id="start", elem_classes="view")
        panel(render("workspace/shell"), "workspace", elem_id="workspace", elem_classes="view")
        panel(render("history"), "history", elem_id="history", elem_classes="view")
        panel(render("styles/view"), "sets", elem_id="sets", elem_classes="view")
        panel(render("benchmarks/shell"), "benchmarks", elem_id="benchmarks", elem_classes="view")
        with gr.Column(elem_id="discover", elem_classes="view"):
            discover = DiscoverView(site, blocks)
        panel(module="teach", elem_id="teach", elem_classes="view")
        with gr.Column(elem_id="models"):
            models = ModelsView(site)

        def show_seats(request: gr.Request) -> str:
            authorize(request, None, "manage")
            return render("seats_button", seats=site.seats, stamp=seats_button.stamp(site))

        def show_sandbox(request: gr.Request) -> tuple[gr.Row, str, gr.Button]:
            authorize(request, None, "manage")
            advice, asking = sandbox_advice(), sandbox.needs_consent()
            words = render("banner", level=sandbox.level(), advice=advice, asking=asking)
            return gr.Row(visible=bool(advice)), words, gr.Button(visible=asking)

        def agree(request: gr.Request) -> None:
            authorize(request, None, "manage")
            sandbox.allow_unconfined()

        for seats_known in (blocks.load, models.saved.success, seats.select):
            seats_known(show_seats, None, seats, **QUIETLY)
            seats_known(discover.show_seat, None, discover.about_seat, **QUIETLY)
        for seats_changed in (models.saved.success, seats.select):
            seats_changed(None, js=script("start", "refresh"))
        for level_known in (blocks.load, consent.click(agree).success):
            level_known(show_sandbox, None, [banner, warning, consent], **QUIETLY)
        gr.on([blocks.load, seats.select], models.show, None, models.fields, **QUIETLY)
        blocks.load(None, js=script("clues", "refresh"))
    blocks.state_session_capacity = _FORMS_KEPT
    blocks.queue(default_concurrency_limit=None)
    return blocks
