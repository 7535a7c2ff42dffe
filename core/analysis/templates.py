"""The HTML templates of reports, which escape every value that they are given."""

from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined, Template


def html_template(name: str, beside: str) -> Template:
    """Load the template `name` from the folder of the module whose file is `beside`."""
    environment = Environment(
        loader=FileSystemLoader(Path(beside).parent),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return environment.get_template(name)
