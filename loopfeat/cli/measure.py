"""`loopfeat measure`."""

from loopfeat.cli.launching import Files, Launch, with_launch_options
from loopfeat.cli.options import Common, Output, with_common_options


@with_common_options
@with_launch_options
def measure(launch: Launch, common: Common, files: Files = None, output: Output = None) -> None:
    """Build and RUN the program, and write what each loop cost."""
    with launch.bench(files or (), common, output) as bench:
        print(len(bench.subject.loops), launch)
