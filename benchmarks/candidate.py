"""One confined candidate on 8 examples (target: under 20 ms), and the model calls that a
discovery makes when the first reply is right (target: at most 2)."""

import statistics
import time

import psutil

from paircoder import discover
from tests.endpoint import MODEL, program, scripted
from tests.paircoder.discovery.samples import FACTORISE, PRIMES
from toolchains import Options
from toolchains.python.calls import call_each
from toolchains.sandbox.levels import level

WARM_UP, REPEATS = 5, 200


def milliseconds():
    started = time.perf_counter()
    outcomes = call_each(FACTORISE, "f", [each.args for each in PRIMES], {}, Options(), twice=True)
    elapsed = time.perf_counter() - started
    assert [each.value for each in outcomes] == [each.output for each in PRIMES]
    return 1000 * elapsed


def model_calls():
    with scripted() as endpoint:
        endpoint.script(*[program(FACTORISE)] * 20)
        state = discover(PRIMES, model=MODEL, api_base=endpoint.url).finish()
        assert state.ending.status == "solved"
        return len(endpoint.requests)


def main():
    times = [milliseconds() for _ in range(WARM_UP + REPEATS)][WARM_UP:]
    median, p95 = statistics.median(times), statistics.quantiles(times, n=20)[-1]
    print(f"one candidate on {len(PRIMES)} examples: median {median:.1f} ms, p95 {p95:.1f} ms")
    print(f"sandbox: {level()}; load {psutil.getloadavg()[0]:.1f} on {psutil.cpu_count()} cores")
    print(f"model calls when the first reply is right: {model_calls()}")


if __name__ == "__main__":
    main()
