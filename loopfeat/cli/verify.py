"""`loopfeat verify`."""

from loopfeat.cli.launching import Files, Launch, with_launch_options
from loopfeat.cli.options import Common, Output, with_common_options


@with_common_options
@with_launch_options
def verify(launch: Launch, common: Common, files: Files = None, output: Output = None) -> None:
    """Build and RUN the program, and hold its features against what it did."""
    with launch.bench(files or (), common, output) as bench:
        print(len(bench.subject.loops), launch)
