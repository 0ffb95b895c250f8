import subprocess

import pytest

from tests.support.servers import BIN


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("mastic ru", "run runs"),
        ("mastic --home h bookmark re", "reset rewind"),
        ("mastic query --f", "--format"),
        ("mastic query --s3", "--s3-root"),
        ("mastic run job.py --job-bookmark-o", "--job-bookmark-option"),
        ("mastic run job.py --job-bookmark-option job-bookmark-e", "job-bookmark-enable"),
        ("mastic run job.py --engine ", "native spark"),
        ("mastic run ", ""),
    ],
)
def test_completion_as_bash_calls_it(world, line, words):
    script = """
        eval "$(mastic completion bash)"
        eval "set -- $(complete -p mastic)"
        $5 mastic word previous
    """
    typed = {"COMP_LINE": line + " after", "COMP_POINT": str(len(line)), "PATH": f"{BIN}:/bin"}
    found = subprocess.check_output(["bash", "-c", script], env=world.environment | typed)
    assert found.decode().split() == words.split()


def test_version_and_help(world):
    assert world.mastic("--version").stdout.startswith("mastic 0.")
    listing = world.mastic("--help").stdout.partition("SUBCOMMANDS:")[2].partition("\n\n")[0]
    commands = [line.split()[0] for line in listing.splitlines() if line[2:3].strip()]
    assert len(commands) > 10
    for command in commands:
        assert command in world.mastic(command, "--help").stdout
    world.mastic("completion", "csh", fails="Use bash, zsh or fish")
