import re

import pytest

from core.cli.main import COMMANDS, build_parser


@pytest.mark.parametrize("names", COMMANDS.values(), ids=list(COMMANDS))
def test_each_module_registers_the_commands_that_are_listed_for_it(names):
    listed = re.findall(r"^    (\w+)", build_parser(names[0]).format_help(), re.MULTILINE)
    assert sorted(listed) == sorted(names)
