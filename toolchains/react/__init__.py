"""A React component: esbuild bundles it, Chromium shows it, and Jest runs its tests."""

import re
from pathlib import Path

from toolchains.base import Files, Options, Result, TestFormat, Toolchain
from toolchains.browser import CHROMIUM, RUBRIC
from toolchains.errors import InputError
from toolchains.guessing import javascript_import
from toolchains.installing import Packaged
from toolchains.node import node_needs, node_with_packages
from toolchains.sandbox import Worker, deferred


def _check_jest(text: str) -> None:
    if not re.search(r"""\b(from|import|require)\s*\(?\s*["']\.\.?/""", text):
        raise InputError("The tests do not import the component. Write: import App from './App';")


JEST = TestFormat(
    suffixes=(".jsx", ".js"),
    name="a Jest file",
    language="jsx",
    lead="It must pass these tests, whose relative import is your module:",
    how_to_write=(
        "Write a short Jest file that imports App from './App'. You have @testing-library/react, "
        "user-event and jest-dom, and fetch-mock 9. Find elements by role or by the task's words."
    ),
    check=_check_jest,
)


class React(Packaged):
    name = "react"
    title = "React component"
    suffix = ".jsx"
    other_suffixes = (".js", ".mjs", ".cjs")
    sign = javascript_import("react", "react-dom")
    language = "jsx"
    software = CHROMIUM + node_with_packages(Path(__file__).parent)
    worker = Worker(
        "toolchains.react.component", node_needs(software, NODE_PATH=str(software.node_modules))
    )
    formats: tuple[str, ...] = ("png", "pdf")
    fills_size = True
    takes_data = True
    test_formats: tuple[TestFormat, ...] = (JEST,)
    sample = "export default function App() {\n  return <h1>Hello</h1>;\n}\n"
    guidance = (
        "Write one React 18 module in JSX, not TypeScript, whose default export is a component "
        "that takes no props but those that tests give it. "
        "Import only react, react-dom, react-router-dom 6 and prop-types. "
        "Style with a <style> element or inline styles, and draw icons with inline SVG: there is "
        "no Tailwind, CSS file, web font or network. Use fetch(), for a data file too. Add no "
        "Router of your own if the tests wrap the component in one."
    )
    rubric = (
        f"{RUBRIC} The picture shows only the first state: trace each handler, and check the "
        "empty, loading and error states in the code."
    )

    def run(self, program: str, inputs: Files, options: Options) -> Result:
        data = dict(inputs)
        tests = data.pop(JEST.path, None)
        work = deferred("toolchains.react.component:check", program, tests, data, options)
        return self.worker.run(work, data, options)


TOOLCHAIN: Toolchain = React()
