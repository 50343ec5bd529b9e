from typer.testing import CliRunner

from loopfeat.cli import app


def run_here(*arguments, exit_code=0):
    """A command without a Python start-up."""
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == exit_code, result.stderr
    return result
