"""What C++, Java and JavaScript share: a program is built once, and then run as a process."""

from functools import partial

from toolchains.base import Files, Options, Result, TestFormat
from toolchains.cases import CASES, parse_cases, run_cases
from toolchains.code.building import BUILT, Language, Sources, build
from toolchains.code.running import run_once, run_tests
from toolchains.installing import Packaged
from toolchains.limits import MB
from toolchains.text import valid

_NO_MAIN = "It has no main function"


class Code(Packaged):
    """Building and running are separate jobs, so each case is a cheap job in a fresh folder."""

    tools: Language
    takes_data = True
    test_formats: tuple[TestFormat, ...]
    """A file in the language itself, and then `CASES`."""

    def run(self, program: str, inputs: Files, options: Options) -> Result:
        files = dict(inputs)
        tests = files.pop(self.test_formats[0].path, b"").decode("utf-8-sig", errors="replace")
        cases = parse_cases(files.pop(CASES.path)) if CASES.path in files else None
        source = Sources(valid(program), tests)

        built = self.worker.run(partial(build, self.tools, source, options.limits), {}, options)
        if built.errors:
            return built
        if BUILT not in built.artifacts:
            if cases:
                return Result.failure(f"{_NO_MAIN}, so nothing reads the cases' input.")
            return Result(diagnostics=built.diagnostics, facts=(f"{_NO_MAIN}: it only compiled.",))

        files[BUILT] = built.artifacts[BUILT]
        if cases:
            ran = run_cases(cases, partial(self._run_case, source, files), options)
        else:
            work = partial(run_tests if tests else run_once, self.tools, source)
            ran = self.worker.run(work, files, options)
        return ran.adding(*built.diagnostics)

    def _run_case(self, source: Sources, files: Files, stdin: str, options: Options) -> Result:
        work = partial(run_once, self.tools, source, stdin)
        everything = int(options.limits.output_mb * MB)
        return self.worker.run(work, files, options, output_kept=everything)
